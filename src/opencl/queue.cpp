#include "opencl/queue.hpp"

#include "base/hash.hpp"
#include "base/text.hpp"
#include "opencl/api.hpp"
#include "opencl/launch_gate.hpp"
#include "opencl/quirks.hpp"

#include <set>
#include <thread>

namespace clfilter {
namespace {

/// Each command that waits in a queue takes memory in the driver.
constexpr int most_unfinished_launches = 512;

cl::NDRange sizes(const std::array<std::size_t, 3>& of, int dimensions) {
    return dimensions == 1   ? cl::NDRange(of[0])
           : dimensions == 2 ? cl::NDRange(of[0], of[1])
                             : cl::NDRange(of[0], of[1], of[2]);
}

cl::array<std::size_t, 3> region(const Texture& texture) {
    return {static_cast<std::size_t>(texture.format().width),
            static_cast<std::size_t>(texture.format().height), 1};
}

double span_ms(const cl::Event& first, const cl::Event& last) {
    // On NVIDIA an event may not count as complete yet when its queue has finished.
    cl::WaitForEvents({first, last});
    const cl_ulong nanoseconds = last.getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                 first.getProfilingInfo<CL_PROFILING_COMMAND_START>();
    return static_cast<double>(nanoseconds) / 1e6;
}

/// Sleeps until a command runs, or has failed.
void await_start(const cl::Event& event) {
    constexpr std::chrono::microseconds longest_pause(2000);
    for (std::chrono::microseconds pause(20);
         event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() > CL_RUNNING;
         pause = std::min(2 * pause, longest_pause))
        std::this_thread::sleep_for(pause);
}

} // namespace

Kernel::Kernel(const Context& context, const Program& program, const std::string& name)
    : identity_(hash64(program.key() + name)), name_(name), action_("run kernel " + quote(name)) {
    checked(Fault::kernel, action_, [&] {
        kernel_ = std::make_shared<cl::Kernel>(program.handle(), name.c_str());
        largest_group_ = kernel_->getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context.device());
        utmost_group_ = understates_groups(context.info())
                            ? context.device().getInfo<CL_DEVICE_MAX_WORK_GROUP_SIZE>()
                            : largest_group_;
        required_group_ =
            kernel_->getWorkGroupInfo<CL_KERNEL_COMPILE_WORK_GROUP_SIZE>(context.device());
        private_bytes_ = kernel_->getWorkGroupInfo<CL_KERNEL_PRIVATE_MEM_SIZE>(context.device());
        own_local_bytes_ = kernel_->getWorkGroupInfo<CL_KERNEL_LOCAL_MEM_SIZE>(context.device());
    });
}

Fence::Fence(const cl::Event& event)
    : event_(new cl::Event(event), [](const cl::Event* going) {
          clWaitForEvents(1, &(*going)());
          delete going;
      }) {}

void Fence::wait() {
    if (const auto event = std::exchange(event_, nullptr))
        checked(Fault::kernel, "finish a transfer", [&] { event->wait(); });
}

Queue::Queue(const Context& context, Timing timing)
    : context_(context), timing_(timing),
      gate_(miscounts_launches(context.info()) ? &LaunchGate::instance() : nullptr) {}

Queue::~Queue() {
    if (!queue_)
        return;
    clFinish((*queue_)());
    if (gate_)
        gate_->remove(*queue_);
}

cl::CommandQueue& Queue::handle() {
    if (queue_)
        return *queue_;
    queue_ = checked(Fault::device, "open a command queue", [&] {
        return std::make_shared<cl::CommandQueue>(context_.handle(), context_.device(),
                                                  timing_ == Timing::on ? CL_QUEUE_PROFILING_ENABLE
                                                                        : 0);
    });
    if (gate_)
        gate_->add(*queue_);
    return *queue_;
}

std::unique_lock<std::mutex> Queue::take_turn() const {
    return takes_one_call_at_a_time(context_.info()) ? std::unique_lock(context_.turn())
                                                     : std::unique_lock<std::mutex>();
}

void Queue::sleep_until(const cl::Event& event) {
    if (!spins_while_waiting(context_.info()))
        return;
    handle().flush();
    for (std::chrono::microseconds pause(20);; pause = std::chrono::microseconds(40)) {
        if (const std::unique_lock turn(context_.turn(), std::try_to_lock);
            turn && event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_COMPLETE)
            return;
        std::this_thread::sleep_for(pause);
    }
}

void Queue::set_arguments(Kernel& kernel, std::span<const Argument> arguments) {
    cl_uint index = 0;
    const auto set = [&]<typename T>(const T& value) {
        if constexpr (std::is_same_v<T, std::string>)
            kernel.kernel_->setArg(index++, value.size(), value.data());
        else if constexpr (std::is_same_v<T, LocalMemory>)
            kernel.kernel_->setArg(index++, cl::Local(value.bytes));
        else
            kernel.kernel_->setArg(index++, value.handle());
    };
    for (const Argument& argument : arguments)
        std::visit(set, argument.value_);
}

void Queue::enqueue(Kernel& kernel, const NdRange& range, cl::Event* event) {
    handle().enqueueNDRangeKernel(
        *kernel.kernel_, sizes(range.offset, range.dimensions),
        sizes(range.global, range.dimensions),
        range.local[0] == 0 ? cl::NullRange : sizes(range.local, range.dimensions), nullptr, event);
}

void Queue::launch(Kernel& kernel, std::span<const Argument> arguments, const NdRange& range) {
    checked(Fault::kernel, kernel.action_, [&] {
        set_arguments(kernel, arguments);
        const auto start = [&] {
            enqueue(kernel, range,
                    timing_ == Timing::on ? event_for(describe(kernel, arguments, range))
                                          : nullptr);
        };
        if (gate_)
            gate_->pass(handle(), kernel.identity_, range, start);
        else
            start();
    });
    if (timing_ == Timing::off && ++unfinished_launches_ == most_unfinished_launches)
        finish();
}

void Queue::launch_watched(Kernel& kernel, std::span<const Argument> arguments,
                           std::span<const NdRange> ranges, const std::string& label) {
    // A sleep would show in a timeline. Under the watch there is none, since other threads wait.
    if (timing_ == Timing::off && spins_while_waiting(context_.info()))
        checked(Fault::kernel, "finish the device's work", [&] {
            cl::Event marker;
            handle().enqueueMarkerWithWaitList(nullptr, &marker);
            sleep_until(marker);
        });
    finish();
    LaunchWatch watch(label);
    std::vector<cl::Event> events;
    const auto wait = [&] {
        watch.start_clock();
        cl_int status = clFinish(handle()());
        for (const cl::Event& event : events)
            if (status == CL_SUCCESS)
                status = std::min(event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>(), CL_SUCCESS);
        if (status != CL_SUCCESS)
            watch.fault(status_name(status));
        watch.stop_clock();
    };
    try {
        auto turn = take_turn();
        set_arguments(kernel, arguments);
        for (const NdRange& range : ranges) {
            if (gate_)
                gate_->expect_launch(kernel.identity_, range);
            cl::Event event;
            enqueue(kernel, range, &event);
            events.push_back(event);
            if (compiles_at_launch(context_.info())) {
                handle().flush();
                await_start(event);
                wait();
            }
        }
        turn = {};
        wait();
        if (timing_ == Timing::on && !events.empty()) {
            timed_.push_back({describe(kernel, arguments, ranges[0]),
                              std::make_shared<cl::Event>(events.front()),
                              std::make_shared<cl::Event>(events.back())});
            timed_.back().command.is_users = true;
        }
    } catch (const cl::Error& error) {
        if (!events.empty())
            watch.fault(status_name(error.err()));
        throw Error(Fault::kernel, "{} cannot be launched: {} gave {}", label, error.what(),
                    status_name(error.err()));
    }
}

void Queue::copy(const Buffer& from, const Buffer& to, std::size_t size, std::size_t from_offset,
                 std::size_t to_offset) {
    checked(Fault::kernel, "copy on the device", [&] {
        handle().enqueueCopyBuffer(from.handle(), to.handle(), from_offset, to_offset, size,
                                   nullptr, event_for("copy", 2 * size));
    });
}

void Queue::copy(const Buffer& from, const Texture& to) {
    checked(Fault::kernel, "fill an image2d_t", [&] {
        handle().enqueueCopyBufferToImage(from.handle(), to.handle(), 0, {}, region(to), nullptr,
                                          event_for("copy to image", 2 * from.size()));
    });
}

void Queue::copy(const Texture& from, const Buffer& to) {
    checked(Fault::kernel, "read an image2d_t", [&] {
        handle().enqueueCopyImageToBuffer(from.handle(), to.handle(), {}, region(from), 0, nullptr,
                                          event_for("copy from image", 2 * to.size()));
    });
}

void Queue::zero(const Buffer& buffer, std::size_t offset, std::size_t size) {
    checked(Fault::kernel, "clear device memory",
            [&] { handle().enqueueFillBuffer(buffer.handle(), cl_uchar{0}, offset, size); });
}

Fence Queue::start_write(const Buffer& buffer, std::size_t offset,
                         std::span<const std::uint8_t> bytes) {
    return checked(Fault::kernel, "write to the device", [&] {
        cl::Event event;
        handle().enqueueWriteBuffer(buffer.handle(), CL_FALSE, offset, bytes.size(), bytes.data(),
                                    nullptr, &event);
        Fence fence(event);
        handle().flush();
        return fence;
    });
}

void Queue::write(const Buffer& buffer, std::size_t offset, std::span<const std::uint8_t> bytes) {
    checked(Fault::kernel, "write to the device", [&] {
        handle().enqueueWriteBuffer(buffer.handle(), CL_TRUE, offset, bytes.size(), bytes.data());
    });
}

void Queue::read(const Buffer& buffer, std::size_t offset, std::span<std::uint8_t> bytes) {
    read(buffer, std::array{Part{offset, bytes}});
}

void Queue::read(const Buffer& buffer, std::span<const Part> parts) {
    checked(Fault::kernel, "read from the device", [&] {
        try {
            cl::Event event;
            for (const Part& part : parts)
                handle().enqueueReadBuffer(buffer.handle(), CL_FALSE, part.offset,
                                           part.bytes.size(), part.bytes.data(), nullptr,
                                           &part == &parts.back() ? &event : nullptr);
            sleep_until(event);
            event.wait();
        } catch (const cl::Error&) {
            clFinish(handle()()); // Earlier parts may be on their way.
            throw;
        }
    });
    unfinished_launches_ = 0;
}

Mapping Queue::map(const Buffer& buffer, std::size_t offset, std::size_t size, Access access,
                   bool waits) {
    if (buffer.host_bytes_) {
        if (waits)
            finish();
        return {buffer.buffer_, buffer.host_bytes_ + offset};
    }
    const cl_map_flags flags = access == Access::read        ? CL_MAP_READ
                               : access == Access::overwrite ? CL_MAP_WRITE_INVALIDATE_REGION
                                                             : CL_MAP_READ | CL_MAP_WRITE;
    void* data = checked(Fault::kernel, "map device memory", [&] {
        return handle().enqueueMapBuffer(buffer.handle(), waits ? CL_TRUE : CL_FALSE, flags, offset,
                                         size);
    });
    // Unmapping fails only on a queue that is broken, which its next command reports.
    return {static_cast<std::uint8_t*>(data), [queue = queue_, buffer](std::uint8_t* mapped) {
                clEnqueueUnmapMemObject((*queue)(), buffer.handle()(), mapped, 0, nullptr, nullptr);
            }};
}

void Queue::finish() {
    unfinished_launches_ = 0;
    if (queue_)
        checked(Fault::kernel, "finish the device's work", [&] { queue_->finish(); });
}

TimedCommand Queue::describe(const Kernel& kernel, std::span<const Argument> arguments,
                             const NdRange& range) {
    TimedCommand command{.name = as_written(kernel.name_),
                         .group = range.local,
                         .local_bytes = kernel.own_local_bytes_,
                         .private_bytes = kernel.private_bytes_};
    std::set<const void*> counted;
    for (const Argument& argument : arguments) {
        if (const auto* buffer = std::get_if<Buffer>(&argument.value_);
            buffer && counted.insert(&buffer->handle()).second)
            command.bytes += buffer->size();
        if (const auto* texture = std::get_if<Texture>(&argument.value_))
            command.bytes += texture->format().bytes();
        if (const auto* local = std::get_if<LocalMemory>(&argument.value_))
            command.local_bytes += local->bytes;
    }
    return command;
}

cl::Event* Queue::event_for(const char* name, std::size_t bytes) {
    return timing_ == Timing::on ? event_for({.name = name, .bytes = bytes}) : nullptr;
}

cl::Event* Queue::event_for(TimedCommand command) {
    const auto event = std::make_shared<cl::Event>();
    timed_.push_back({std::move(command), event, event});
    return event.get();
}

Timeline Queue::take_timeline() {
    finish();
    std::vector<Timed> timed = std::exchange(timed_, {});
    Timeline timeline;
    checked(Fault::kernel, "read the device's clock", [&] {
        for (Timed& each : timed) {
            each.command.ms = span_ms(*each.first, *each.last);
            timeline.commands.push_back(std::move(each.command));
        }
        timeline.ms = timed.empty() ? 0 : span_ms(*timed.front().first, *timed.back().last);
    });
    return timeline;
}

} // namespace clfilter
