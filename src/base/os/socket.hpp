#pragma once

#include "base/os/descriptor.hpp"

#include <optional>

// Messages between processes of one machine.

namespace clfilter {

/// If the other end has gone, the next read shows it.
void send_message(int socket, std::string_view message);
/// An empty message stands for the end, as the end itself does.
std::optional<std::string> receive_message(int socket);
/// Waits until the other end has closed, without reading.
bool await_hangup(int socket, int milliseconds);
/// Both ends can still receive what has been sent so far, and then comes the end.
void hang_up(int socket);

/// A socket that processes reach by a name, which is no file's.
class Listener {
public:
    struct Caller {
        Descriptor socket;
        int process = 0;
    };

    Listener();

    [[nodiscard]] const std::string& name() const { return name_; }
    /// Waits that long for a process of this user. Any other is turned away.
    std::optional<Caller> accept(int milliseconds);

private:
    std::string name_;
    Descriptor socket_;
};

/// To a Listener. It is empty, with `errno` set, if there is none.
Descriptor connect_to(const std::string& name);

} // namespace clfilter
