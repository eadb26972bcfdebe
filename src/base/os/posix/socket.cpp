#include "base/os/socket.hpp"

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <random>

namespace clfilter {
namespace {

/// In Linux's abstract namespace, which a leading NUL selects.
sockaddr_un address_named(const std::string& name) {
    sockaddr_un address{.sun_family = AF_UNIX};
    name.copy(&address.sun_path[1], sizeof address.sun_path - 1);
    return address;
}

Descriptor new_socket() {
    return Descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
}

} // namespace

void send_message(int socket, std::string_view message) {
    std::uint64_t size = message.size();
    std::array parts{iovec{&size, sizeof size}, iovec{const_cast<char*>(message.data()), size}};
    const msghdr whole{.msg_iov = parts.data(), .msg_iovlen = parts.size()};
    while (parts[0].iov_len + parts[1].iov_len > 0) {
        const ssize_t count = ::sendmsg(socket, &whole, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return;
        std::size_t sent = std::max<ssize_t>(count, 0);
        for (iovec& part : parts) {
            const std::size_t step = std::min(sent, part.iov_len);
            part = {static_cast<char*>(part.iov_base) + step, part.iov_len - step};
            sent -= step;
        }
    }
}

bool await_hangup(int socket, int milliseconds) {
    pollfd wish{socket, POLLRDHUP, 0};
    int ready = 0;
    while ((ready = ::poll(&wish, 1, milliseconds)) < 0 && errno == EINTR) {
    }
    return ready > 0;
}

void hang_up(int socket) {
    ::shutdown(socket, SHUT_RDWR);
}

Listener::Listener()
    : name_(fmt::format("clfilter-{}-{:x}", ::getpid(), std::random_device()())),
      socket_(new_socket()) {
    const sockaddr_un address = address_named(name_);
    if (!socket_ ||
        ::bind(socket_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        ::listen(socket_.get(), SOMAXCONN) != 0)
        throw Error(Fault::file, "cannot open a local socket: {}", system_cause());
}

std::optional<Listener::Caller> Listener::accept(int milliseconds) {
    if (!await_ready(socket_.get(), Ready::to_read, milliseconds))
        return std::nullopt;
    Descriptor socket(::accept4(socket_.get(), nullptr, nullptr, SOCK_CLOEXEC));
    ucred peer{};
    socklen_t size = sizeof peer;
    if (::getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size) != 0 ||
        peer.uid != ::geteuid())
        return std::nullopt;
    return Caller{std::move(socket), peer.pid};
}

Descriptor connect_to(const std::string& name) {
    Descriptor socket = new_socket();
    const sockaddr_un address = address_named(name);
    while (socket && ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address),
                               sizeof address) != 0)
        if (errno != EINTR)
            return {};
    return socket;
}

} // namespace clfilter
