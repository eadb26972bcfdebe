#include "layer/recording.hpp"

#include "base/hash.hpp"
#include "base/wire.hpp"
#include "layer/link.hpp"

#include <algorithm>

namespace clfilter::layer {
namespace {

using Kind = RecordedArgument::Kind;

/// Why a launch cannot be recorded.
struct Obstacle : std::runtime_error {
    Obstacle(const Slot& slot, const std::string& cause)
        : std::runtime_error(slot.label() + " " + cause) {}
    explicit Obstacle(const std::string& cause) : std::runtime_error(cause) {}
};

/// The whole buffer that it is part of, and its first byte in that.
std::pair<const Memory*, std::size_t> root_of(const Memory& memory) {
    if (!memory.parent)
        return {&memory, 0};
    const auto [root, origin] = root_of(*memory.parent);
    return {root, origin + memory.origin};
}

bool is_same_memory(const Memory& a, const Memory& b) {
    return a.handle == b.handle ||
           (a.is_buffer() && b.is_buffer() && root_of(a) == root_of(b) && a.size == b.size);
}

bool overlaps(const Memory& a, const Memory& b) {
    const auto [a_root, a_start] = root_of(a);
    const auto [b_root, b_start] = root_of(b);
    return a_root == b_root && a_start < b_start + b.size && b_start < a_start + a.size;
}

SamplerMode mode_of(const Bytes& value) {
    using enum SamplerMode::Address;
    cl_sampler sampler = nullptr;
    std::memcpy(static_cast<void*>(&sampler), value.data(), std::min(value.size(), sizeof(void*)));
    const auto setting = [&](cl_sampler_info what) {
        return info<cl_uint>(next.clGetSamplerInfo, sampler, what);
    };
    const cl_uint address = setting(CL_SAMPLER_ADDRESSING_MODE);
    return {setting(CL_SAMPLER_NORMALIZED_COORDS) != 0,
            address == CL_ADDRESS_CLAMP_TO_EDGE     ? clamp_to_edge
            : address == CL_ADDRESS_CLAMP           ? clamp
            : address == CL_ADDRESS_REPEAT          ? repeat
            : address == CL_ADDRESS_MIRRORED_REPEAT ? mirror
                                                    : none,
            setting(CL_SAMPLER_FILTER_MODE) == CL_FILTER_LINEAR};
}

TextureFormat texture_of(const Slot& slot) {
    cl_mem image = slot.memory->handle;
    if (slot.memory->type != CL_MEM_OBJECT_IMAGE2D)
        throw Obstacle(slot, "is neither a buffer nor an image2d_t");
    const auto format = info<cl_image_format>(next.clGetImageInfo, image, CL_IMAGE_FORMAT);
    const auto* const order =
        std::ranges::find(channel_orders, format.image_channel_order, &ChannelOrder::code);
    const auto* const type =
        std::ranges::find(channel_types, format.image_channel_data_type, &ChannelType::code);
    if (order == channel_orders.end() || type == channel_types.end())
        throw Obstacle(slot, "is an image of packed pixels, or of an extension's format");
    const auto side = [&](cl_image_info what) {
        return static_cast<int>(info<std::size_t>(next.clGetImageInfo, image, what));
    };
    return stated_texture(side(CL_IMAGE_WIDTH), side(CL_IMAGE_HEIGHT), *order, *type);
}

/// Of memory, it has the size in `number`.
RecordedArgument argument_of(const KernelState& kernel, const Slot& slot) {
    switch (slot.state) {
    case Slot::State::value:
        if (slot.declared && slot.declared->type == "sampler_t")
            return {.kind = Kind::sampler, .sampler = mode_of(slot.value)};
        return {Kind::value, slot.value};
    case Slot::State::local:
        return {.kind = Kind::local, .number = slot.local_bytes};
    case Slot::State::memory:
        break;
    case Slot::State::shared_pointer:
        throw Obstacle(slot, "is shared virtual memory");
    default:
        throw Obstacle(slot, "was not set by clSetKernelArg");
    }
    if (!slot.memory)
        return {Kind::null};
    for (const Slot& earlier : std::span(kernel.slots).first(slot.index)) {
        if (earlier.memory && is_same_memory(*earlier.memory, *slot.memory))
            return {.kind = Kind::same, .number = earlier.index};
        if (earlier.memory && overlaps(*earlier.memory, *slot.memory) &&
            (slot.may_be_written() || earlier.may_be_written()))
            throw Obstacle(slot, "shares a part of its memory with " + earlier.label());
    }
    const auto flags =
        info<cl_mem_flags>(next.clGetMemObjectInfo, slot.memory->handle, CL_MEM_FLAGS);
    if (!slot.memory->surround && (flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)) != 0)
        throw Obstacle(slot, "has flags by which the host may not read it");
    if (slot.memory->is_buffer())
        return {.kind = Kind::buffer, .number = slot.memory->size};
    const TextureFormat texture = texture_of(slot);
    return {.kind = Kind::image, .number = texture.bytes(), .texture = texture};
}

bool has_content(const RecordedArgument& argument) {
    return argument.kind == Kind::buffer || argument.kind == Kind::image;
}

} // namespace

bool is_written(const KernelState& kernel, const Slot& slot) {
    return std::ranges::any_of(kernel.slots, [&](const Slot& other) {
        return other.may_be_written() && is_same_memory(*other.memory, *slot.memory);
    });
}

std::optional<RecordBefore> begin_record(const KernelState& kernel, const NdRange& range,
                                         const std::string& device) {
    const Build& build = *kernel.build;
    RecordBefore record{.asked = {kernel.name, build.hash},
                        .launch = {.kernel = kernel.name, .device = device, .range = range}};
    RecordedLaunch& launch = record.launch;
    try {
        if (!build.source)
            throw Obstacle(fmt::format("its program {}", build.origin));
        for (int d = 0; d < range.dimensions; ++d)
            if (range.local.at(d) != 0 && range.global.at(d) % range.local.at(d) != 0)
                throw Obstacle("its work-group does not divide its range");
        for (const Slot& slot : kernel.slots)
            if (const auto& argument = launch.arguments.emplace_back(argument_of(kernel, slot));
                has_content(argument))
                record.asked.bytes += argument.number * (is_written(kernel, slot) ? 2 : 1);
    } catch (const Obstacle& obstacle) {
        record.asked.obstacle = obstacle.what();
    }
    record.asked.shape = hash64(to_wire(launch));
    if (!tell(record.asked))
        return std::nullopt;
    if (!build.options.others.empty())
        warn_once("recording", join(build.options.others, " "),
                  fmt::format(
                      "the recording leaves out the build options {}, which not every driver takes",
                      quote(join(build.options.others, " "))));
    launch.source = build.source->given();
    launch.defines = build.options.source.defines;
    launch.include_folders = build.options.source.include_folders;
    launch.build_options = build.options.source.build_options;
    for (RecordedArgument& argument : launch.arguments)
        if (has_content(argument))
            argument.bytes.resize(argument.number);
    return record;
}

} // namespace clfilter::layer
