#include "opencl/queue.hpp"

#include "base/text.hpp"
#include "opencl/api.hpp"

namespace clfilter {

Kernel::Kernel(const Context& context, const Program& program, const std::string& name)
    : action_("run kernel " + quote(name)) {
    checked(Fault::kernel, action_, [&] {
        kernel_ = std::make_shared<cl::Kernel>(program.handle(), name.c_str());
        largest_group_ = kernel_->getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(context.device());
    });
}

Queue::Queue(const Context& context, Timing timing) : timing_(timing) {
    queue_ = checked(Fault::device, "open a command queue", [&] {
        return std::make_shared<cl::CommandQueue>(context.handle(), context.device(),
                                                  timing == Timing::on ? CL_QUEUE_PROFILING_ENABLE
                                                                       : 0);
    });
}

Queue::~Queue() {
    clFinish((*queue_)());
}

void Queue::launch(Kernel& kernel, std::span<const Argument> arguments, const NdRange& range) {
    checked(Fault::kernel, kernel.action_, [&] {
        cl_uint index = 0;
        for (const Argument& argument : arguments) {
            if (const auto* bytes = std::get_if<std::string>(&argument.value_))
                kernel.kernel_->setArg(index++, bytes->size(), bytes->data());
            else
                kernel.kernel_->setArg(index++, std::get<Buffer>(argument.value_).handle());
        }
        const cl::NDRange local =
            range.local[0] == 0 ? cl::NullRange : cl::NDRange(range.local[0], range.local[1]);
        queue_->enqueueNDRangeKernel(*kernel.kernel_, cl::NullRange,
                                     {range.global[0], range.global[1]}, local, nullptr,
                                     next_event());
    });
}

void Queue::copy(const Buffer& from, const Buffer& to, std::size_t size) {
    checked(Fault::kernel, "copy on the device", [&] {
        queue_->enqueueCopyBuffer(from.handle(), to.handle(), 0, 0, size, nullptr, next_event());
    });
}

void Queue::zero(const Buffer& buffer, std::size_t offset, std::size_t size) {
    checked(Fault::kernel, "clear device memory",
            [&] { queue_->enqueueFillBuffer(buffer.handle(), cl_uchar{0}, offset, size); });
}

void Queue::write(const Buffer& buffer, std::size_t offset, std::span<const std::uint8_t> bytes) {
    checked(Fault::kernel, "write to the device", [&] {
        queue_->enqueueWriteBuffer(buffer.handle(), CL_TRUE, offset, bytes.size(), bytes.data());
    });
}

void Queue::read(const Buffer& buffer, std::size_t offset, std::span<std::uint8_t> bytes) {
    checked(Fault::kernel, "read from the device", [&] {
        queue_->enqueueReadBuffer(buffer.handle(), CL_TRUE, offset, bytes.size(), bytes.data());
    });
}

Mapping Queue::map(const Buffer& buffer, std::size_t offset, std::size_t size, Access access) {
    const cl_map_flags flags = access == Access::read        ? CL_MAP_READ
                               : access == Access::overwrite ? CL_MAP_WRITE_INVALIDATE_REGION
                                                             : CL_MAP_READ | CL_MAP_WRITE;
    void* data = checked(Fault::kernel, "map device memory", [&] {
        return queue_->enqueueMapBuffer(buffer.handle(), CL_TRUE, flags, offset, size);
    });
    // Unmapping fails only on a queue that is broken, which its next command reports.
    return {static_cast<std::uint8_t*>(data), [queue = queue_, buffer](std::uint8_t* mapped) {
                clEnqueueUnmapMemObject((*queue)(), buffer.handle()(), mapped, 0, nullptr, nullptr);
            }};
}

void Queue::finish() {
    checked(Fault::kernel, "finish the device's work", [&] { queue_->finish(); });
}

cl::Event* Queue::next_event() {
    if (timing_ == Timing::off)
        return nullptr;
    last_ = std::make_shared<cl::Event>();
    if (!first_)
        first_ = last_;
    return last_.get();
}

double Queue::take_device_ms() {
    finish();
    const auto first = std::exchange(first_, nullptr);
    if (!first)
        return 0;
    return checked(Fault::kernel, "read the device's clock", [&] {
        // On NVIDIA an event may not count as complete yet when its queue has finished.
        cl::WaitForEvents({*first, *last_});
        const cl_ulong nanoseconds = last_->getProfilingInfo<CL_PROFILING_COMMAND_END>() -
                                     first->getProfilingInfo<CL_PROFILING_COMMAND_START>();
        return static_cast<double>(nanoseconds) / 1e6;
    });
}

} // namespace clfilter
