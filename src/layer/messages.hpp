#pragma once

#include "base/scalar.hpp"
#include "base/text.hpp"
#include "opencl/nd_range.hpp"
#include "opencl/texture.hpp"
#include "source/source_file.hpp"

#include <fmt/core.h>

#include <map>
#include <variant>

// What the layer in a traced process tells `clfilter trace`. A message that `is_answered` gets a
// bool back, so the process goes on only once it has been dealt with.

namespace clfilter::layer {

/// It holds the name of the Listener.
inline constexpr const char* address_variable = "CLFILTER_TRACE";

/// The answer is whether launches are recorded.
struct Hello {
    static constexpr bool is_answered = true;
};

/// The process is ending in the ordinary way.
struct Goodbye {};

/// One of its threads has, during a launch on a CPU. The process may recover from that.
struct Crashed {
    bool is_kernels = false; ///< It seems so until a launch ends.
};

inline constexpr std::array error_kinds{"build",    "cut-source", "lost-line",    "host-pointer",
                                        "argument", "launch",     "call",         "overrun",
                                        "pitch",    "crash",      "device-fault", "hang"};

struct Notice {
    static constexpr bool is_answered = true;

    Severity severity = Severity::error;
    std::string kind; ///< A word for programs, such as "overrun".
    std::string message;
    std::string kernel;
    std::size_t launch = 0; ///< Among the kernel's, from 1.
    std::string argument;
    std::string key; ///< Those with the same are repeats. If it is empty, the message serves.
};

/// It comes before the driver has the launch.
struct LaunchBegun {
    std::uint64_t id = 0;
    std::string kernel;
    std::string device;
    std::size_t number = 0;
    bool is_held = false; ///< It waits for other work or for a compiler, which is not its time.
    bool is_on_cpu = false;
    bool is_suspect = false; ///< The process waits for it, and could not tell of its crash.
    std::string hints;       ///< Lines on what may have made it crash.
};

/// It is held no longer. This may come after its end.
struct LaunchRunning {
    std::uint64_t id = 0;
};

struct LaunchEnded {
    std::uint64_t id = 0;
    bool has_run = false;
    double ms = 0;
};

struct RecordedArgument {
    enum class Kind { value, local, sampler, null, buffer, image, same };

    Kind kind = Kind::value;
    Bytes bytes;            ///< A value, or the content of memory before the launch.
    std::size_t number = 0; ///< The bytes of local memory, or the earlier argument that it is.
    TextureFormat texture;
    SamplerMode sampler;
};

struct RecordedLaunch {
    std::string source;
    std::vector<std::string> defines;
    std::vector<std::string> include_folders; ///< Absolute.
    std::vector<std::string> build_options;
    std::string kernel;
    std::string device;
    NdRange range;
    std::vector<RecordedArgument> arguments;
};

struct MayRecord {
    static constexpr bool is_answered = true;

    std::string kernel;
    std::uint64_t program = 0; ///< A hash of its source and its options.
    std::uint64_t shape = 0;   ///< A hash of all of the launch but the content of its memory.
    std::size_t bytes = 0;     ///< Of its memory, before and after.
    std::string obstacle;      ///< Why it cannot be recorded, if it cannot.
};

struct RecordBefore {
    std::uint64_t id = 0;
    MayRecord asked;
    RecordedLaunch launch;
};

struct RecordAfter {
    std::uint64_t id = 0;
    std::map<std::size_t, Bytes> memory; ///< Of each argument that the kernel may write.
};

using Message = std::variant<Hello, Goodbye, Crashed, Notice, LaunchBegun, LaunchRunning,
                             LaunchEnded, MayRecord, RecordBefore, RecordAfter>;

/// What is sent at once. Only the last may be answered.
using Letter = std::vector<Message>;

/// "launch 3 of kernel 'blur'"
inline std::string launch_label(const std::string& kernel, std::size_t number) {
    return fmt::format("launch {} of kernel {}", number, quote(kernel));
}

} // namespace clfilter::layer
