#include "layer/link.hpp"

#include "base/os/machine.hpp"
#include "base/os/socket.hpp"
#include "base/os/subprocess.hpp"
#include "base/wire.hpp"

#include <mutex>
#include <set>

namespace clfilter::layer {
namespace {

struct Link {
    std::string address = environment_variable(address_variable);
    std::mutex mutex;
    Descriptor socket;
    int process = 0;
    bool records = false;
    std::set<std::string> warned;

    bool exchange(const Message& message) const {
        send_message(socket.get(), to_wire(message));
        const auto is_answered = []<typename T>(const T&) {
            return requires {
                T::is_answered;
            };
        };
        return std::visit(is_answered, message) && receive_message(socket.get()) == to_wire(true);
    }

    bool open() {
        if (std::exchange(process, own_process_id()) != own_process_id()) {
            socket = connect_to(address);
            records = socket && exchange(Hello());
        }
        return static_cast<bool>(socket);
    }
};

/// Never destroyed, since a program may call OpenCL from its own destructors.
Link& the_link() {
    static auto* const link = new Link;
    return *link;
}

} // namespace

bool open_link() {
    const std::lock_guard lock(the_link().mutex);
    return the_link().open();
}

bool is_recording() {
    return the_link().records;
}

bool tell(const Message& message) {
    Link& link = the_link();
    const std::lock_guard lock(link.mutex);
    return link.open() && link.exchange(message);
}

void warn_once(const std::string& kind, const std::string& key, const std::string& message) {
    {
        const std::lock_guard lock(the_link().mutex);
        if (!the_link().warned.insert(kind + key).second)
            return;
    }
    tell(
        Notice{.severity = Severity::warning, .kind = kind, .message = message, .key = kind + key});
}

} // namespace clfilter::layer
