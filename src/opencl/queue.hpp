#pragma once

#include "opencl/buffer.hpp"
#include "opencl/nd_range.hpp"
#include "opencl/program.hpp"
#include "opencl/texture.hpp"

#include <array>
#include <span>
#include <type_traits>
#include <utility>
#include <variant>

namespace clfilter {

class LaunchGate;

/// What a `__local` pointer argument gets.
struct LocalMemory {
    std::size_t bytes = 0;
};

/// A kernel's argument: a device object, a number or a struct of ints. A host pointer is none of
/// these, so passing one does not compile.
class Argument {
public:
    Argument(Buffer buffer) : value_(std::move(buffer)) {}
    Argument(Texture texture) : value_(std::move(texture)) {}
    Argument(Sampler sampler) : value_(std::move(sampler)) {}
    Argument(LocalMemory memory) : value_(memory) {}
    template <typename T>
    requires(std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) Argument(T number)
        : value_(bytes_of(number)) {}
    template <std::size_t N>
    Argument(const std::array<std::int32_t, N>& fields) : value_(bytes_of(fields)) {}

    /// A value whose type is known only at run time.
    static Argument of_bytes(std::span<const std::uint8_t> bytes) {
        Argument argument(0);
        argument.value_ = std::string(bytes.begin(), bytes.end());
        return argument;
    }
    /// Of a number or a struct.
    [[nodiscard]] std::string_view bytes() const { return std::get<std::string>(value_); }

private:
    friend class Queue;

    template <typename T>
    static std::string bytes_of(const T& value) {
        return {reinterpret_cast<const char*>(&value), sizeof value};
    }

    std::variant<Buffer, std::string, Texture, Sampler, LocalMemory> value_;
};

/// One entry point of a program. It holds its arguments, so only one thread may use it.
class Kernel {
public:
    Kernel(const Context& context, const Program& program, const std::string& name);

    /// The most work-items that one of its groups can have.
    [[nodiscard]] std::size_t largest_group() const { return largest_group_; }
    /// The most that are worth a try, for a kernel that needs so many.
    [[nodiscard]] std::size_t utmost_group() const { return utmost_group_; }
    /// Its `reqd_work_group_size`, or zeros.
    [[nodiscard]] const std::array<std::size_t, 3>& required_group() const {
        return required_group_;
    }
    /// The local memory that it declares itself.
    [[nodiscard]] std::size_t own_local_bytes() const { return own_local_bytes_; }

private:
    friend class Queue;

    std::shared_ptr<cl::Kernel> kernel_;
    std::uint64_t identity_; ///< The same for each object of this entry point.
    std::string name_;
    std::string action_;
    std::size_t private_bytes_ = 0;
    std::size_t largest_group_ = 0;
    std::size_t utmost_group_ = 0;
    std::array<std::size_t, 3> required_group_{};
    std::size_t own_local_bytes_ = 0;
};

/// Bytes of a buffer in the host's address space, until this object goes.
using Mapping = std::shared_ptr<std::uint8_t>;

/// A transfer that may still be going on. Its host memory must be left alone until `wait` has
/// returned, or this object has gone, which waits too.
class Fence {
public:
    Fence() = default;
    Fence(Fence&&) = default;
    Fence& operator=(Fence&&) = default;

    void wait();

private:
    friend class Queue;

    explicit Fence(const cl::Event& event);

    std::shared_ptr<cl::Event> event_;
};

/// A launch or a copy that a queue has timed. The launches of a split range count as one.
struct TimedCommand {
    std::string name;
    double ms = 0;
    std::size_t bytes = 0;              ///< Of the memory that it was given.
    std::array<std::size_t, 3> group{}; ///< Zeros for a copy, and where the driver chooses.
    std::size_t local_bytes = 0;        ///< For a group.
    std::size_t private_bytes = 0;      ///< For an item, as the driver tells.
    bool is_users = false;
};

/// What a queue has done, on the device's clock.
struct Timeline {
    double ms = 0; ///< From the start of the first command to the end of the last.
    std::vector<TimedCommand> commands;
};

/// An in-order command queue, for one thread. Failures are kernel Errors.
class Queue {
public:
    enum class Timing { off, on };
    enum class Access { read, overwrite, both };
    /// Bytes of the host, and where they belong in a buffer.
    struct Part {
        std::size_t offset = 0;
        std::span<std::uint8_t> bytes;
    };

    explicit Queue(const Context& context, Timing timing = Timing::off);
    Queue(const Queue&) = delete;
    Queue& operator=(const Queue&) = delete;
    /// Waits for all commands, which a driver may not be left with when the process ends.
    ~Queue();

    /// Hold it over a row of commands, but over no wait and no work on the host. Where the driver
    /// takes one call at a time, other threads' rows then do not come between them.
    [[nodiscard]] std::unique_lock<std::mutex> take_turn() const;

    // These only enqueue.
    void launch(Kernel& kernel, std::span<const Argument> arguments, const NdRange& range);
    void copy(const Buffer& from, const Buffer& to, std::size_t size, std::size_t from_offset = 0,
              std::size_t to_offset = 0);
    void copy(const Buffer& from, const Texture& to);
    void copy(const Texture& from, const Buffer& to);
    void zero(const Buffer& buffer, std::size_t offset, std::size_t size);
    [[nodiscard]] Fence start_write(const Buffer& buffer, std::size_t offset,
                                    std::span<const std::uint8_t> bytes);

    // These wait, so the host memory need not outlive the call.
    void write(const Buffer& buffer, std::size_t offset, std::span<const std::uint8_t> bytes);
    void read(const Buffer& buffer, std::size_t offset, std::span<std::uint8_t> bytes);
    void read(const Buffer& buffer, std::span<const Part> parts);
    /// No kernel may use the buffer while a part of it is mapped.
    /// Unless it `waits`, the bytes must be left alone until a later call has waited.
    Mapping map(const Buffer& buffer, std::size_t offset, std::size_t size, Access access,
                bool waits = true);
    void finish();
    /// Runs a user's kernel over `ranges`, alone and under a LaunchWatch, which calls it `label`.
    void launch_watched(Kernel& kernel, std::span<const Argument> arguments,
                        std::span<const NdRange> ranges, const std::string& label);

    /// With timing on: waits, and gives the launches and copies since the last call.
    Timeline take_timeline();
    /// How many commands that would give by now.
    [[nodiscard]] std::size_t timed_commands() const { return timed_.size(); }

private:
    struct Timed {
        TimedCommand command;
        std::shared_ptr<cl::Event> first;
        std::shared_ptr<cl::Event> last;
    };

    cl::CommandQueue& handle();
    /// Before a call that waits for `event`, which would keep a core and the driver busy.
    void sleep_until(const cl::Event& event);
    static void set_arguments(Kernel& kernel, std::span<const Argument> arguments);
    void enqueue(Kernel& kernel, const NdRange& range, cl::Event* event);
    static TimedCommand describe(const Kernel& kernel, std::span<const Argument> arguments,
                                 const NdRange& range);
    /// Null unless timing is on.
    cl::Event* event_for(const char* name, std::size_t bytes);
    cl::Event* event_for(TimedCommand command);

    const Context& context_;
    std::shared_ptr<cl::CommandQueue> queue_; ///< Null until the first command.
    Timing timing_;
    LaunchGate* gate_; ///< Null if the driver needs none.
    int unfinished_launches_ = 0;
    std::vector<Timed> timed_;
};

} // namespace clfilter
