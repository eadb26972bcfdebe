#include "base/requests.hpp"

#include "base/os/filesystem.hpp"
#include "base/os/limits.hpp"
#include "base/os/standard_streams.hpp"

#include <cstdio>

namespace clfilter {
namespace {

/// It goes before each request.
struct Heading {
    std::string type;
    std::string folder; ///< The asker's current one.
    bool shows_kernel_printf = false;
};

/// The last byte of a message from the worker.
enum class Kind : char { warning, diagnostic, detail, busy, idle, event, spent, reply, error };

std::string current_folder() {
    std::error_code gone;
    return fs::current_path(gone);
}

/// Passes what the worker reports to its parent.
class Relay : public Reporter {
public:
    Relay(ParentProcess& parent, bool shows_printf)
        : parent_(parent), shows_printf_(shows_printf) {}

    void send(Kind kind, std::string text = "") { parent_.send(text += static_cast<char>(kind)); }

    void warning(const std::string& text) override { send(Kind::warning, text); }
    void diagnostic(const std::string& text) override { send(Kind::diagnostic, text); }
    void detail(const std::string& text) override { send(Kind::detail, text); }
    std::shared_ptr<void> busy(const std::string& text) override {
        send(Kind::busy, text);
        return {this, [](Relay* relay) { relay->send(Kind::idle); }};
    }
    std::shared_ptr<void> hush(Chatter kind) override {
        if (kind == Chatter::kernel && shows_printf_)
            return nullptr;
        return std::make_shared<MutedStream>(kind == Chatter::compiler ? standard_error
                                                                       : standard_output);
    }

private:
    ParentProcess& parent_;
    bool shows_printf_;
};

} // namespace

std::string Worker::exchange(const std::string& type, std::string request,
                             const Supervision& supervision, const Call& call,
                             const std::function<void(std::string_view)>& hear) {
    const std::array messages{
        to_wire(Heading{type, current_folder(), call.reporter.shows_kernel_printf()}),
        std::move(request += '.')}; // No message may be empty.
    std::vector<std::shared_ptr<void>> notices;
    Kind kind{};
    std::string text;
    process_.exchange(messages, supervision, call.stop, [&](std::string message) {
        kind = static_cast<Kind>(message.back());
        (text = std::move(message)).pop_back();
        if (kind == Kind::warning)
            call.reporter.warning(text);
        else if (kind == Kind::diagnostic)
            call.reporter.diagnostic(text);
        else if (kind == Kind::detail)
            call.reporter.detail(text);
        else if (kind == Kind::busy)
            notices.push_back(call.reporter.busy(text));
        else if (kind == Kind::idle && !notices.empty())
            notices.pop_back();
        else if (kind == Kind::event)
            hear(text);
        is_spent_ |= kind == Kind::spent;
        return kind < Kind::reply;
    });
    if (kind != Kind::reply)
        throw Error(from_wire<Error::Parts>(text));
    return text;
}

void RequestServer::run(ParentProcess& parent, const std::function<void()>& release) const {
    for (bool goes_on = true; goes_on;) {
        const auto first = parent.receive();
        auto request = first ? parent.receive() : std::nullopt;
        if (!request)
            return;
        request->pop_back();
        const auto heading = from_wire<Heading>(*first);
        const Service& service = services_.at(heading.type);
        Relay relay(parent, heading.shows_kernel_printf);
        goes_on = service.keeps_worker;
        Kind kind = Kind::error;
        std::string reply;
        try {
            if (heading.folder != current_folder())
                fs::current_path(heading.folder);
            reply = service.serve(std::move(*request), relay, [&](std::string event) {
                relay.send(Kind::event, std::move(event));
            });
            kind = Kind::reply;
        } catch (const Error& error) {
            goes_on &= error.fault() == Fault::file || error.fault() == Fault::usage;
            reply = to_wire(error.parts());
        } catch (const std::exception& error) {
            goes_on = false;
            reply = to_wire(Error::Parts{.message = cause_of(error)});
        }
        if (!goes_on) {
            release();
            relay.send(Kind::spent);
        }
        leave_current_folder();
        std::fflush(nullptr);
        relay.send(kind, std::move(reply));
    }
}

} // namespace clfilter
