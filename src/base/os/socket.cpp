#include "base/os/socket.hpp"

namespace clfilter {

std::optional<std::string> receive_message(int socket) {
    constexpr std::uint64_t largest = std::uint64_t{1} << 40;
    std::uint64_t size = 0;
    if (read_fully(socket, &size, sizeof size) != sizeof size || size == 0 || size > largest)
        return std::nullopt;
    std::string message(size, '\0');
    if (read_fully(socket, message.data(), size) != std::ssize(message))
        return std::nullopt;
    return message;
}

} // namespace clfilter
