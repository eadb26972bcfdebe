#pragma once

#include "opencl/buffer.hpp"
#include "opencl/program.hpp"

#include <array>
#include <span>
#include <type_traits>
#include <variant>

namespace clfilter {

/// A kernel's argument: a device buffer, a number or a struct of ints. A host pointer is none of
/// these, so passing one does not compile.
class Argument {
public:
    Argument(Buffer buffer) : value_(std::move(buffer)) {}
    template <typename T>
    requires(std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) Argument(T number)
        : value_(bytes_of(number)) {}
    template <std::size_t N>
    Argument(const std::array<std::int32_t, N>& fields) : value_(bytes_of(fields)) {}

private:
    friend class Queue;

    template <typename T>
    static std::string bytes_of(const T& value) {
        return {reinterpret_cast<const char*>(&value), sizeof value};
    }

    std::variant<Buffer, std::string> value_;
};

/// One entry point of a program. It holds its arguments, so only one thread may use it.
class Kernel {
public:
    Kernel(const Context& context, const Program& program, const std::string& name);

    /// The most work-items that one of its groups can have.
    [[nodiscard]] std::size_t largest_group() const { return largest_group_; }

private:
    friend class Queue;

    std::shared_ptr<cl::Kernel> kernel_;
    std::string action_;
    std::size_t largest_group_ = 0;
};

/// A 2D NDRange.
struct NdRange {
    std::array<std::size_t, 2> global{};
    std::array<std::size_t, 2> local{}; ///< Zeros leave the choice to the driver.
};

/// Bytes of a buffer in the host's address space, until this object goes.
using Mapping = std::shared_ptr<std::uint8_t>;

/// An in-order command queue, for one thread. Failures are kernel Errors.
class Queue {
public:
    enum class Timing { off, on };
    enum class Access { read, overwrite, both };

    explicit Queue(const Context& context, Timing timing = Timing::off);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    /// Waits for all commands, which a driver may not be left with when the process ends.
    ~Queue();

    // These only enqueue.
    void launch(Kernel& kernel, std::span<const Argument> arguments, const NdRange& range);
    void copy(const Buffer& from, const Buffer& to, std::size_t size);
    void zero(const Buffer& buffer, std::size_t offset, std::size_t size);

    // These wait, so the host memory need not outlive the call.
    void write(const Buffer& buffer, std::size_t offset, std::span<const std::uint8_t> bytes);
    void read(const Buffer& buffer, std::size_t offset, std::span<std::uint8_t> bytes);
    /// No kernel may use the buffer while a part of it is mapped.
    Mapping map(const Buffer& buffer, std::size_t offset, std::size_t size, Access access);
    void finish();

    /// With timing on: waits, and gives the time on the device's clock from the start of the first
    /// launch or copy since the last call to the end of the last.
    double take_device_ms();

private:
    cl::Event* next_event();

    std::shared_ptr<cl::CommandQueue> queue_;
    Timing timing_;
    std::shared_ptr<cl::Event> first_;
    std::shared_ptr<cl::Event> last_;
};

} // namespace clfilter
