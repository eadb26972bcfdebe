#include "user_kernel/run/staged_launch.hpp"

#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Room for many stray rows. A simulator checks each access itself, and bands would blind it. No
/// kernel reaches the buffer behind an image, and PoCL 3.1 crashes if that is part of another.
std::size_t band_size(const DeviceTraits& device, const UserArgument& argument, bool wide) {
    if (device.is_simulator || argument.kind == UserArgument::Kind::image)
        return 0;
    if (wide && !device.is_cpu)
        return 16 * mebibyte;
    return band_around(argument);
}

} // namespace

std::size_t band_around(const UserArgument& argument) {
    return round_up(128 * kibibyte + std::min(argument.size, mebibyte / 2), 4 * kibibyte);
}

StagedLaunch::StagedLaunch(Executor& executor, const EntryPoint& entry, const UserLaunch& launch,
                           const BandFill& fill, std::map<int, Buffer> borrowed, Memory memory)
    : executor_(executor), label_(entry.label),
      kernel_(executor.kernel(executor.user_program(entry.name, *entry.text, entry.options),
                              entry.name)),
      unguarded_(std::move(borrowed)) {
    const Context& context = executor.engine().context();
    const auto& local = launch.ids.range.local;
    if (local[0] * local[1] * std::max<std::size_t>(local[2], 1) > kernel_.utmost_group())
        throw Error(Fault::kernel, "{} can have at most {} items in a work-group on {}", label_,
                    kernel_.utmost_group(), printable(context.info().name))
            .with_hint("give it a smaller @local. If the launch was recorded on PoCL, record it "
                       "again with POCL_MAX_WORK_GROUP_SIZE={} in the environment",
                       kernel_.largest_group());
    ranges_ = split_launch(launch.ids, context.info().is_gpu(), kernel_.largest_group());

    std::size_t local_bytes = kernel_.own_local_bytes();
    for (const UserArgument& argument : launch.arguments) {
        const auto index = static_cast<int>(arguments_.size());
        if (argument.has_memory() && !unguarded_.contains(index))
            allocate(index, launch, fill, memory);
        switch (argument.kind) {
        case UserArgument::Kind::value:
            arguments_.push_back(argument.same_as ? Argument(arguments_.at(*argument.same_as))
                                                  : Argument::of_bytes(argument.bytes));
            break;
        case UserArgument::Kind::buffer:
            arguments_.emplace_back(argument.planes.empty() ? buffer(index)
                                                            : memory_.at(index)->buffer());
            break;
        case UserArgument::Kind::image:
            images_.push_back({index, Texture(context, argument.texture), argument.writable});
            arguments_.emplace_back(images_.back().texture);
            break;
        case UserArgument::Kind::sampler:
            arguments_.emplace_back(Sampler(context, argument.sampler));
            break;
        case UserArgument::Kind::local:
            arguments_.emplace_back(LocalMemory{argument.size});
            local_bytes += argument.size;
            break;
        }
    }
    if (local_bytes > context.info().local_memory)
        throw Error(Fault::kernel, "{} needs {} bytes of local memory, and {} has {}", label_,
                    local_bytes, printable(context.info().name), context.info().local_memory);
}

void StagedLaunch::allocate(int index, const UserLaunch& launch, const BandFill& fill,
                            Memory memory) {
    const UserArgument& argument = launch.arguments[index];
    const Context& context = executor_.engine().context();
    Queue& queue = executor_.queue();
    const std::size_t size = argument.size / std::max<std::size_t>(argument.planes.size(), 1);
    const std::size_t band = band_size(executor_.engine().traits(), argument, launch.wide_bands);
    const auto make = [&] {
        Bands bands{Bytes(band), Bytes(band)};
        for (const Side side : {Side::before, Side::after})
            if (fill)
                fill(index, side, bands.at(static_cast<int>(side)));
        return GuardedBuffer(context, queue, size, std::move(bands));
    };
    memory_[index] = memory == Memory::kept
                         ? executor_.guarded(fmt::format("{} {}", label_, index), size, band, make)
                         : std::make_shared<GuardedBuffer>(make());
    if (!argument.planes.empty()) {
        unguarded_.emplace(index, Buffer(context, argument.size));
        planes_.emplace_back(argument.planes, argument.writable);
    }
    fill_argument(index, argument);
}

void StagedLaunch::fill_argument(int index, const UserArgument& argument) {
    Queue& queue = executor_.queue();
    if (!argument.bytes.empty())
        queue.write(buffer(index), 0, argument.bytes);
    const std::size_t given = std::min(argument.bytes.size(), argument.size);
    // Oclgrind 21.10 takes memory that clEnqueueFillBuffer has cleared for never written.
    if (given < argument.size && executor_.engine().traits().is_simulator)
        queue.write(buffer(index), given, Bytes(argument.size - given));
    else if (given < argument.size)
        queue.zero(buffer(index), given, argument.size - given);
}

const Buffer& StagedLaunch::buffer(int argument) const {
    const auto found = unguarded_.find(argument);
    return found == unguarded_.end() ? memory_.at(argument)->buffer() : found->second;
}

void StagedLaunch::copy_planes(bool back) {
    for (const auto& [arguments, writable] : planes_) {
        for (std::size_t k = 0; k < arguments.size() && (writable || !back); ++k) {
            const Buffer& all = buffer(arguments[0]);
            const Buffer& one = memory_.at(arguments[k])->buffer();
            if (back)
                executor_.queue().copy(one, all, one.size(), 0, k * one.size());
            else
                executor_.queue().copy(all, one, one.size(), k * one.size(), 0);
        }
    }
}

Footprint StagedLaunch::footprint(const UserLaunch& launch, const DeviceTraits& device) {
    Footprint total;
    for (const UserArgument& argument : launch.arguments) {
        if (!argument.has_memory())
            continue;
        const std::size_t band = band_size(device, argument, launch.wide_bands);
        // The host keeps both bands, and reads one back to compare them.
        total.host += argument.bytes.size() + 3 * band;
        total.device +=
            (argument.kind == UserArgument::Kind::image || !argument.planes.empty() ? 2 : 1) *
                argument.size +
            2 * band;
    }
    return total;
}

void StagedLaunch::run() {
    Queue& queue = executor_.queue();
    for (const StagedImage& image : images_)
        queue.copy(buffer(image.argument), image.texture);
    copy_planes(false);
    const auto hush = executor_.reporter().hush(Chatter::kernel);
    queue.launch_watched(kernel_, arguments_, ranges_, label_);
    for (const StagedImage& image : images_)
        if (image.writable)
            queue.copy(image.texture, buffer(image.argument));
    copy_planes(true);
}

Bytes StagedLaunch::read(int argument) const {
    Bytes bytes(buffer(argument).size());
    executor_.queue().read(buffer(argument), 0, bytes);
    return bytes;
}

std::optional<Overrun> StagedLaunch::overrun() const {
    for (const auto& [argument, memory] : memory_)
        if (const auto breach = memory->breach(executor_.transfer()))
            return Overrun{argument, *breach};
    return std::nullopt;
}

std::string describe(const Overrun& overrun, const EntryPoint& entry, const UserLaunch& launch) {
    return fmt::format("{} writes {} of {}", entry.label, overrun.breach.describe(),
                       quote(launch.arguments.at(overrun.argument).name));
}

} // namespace clfilter
