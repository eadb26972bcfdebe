#include "layer/watched_launch.hpp"

#include "base/os/launch_watch.hpp"
#include "layer/calls.hpp"
#include "layer/crashes.hpp"
#include "layer/geometry.hpp"
#include "layer/link.hpp"
#include "layer/recording.hpp"
#include "opencl/status_name.hpp"

#include <algorithm>
#include <thread>

namespace clfilter::layer {
namespace {

constexpr std::size_t largest_compared_picture = 256 * mebibyte;

} // namespace

WatchedLaunch::WatchedLaunch(cl_command_queue queue, KernelState kernel, const NdRange& range,
                             const Setting& setting)
    : handle_(queue), queue_(queue_of(queue)), kernel_(std::move(kernel)), range_(range),
      setting_(setting), after_{setting.id} {
    if (setting.manner == Manner::ahead)
        inspector_ = queue_->inspector.value_or(nullptr);
    for (const Slot& slot : kernel_.slots) {
        if (!slot.may_be_written() || !slot.memory->is_buffer())
            continue;
        const Memory& memory = *slot.memory;
        if (memory.unguarded)
            warn_once("unguarded", memory.unguarded,
                      fmt::format("{} of kernel {} has no guard bands, like any buffer that {}",
                                  slot.label(), quote(kernel_.name), memory.unguarded));
        if (memory.surround && std::ranges::count(bands_, memory.surround, &Band::surround) == 0)
            for (const int side : {0, 1})
                bands_.push_back(
                    {memory.surround, slot.index, side,
                     setting.manner == Manner::ahead ||
                             (memory.surround->host && setting.manner == Manner::awaited)
                         ? nullptr
                         : std::make_unique_for_overwrite<BandBytes>()});
        // Of the sub-buffers of one buffer, the nearest has most likely spoilt a band.
        for (Band& band : bands_)
            if (const Memory& other = *kernel_.slots[band.slot].memory;
                band.surround == memory.surround &&
                (band.side == 0 ? memory.origin < other.origin
                                : memory.origin + memory.size > other.origin + other.size))
                band.slot = slot.index;
        if (setting.is_new && memory.size <= largest_compared_picture &&
            could_hide_wrong_pitch(kernel_, range, slot))
            pictures_[slot.index] = {Bytes(memory.size), Bytes(memory.size)};
    }
    if (is_recording())
        record_ = begin_record(kernel_, range, queue_->device_name);
}

WatchedLaunch::~WatchedLaunch() {
    for (cl_event event : events_)
        next.clReleaseEvent(event);
}

template <typename Add>
bool WatchedLaunch::follow(Add add) {
    cl_event event = nullptr;
    if (add(static_cast<cl_uint>(awaited_.size()), awaited_.empty() ? nullptr : awaited_.data(),
            &event) != CL_SUCCESS)
        return false;
    events_.push_back(event);
    awaited_ = {event};
    return true;
}

bool WatchedLaunch::read(const Slot& slot, Bytes& bytes) {
    return follow([&](auto... events) {
        if (slot.memory->is_buffer()) {
            const auto [buffer, start] = slot.memory->place();
            return next.clEnqueueReadBuffer(handle_, buffer, CL_FALSE, start, bytes.size(),
                                            bytes.data(), events...);
        }
        cl_mem image = slot.memory->handle;
        const std::array<std::size_t, 3> origin{};
        const std::array<std::size_t, 3> region{
            info<std::size_t>(next.clGetImageInfo, image, CL_IMAGE_WIDTH),
            info<std::size_t>(next.clGetImageInfo, image, CL_IMAGE_HEIGHT), 1};
        return next.clEnqueueReadImage(handle_, image, CL_FALSE, origin.data(), region.data(), 0, 0,
                                       bytes.data(), events...);
    });
}

std::vector<const Surround*> WatchedLaunch::surrounds() const {
    std::vector<const Surround*> found;
    for (const Band& band : bands_)
        if (band.side == 0)
            found.push_back(band.surround.get());
    return found;
}

bool WatchedLaunch::look_before() {
    if (inspector_) {
        // It mends a new buffer's bands in far less time than the host could send them.
        std::vector<const Surround*> blank = surrounds();
        std::erase_if(blank, [](const Surround* each) { return each->has_patterns.load(); });
        return blank.empty() || inspector_->enqueue(handle_, blank);
    }
    bool is_taken = true;
    // An earlier launch that is still under way may spoil a band.
    for (const Band& band : bands_)
        if (!band.surround->has_patterns || setting_.manner == Manner::background)
            is_taken &= follow([&](auto... events) {
                return next.clEnqueueWriteBuffer(
                    handle_, band.surround->outer, CL_FALSE, band.surround->band_offset(band.side),
                    band_bytes, band.surround->pattern(band.side).data(), events...);
            });
    for (auto picture = pictures_.begin(); picture != pictures_.end();)
        picture = read(kernel_.slots[picture->first], picture->second.first)
                      ? std::next(picture)
                      : pictures_.erase(picture);
    for (std::size_t i = 0; record_ && i < kernel_.slots.size(); ++i) {
        const Slot& slot = kernel_.slots[i];
        Bytes& bytes = record_->launch.arguments[i].bytes;
        if (!slot.memory || bytes.empty())
            continue;
        is_taken &= read(slot, bytes);
        if (is_written(kernel_, slot))
            after_.memory[i].resize(bytes.size());
    }
    return is_taken;
}

cl_int WatchedLaunch::launch_kernel(const Enqueue& launch, cl_event* event) {
    cl_int status = CL_SUCCESS;
    if (follow([&](cl_uint, const cl_event*, cl_event* own) {
            return status = launch(awaited_, own);
        })) {
        launched_ = events_.back();
        if (event)
            next.clRetainEvent(*event = launched_);
    }
    return status;
}

bool WatchedLaunch::look_after() {
    bool is_taken = true;
    for (const Band& band : bands_)
        is_taken &= !band.found || follow([&](auto... events) {
            return next.clEnqueueReadBuffer(handle_, band.surround->outer, CL_FALSE,
                                            band.surround->band_offset(band.side), band_bytes,
                                            band.found->data(), events...);
        });
    for (auto& [index, picture] : pictures_)
        is_taken &= read(kernel_.slots[index], picture.second);
    for (auto& [index, bytes] : after_.memory)
        is_taken &= read(kernel_.slots[index], bytes);
    return is_taken;
}

bool WatchedLaunch::inspect_after() {
    if (is_lean()) {
        verdict_ = inspector_->enqueue(handle_, surrounds());
        return verdict_.has_value();
    }
    if (inspector_) {
        return follow([&](cl_uint, const cl_event*, cl_event* own) {
            verdict_ = inspector_->enqueue(handle_, surrounds(), own);
            return verdict_ ? CL_SUCCESS : CL_OUT_OF_RESOURCES;
        });
    }
    void* self = this;
    return follow([&](auto... events) {
        return next.clEnqueueNativeKernel(
            handle_, [](void* copy) { (*static_cast<WatchedLaunch**>(copy))->inspect_in_place(); },
            static_cast<void*>(&self), sizeof self, 0, nullptr, nullptr, events...);
    });
}

/// The next launch cannot begin before this has told of the end, so a crash has one suspect.
void WatchedLaunch::inspect_in_place() {
    std::ignore = unexplained([&] {
        for (const Band& band : bands_)
            if (!check_band(band))
                std::ranges::copy(band.surround->pattern(band.side),
                                  band.surround->host.get() +
                                      band.surround->band_offset(band.side));
        tell_end(true);
        return CL_SUCCESS;
    });
}

void WatchedLaunch::tell_end(bool has_run) {
    const LaunchEnded ended{setting_.id, has_run, has_run ? device_ms() : 0};
    if (inspector_)
        tell_later(ended);
    else
        tell(ended);
    if (queue_->is_cpu)
        note_cpu_launch(false);
    is_concluded_ = true;
}

void WatchedLaunch::send_before() {
    if (record_ && has_looked_) {
        record_->id = setting_.id;
        tell(*std::exchange(record_, std::nullopt));
    }
}

cl_int WatchedLaunch::enqueue(std::span<const cl_event> after, const Enqueue& launch,
                              cl_event* event) {
    awaited_.assign(after.begin(), after.end());
    has_looked_ = look_before();
    const Manner manner = setting_.manner;
    if (manner == Manner::background && follow([&](auto... events) {
            return next.clEnqueueMarkerWithWaitList(handle_, events...);
        }))
        ready_ = events_.back();
    // A launch that crashes is recorded too.
    if (manner == Manner::awaited && record_ &&
        (events_.empty() || next.clWaitForEvents(1, &events_.back()) == CL_SUCCESS))
        send_before();
    // PoCL compiles a kernel again for a new work-group, before its event says that it runs.
    is_held_ = manner != Manner::awaited || queue_->is_cpu;
    LaunchBegun begun{setting_.id,
                      kernel_.name,
                      queue_->device_name,
                      setting_.number,
                      is_held_,
                      queue_->is_cpu,
                      queue_->is_cpu && manner != Manner::ahead && !setting_.are_crashes_told,
                      setting_.is_new ? hints_on_crash(kernel_, range_) : ""};
    // Should the process end now, trace knows of the launch before, and that none after is checked.
    if (inspector_ && setting_.is_behind_another)
        tell_later(std::move(begun));
    else
        tell(std::move(begun));
    if (queue_->is_cpu)
        note_cpu_launch(true);
    const cl_int status = launch_kernel(launch, event);
    if (launched_) {
        has_looked_ =
            manner == Manner::ahead ? has_looked_ && inspect_after() : look_after() && has_looked_;
    } else {
        // It may be settled only after later ones, and must be no suspect until then.
        tell_end(false);
    }
    if (manner == Manner::ahead && launched_)
        for (const Band& band : bands_)
            band.surround->has_patterns = has_looked_;
    next.clFlush(handle_);
    return status;
}

void WatchedLaunch::settle() {
    while (is_held_ && launched_ && state_of(launched_) > CL_RUNNING)
        std::this_thread::sleep_for(std::chrono::microseconds(100));
    if (is_held_)
        tell(LaunchRunning{setting_.id});
    if (!events_.empty() && next.clWaitForEvents(1, &events_.back()) != CL_SUCCESS)
        next.clFinish(handle_);
    conclude();
}

bool WatchedLaunch::try_settle() {
    if (is_lean() && verdict_ && !verdict_->is_in() && inspector_->state() >= CL_COMPLETE)
        return false;
    if (std::ranges::any_of(events_, [](cl_event event) { return state_of(event) > CL_COMPLETE; }))
        return false;
    conclude();
    return true;
}

void WatchedLaunch::tell_if_running() {
    if (is_held_ && launched_ && is_ready() &&
        (!queue_->is_cpu || state_of(launched_) <= CL_RUNNING)) {
        is_held_ = false;
        tell(LaunchRunning{setting_.id});
    }
}

bool WatchedLaunch::is_lean() const {
    return setting_.may_be_lean && inspector_ && inspector_->replaces_events();
}

bool WatchedLaunch::can_precede(cl_command_queue queue) const {
    return launched_ && !is_lean() && state_of(last_event()) >= CL_COMPLETE &&
           queue_->context == queue_of(queue)->context;
}

bool WatchedLaunch::is_ready() const {
    return !ready_ || state_of(ready_) <= CL_COMPLETE;
}

bool WatchedLaunch::has_run() const {
    return !launched_ || (verdict_ && verdict_->is_in()) || state_of(launched_) <= CL_COMPLETE;
}

void WatchedLaunch::report(const char* kind, const Slot* slot, const std::string& predicate,
                           Severity severity) const {
    const std::string argument = slot ? slot->name() : "";
    tell(Notice{severity, kind, launch_label(kernel_.name, setting_.number) + " " + predicate,
                kernel_.name, setting_.number, argument,
                fmt::format("{} {} {}", kind, kernel_.name, slot ? slot->label() : "")});
}

std::size_t WatchedLaunch::reach_into(const Band& band) const {
    if (inspector_)
        return verdict_.value().reach(&band - bands_.data());
    const auto pattern = band.surround->pattern(band.side);
    const std::span found(band.found
                              ? band.found->data()
                              : band.surround->host.get() + band.surround->band_offset(band.side),
                          band_bytes);
    if (std::memcmp(found.data(), pattern.data(), band_bytes) == 0)
        return 0;
    return band.side == 0
               ? found.end() - std::ranges::mismatch(found, pattern).in1
               : found.rend() - std::mismatch(found.rbegin(), found.rend(), pattern.rbegin()).first;
}

bool WatchedLaunch::check_band(const Band& band) const {
    const std::size_t reach = reach_into(band);
    if (reach == 0)
        return true;
    const Slot& slot = kernel_.slots[band.slot];
    report("overrun", &slot,
           fmt::format("writes {} {} {} of {}{}", reach > band_bytes / 2 ? "at least" : "up to",
                       counted(reach, "byte"), band.side == 0 ? "before the start" : "past the end",
                       slot.label(),
                       band.side == 0 ? "\nhint: an index is below 0, as x - 1 is at the left edge"
                                      : hints_on_overrun(kernel_, range_, slot, reach)));
    return false;
}

void WatchedLaunch::check_pitch() const {
    for (const auto& [index, picture] : pictures_)
        if (const Slot& slot = kernel_.slots[index];
            const auto seen =
                wrong_pitch_seen(kernel_, range_, slot, picture.first, picture.second))
            return report("pitch", &slot, *seen);
    if (const auto named = wrong_pitch_named(kernel_, range_))
        report("pitch", nullptr, *named, Severity::warning);
}

double WatchedLaunch::device_ms() const {
    const auto time = [&](cl_profiling_info what) {
        return info<cl_ulong>(next.clGetEventProfilingInfo, launched_, what);
    };
    const cl_ulong start = time(CL_PROFILING_COMMAND_START);
    return static_cast<double>(std::max(time(CL_PROFILING_COMMAND_END), start) - start) / 1e6;
}

void WatchedLaunch::conclude() {
    if (is_concluded_)
        return;
    // After a fault, NVIDIA tells the state of no event, even of one that had ended before it.
    cl_int state = verdict_ && verdict_->is_in() ? CL_COMPLETE
                   : is_lean()                   ? inspector_->state()
                               : std::min(state_of(launched_), state_of(events_.back()));
    // Intel's CPU runtime forgets all events as the process ends.
    const bool is_cancelled =
        (ready_ && has_failed(ready_)) || (queue_->is_cpu && state == CL_INVALID_EVENT) ||
        (state < 0 && setting_.manner != Manner::awaited && has_device_faulted());
    state = is_cancelled ? CL_COMPLETE : state;
    if (state < 0) {
        // The label comes before it.
        report("device-fault", nullptr,
               LaunchWatch::fault_message("", status_name(state)).substr(1) +
                   hints_on_crash(kernel_, range_));
        note_device_fault();
    } else if (!is_cancelled && has_looked_ && (!verdict_ || verdict_->is_in())) {
        bool is_intact = true;
        for (const Band& band : bands_)
            is_intact &= check_band(band);
        if (setting_.manner != Manner::ahead)
            for (const Band& band : bands_)
                band.surround->has_patterns = is_intact;
        if (is_intact && setting_.is_new)
            check_pitch();
        send_before();
        if (is_recording())
            tell(std::move(after_));
    } else if (!is_cancelled) {
        warn_once("unguarded", "refused",
                  fmt::format("{} is not checked, since the driver refuses to read its memory",
                              launch_label(kernel_.name, setting_.number)));
    }
    tell_end(!is_cancelled);
}

} // namespace clfilter::layer
