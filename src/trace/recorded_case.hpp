#pragma once

#include "layer/messages.hpp"
#include "runtime/runtime.hpp"
#include "user_kernel/run/bound_launch.hpp"

#include <limits>

namespace clfilter {

/// A case of a recording's suite. Its paths start in the recording's folder.
struct RecordedCase {
    std::string name;
    std::string device;
    std::string source;
    std::string kernel;
    std::vector<std::string> defines;
    std::vector<std::string> include_folders;
    std::vector<std::string> build_options;
    LaunchRequest launch;

    [[nodiscard]] std::string kernel_text() const { return source + ":@kernel=" + kernel; }
};

/// A message of the layer's that waits in a file.
template <typename Message>
Message read_kept(const std::string& path) {
    return from_wire<Message>(
        read_file(path, std::numeric_limits<std::size_t>::max() / 2, Fault::file));
}

// Requests, since only a compiler knows the types of a kernel's arguments. They run on the device
// that the program used.

/// Writes a launch's arrays and pictures.
struct WriteCase {
    using Reply =
        std::pair<RecordedCase, std::size_t>; ///< With its launch; and its pictures' bytes.
    static constexpr bool keeps_worker = true;

    RecordedCase recorded; ///< Its source is in place.
    std::string folder;
    std::string before; ///< The path of the RecordedLaunch.
    std::string after;  ///< That of the RecordAfter. Empty if the launch never ended.
    std::size_t room_for_pictures = 0;

    Reply serve(Runtime& runtime, const Call& call) const;
};

/// Gives the outputs that are not the recorded ones in each of several runs. What would fail the
/// case whatever it expects is a kernel Error.
struct TryCase {
    using Reply = std::vector<std::string>;

    RecordedCase recorded;
    std::string folder;

    Reply serve(Runtime& runtime, const Call& call) const;
};

} // namespace clfilter
