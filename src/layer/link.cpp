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
    std::timed_mutex mutex;
    Descriptor socket;
    int process = 0;
    bool records = false;
    std::set<std::string> warned;
    Letter kept;
    std::array<std::string, 2> crash_letters{to_wire(Letter{Crashed{false}}),
                                             to_wire(Letter{Crashed{true}})};

    void send_kept() {
        send_message(socket.get(), to_wire(kept));
        kept.clear();
    }

    bool exchange(Message message) {
        const auto has_answer = []<typename T>(const T&) {
            return requires {
                T::is_answered;
            };
        };
        const bool is_answered = std::visit(has_answer, message);
        kept.push_back(std::move(message));
        send_kept();
        return is_answered && receive_message(socket.get()) == to_wire(true);
    }

    bool open() {
        if (std::exchange(process, own_process_id()) != own_process_id()) {
            kept.clear();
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

bool tell(Message message) {
    Link& link = the_link();
    const std::lock_guard lock(link.mutex);
    return link.open() && link.exchange(std::move(message));
}

void tell_later(Message message) {
    const std::lock_guard lock(the_link().mutex);
    the_link().kept.push_back(std::move(message));
}

void send_kept_messages() {
    Link& link = the_link();
    const std::lock_guard lock(link.mutex);
    if (!link.kept.empty() && link.open())
        link.send_kept();
}

void tell_of_crash(bool is_kernels) {
    Link& link = the_link();
    // The thread that has crashed may hold the lock itself.
    const std::unique_lock lock(link.mutex, std::chrono::milliseconds(200));
    if (lock)
        send_message(link.socket.get(), link.crash_letters.at(is_kernels ? 1 : 0));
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
