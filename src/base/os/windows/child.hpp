#pragma once

#include "base/os/subprocess.hpp"
#include "base/os/windows/api.hpp"

#include <array>
#include <deque>

namespace clfilter::windows {

/// Starts a program with no shell. It inherits the handles that it is given, and no others.
class ChildStart {
public:
    /// The number by which the child has it, or -1 if `fd` is not open.
    int pass(int fd);

    /// The process, or nothing with `errno` set. `streams` are its standard ones. See
    /// `SpawnOptions` for the others.
    Descriptor start(const std::vector<std::string>& arguments, const std::array<int, 3>& streams,
                     const std::string& folder, bool is_apart);

private:
    std::deque<Descriptor> passed_;
};

struct Pipe {
    Pipe();

    Descriptor reading;
    Descriptor writing; ///< Empty, with `errno` set, if there can be no pipe.
};

Ending await_process(const Descriptor& process);

} // namespace clfilter::windows
