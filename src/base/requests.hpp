#pragma once

#include "base/os/worker_process.hpp"
#include "base/reporter.hpp"
#include "base/wire.hpp"

#include <map>
#include <typeinfo>

namespace clfilter {

// Typed requests to a worker process. A request is a value for the wire, with a type `Reply`. It
// may have a type `Event`, for what the worker tells on the way. The worker ends after it, since a
// kernel may have spoilt its memory, unless it has `static constexpr bool keeps_worker = true`.

template <typename Request>
concept KeepsWorker = Request::keeps_worker;

/// The asking side.
class Worker {
public:
    explicit Worker(const std::string& program, bool is_apart = false)
        : process_(program, is_apart) {}

    [[nodiscard]] bool is_idle() const { return !is_spent_ && process_.is_idle(); }

    /// What the worker reports goes to the call's reporter, and its Error is thrown here.
    template <typename Request, typename Hear = std::nullptr_t>
    auto ask(const Request& request, const Supervision& supervision, const Call& call,
             const Hear& hear = nullptr) {
        const std::string reply = exchange(typeid(Request).name(), to_wire(request), supervision,
                                           call, [&](std::string_view event) {
                                               if constexpr (requires { typename Request::Event; })
                                                   hear(from_wire<typename Request::Event>(event));
                                           });
        const bool was_spent =
            std::exchange(is_spent_, true); // It stays so if its reply is garbled.
        auto value = from_wire<typename Request::Reply>(reply);
        is_spent_ = was_spent;
        return value;
    }

private:
    std::string exchange(const std::string& type, std::string request,
                         const Supervision& supervision, const Call& call,
                         const std::function<void(std::string_view)>& hear);

    WorkerProcess process_;
    bool is_spent_ = false;
};

/// The answering side.
class RequestServer {
public:
    /// `serve(request, call)` gives the reply. If there are events, it also gets a function that
    /// tells one.
    template <typename Request, typename Serve>
    void offer(Serve serve) {
        services_[typeid(Request).name()] = {
            [=](std::string bytes, const Call& call, [[maybe_unused]] const Tell& tell) {
                const auto request = from_wire<Request>(std::exchange(bytes, {}));
                if constexpr (requires { typename Request::Event; })
                    return to_wire(serve(request, call, [&](const typename Request::Event& event) {
                        tell(to_wire(event));
                    }));
                else
                    return to_wire(serve(request, call));
            },
            KeepsWorker<Request>};
    }

    /// Answers until the parent has no more to ask, or the worker is spent. `release` comes before
    /// such a last reply, so that a crash in it is still laid to the kernel.
    void run(ParentProcess& parent, const std::function<void()>& release) const;

private:
    using Tell = std::function<void(std::string)>;
    struct Service {
        std::function<std::string(std::string, const Call&, const Tell&)> serve;
        bool keeps_worker = false;
    };

    std::map<std::string, Service> services_;
};

} // namespace clfilter
