#include "layer/callbacks.hpp"

#include "layer/calls.hpp"
#include "layer/memory.hpp"

#include <future>
#include <thread>

namespace clfilter::layer {
namespace {

using Callback = std::function<void()>;

/// User events that are not set, and enqueued functions that have not returned.
std::atomic<int> open_duties = 0;
std::atomic<int> running_callbacks = 0;
thread_local bool is_callback_thread = false;

/// A driver holds up later commands while it calls back, and calls back from within the program's
/// own call if the work is done by then. With the layer's waits, either could make a callback wait
/// for its own caller. So it gets a thread, and the caller waits for that only so long.
void call_back(const Callback& callback) noexcept {
    // It shrinks in a program whose callbacks keep outlasting it.
    static std::atomic<int> patience_ms = 512;
    try {
        std::packaged_task<void()> task(callback);
        const std::future<void> returned = task.get_future();
        ++running_callbacks;
        const std::shared_ptr<void> counted(nullptr, [](void*) { --running_callbacks; });
        std::thread([task = std::move(task), counted]() mutable {
            is_callback_thread = true;
            task();
        }).detach();
        if (returned.wait_for(std::chrono::milliseconds(patience_ms)) != std::future_status::ready)
            patience_ms = std::max(patience_ms / 2, 1);
    } catch (const std::exception&) {
        callback(); // The process may have no more threads.
    }
}

cl_int set_event_callback(cl_event event, cl_int when, void (*function)(cl_event, cl_int, void*),
                          void* data) {
    if (!function || next.clRetainEvent(event) != CL_SUCCESS)
        return next.clSetEventCallback(event, when, function, data);
    using Wish = std::pair<decltype(function), void*>;
    auto* const wish = new Wish(function, data);
    const cl_int status = next.clSetEventCallback(
        event, when,
        [](cl_event done, cl_int outcome, void* kept) {
            call_back([=] {
                const std::unique_ptr<Wish> own(static_cast<Wish*>(kept));
                own->first(done, outcome, own->second);
                next.clReleaseEvent(done);
            });
        },
        wish);
    if (status != CL_SUCCESS) {
        delete wish;
        next.clReleaseEvent(event);
    }
    return status;
}

/// One callback runs them all, so that they keep their order.
cl_int set_destructor(cl_mem handle, void (*function)(cl_mem, void*), void* data) {
    if (!function)
        return next.clSetMemObjectDestructorCallback(handle, function, data);
    using Share = std::shared_ptr<Memory>;
    const Share memory = live_memory(handle);
    const std::lock_guard lock(memory->adding);
    memory->destructors.emplace_front(function, data);
    if (memory->destructors.size() > 1)
        return CL_SUCCESS;
    return next.clSetMemObjectDestructorCallback(
        handle,
        [](cl_mem gone, void* kept) {
            call_back([=] {
                const std::unique_ptr<Share> own(static_cast<Share*>(kept));
                for (const auto& [destructor, its_data] : (*own)->destructors)
                    destructor(gone, its_data);
            });
        },
        new Share(memory));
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
    return status;
};

} // namespace

bool is_in_callback() {
    return is_callback_thread;
}

bool has_running_callback() {
    return running_callbacks > (is_callback_thread ? 1 : 0);
}

bool may_wait_for_program() {
    return open_duties > 0;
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
