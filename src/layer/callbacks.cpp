#include "layer/callbacks.hpp"

#include "layer/callback_line.hpp"
#include "layer/calls.hpp"

#include <thread>

namespace clfilter::layer {
namespace {

/// User events that are not set, and enqueued functions that have not returned.
std::atomic<int> open_duties = 0;
std::atomic<int> event_callbacks = 0;

struct UnfinishedQueues {
    std::mutex mutex;
    std::map<cl_command_queue, std::size_t> last_launches;
    std::size_t launches = 0;

    /// Never destroyed, since a program may call OpenCL from its own destructors.
    static UnfinishedQueues& all() {
        static auto* const queues = new UnfinishedQueues;
        return *queues;
    }
};

bool is_all_finished() {
    UnfinishedQueues& queues = UnfinishedQueues::all();
    const std::lock_guard lock(queues.mutex);
    return queues.last_launches.empty() && !has_unfinished_callback();
}

/// What a driver keeps until it calls back.
template <typename Function>
struct Wish {
    Function function;
    std::thread::id wisher = std::this_thread::get_id();

    template <typename... Arguments>
    static void fulfil(Arguments... arguments, void* kept) {
        const std::unique_ptr<Wish> wish(static_cast<Wish*>(kept));
        const bool is_in_own_call = wish->wisher == std::this_thread::get_id();
        if (is_in_own_call && is_all_finished())
            wish->function(arguments...);
        else
            call_back([function = wish->function, arguments...] { function(arguments...); },
                      is_in_own_call ? Caller::program : Caller::driver);
    }
};

cl_int set_event_callback(cl_event event, cl_int when, void (*function)(cl_event, cl_int, void*),
                          void* data) {
    if (!function || next.clRetainEvent(event) != CL_SUCCESS)
        return next.clSetEventCallback(event, when, function, data);
    const auto forget = [event] {
        next.clReleaseEvent(event);
        --event_callbacks;
    };
    const auto call = [=](cl_event done, cl_int outcome) {
        function(done, outcome, data);
        forget();
    };
    using Kept = Wish<decltype(call)>;
    auto* const wish = new Kept{call};
    ++event_callbacks;
    const cl_int status =
        next.clSetEventCallback(event, when, Kept::fulfil<cl_event, cl_int>, wish);
    if (status != CL_SUCCESS) {
        delete wish;
        forget();
    }
    return status;
}

cl_int set_destructor(cl_mem handle, void (*function)(cl_mem, void*), void* data) {
    if (!function)
        return next.clSetMemObjectDestructorCallback(handle, function, data);
    const auto call = [=](cl_mem gone) { function(gone, data); };
    using Kept = Wish<decltype(call)>;
    auto* const wish = new Kept{call};
    const cl_int status = next.clSetMemObjectDestructorCallback(handle, Kept::fulfil<cl_mem>, wish);
    if (status != CL_SUCCESS)
        delete wish;
    return status;
}

cl_event create_user_event(cl_context context, cl_int* status) {
    cl_event event = next.clCreateUserEvent(context, status);
    open_duties += event ? 1 : 0;
    return event;
}

cl_int set_user_event(cl_event event, cl_int outcome) {
    const cl_int status = next.clSetUserEventStatus(event, outcome);
    open_duties -= status == CL_SUCCESS ? 1 : 0;
    return status;
}

/// Its last argument is the place for its event.
template <auto call>
constexpr auto enqueue_function = [](auto... arguments) {
    std::tuple passed(arguments...);
    cl_event own = nullptr;
    cl_event* const wanted = std::exchange(std::get<sizeof...(arguments) - 1>(passed), &own);
    ++open_duties;
    const cl_int status = std::apply(next.*call, passed);
    if (status != CL_SUCCESS ||
        next.clSetEventCallback(
            own, CL_COMPLETE, [](cl_event, cl_int, void*) { --open_duties; }, nullptr) !=
            CL_SUCCESS)
        --open_duties;
    if (own && wanted)
        *wanted = own;
    else if (own)
        next.clReleaseEvent(own);
    if (status == CL_INVALID_OPERATION)
        throw Failure(status, "the device does not have that optional feature");
    return status;
};

} // namespace

bool has_due_callback() {
    return event_callbacks > 0 || has_unfinished_callback();
}

bool may_wait_for_program() {
    return open_duties > 0;
}

void note_unfinished(cl_command_queue queue) {
    UnfinishedQueues& queues = UnfinishedQueues::all();
    const std::lock_guard lock(queues.mutex);
    queues.last_launches[queue] = ++queues.launches;
}

void note_finished_by(cl_command_queue queue, const std::function<bool()>& finish) {
    UnfinishedQueues& queues = UnfinishedQueues::all();
    std::unique_lock lock(queues.mutex);
    const std::size_t before = queues.launches;
    lock.unlock();
    if (!finish())
        return;
    lock.lock();
    if (const auto last = queues.last_launches.find(queue);
        last != queues.last_launches.end() && last->second <= before)
        queues.last_launches.erase(last);
}

void replace_callback_calls(cl_icd_dispatch& table) {
    using Table = cl_icd_dispatch;
    REPLACE(table, clSetEventCallback, set_event_callback);
    REPLACE(table, clSetMemObjectDestructorCallback, set_destructor);
    REPLACE(table, clCreateUserEvent, create_user_event);
    REPLACE(table, clSetUserEventStatus, set_user_event);
    REPLACE(table, clEnqueueNativeKernel, enqueue_function<&Table::clEnqueueNativeKernel>);
    REPLACE(table, clEnqueueSVMFree, enqueue_function<&Table::clEnqueueSVMFree>);
}

} // namespace clfilter::layer
