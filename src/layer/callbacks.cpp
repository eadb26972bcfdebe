#include "layer/callbacks.hpp"

#include "layer/calls.hpp"
#include "layer/memory.hpp"

namespace clfilter::layer {
namespace {

std::atomic<int> open_user_events = 0;
std::atomic<int> due_callbacks = 0;
thread_local int callback_depth = 0;

cl_event create_user_event(cl_context context, cl_int* status) {
    cl_event event = next.clCreateUserEvent(context, status);
    open_user_events += event ? 1 : 0;
    return event;
}

cl_int set_user_event(cl_event event, cl_int outcome) {
    const cl_int status = next.clSetUserEventStatus(event, outcome);
    open_user_events -= status == CL_SUCCESS ? 1 : 0;
    return status;
}

/// Has the driver call `wanted` through `hand_over`, and ends `callback` after that.
template <typename... Arguments, typename Wanted, typename HandOver>
cl_int pass_on(const std::shared_ptr<Callback>& callback, Wanted wanted, HandOver hand_over) {
    using Wish = std::pair<std::shared_ptr<Callback>, Wanted>;
    auto* const wish = new Wish(callback, std::move(wanted));
    const cl_int status = hand_over(
        [](Arguments... arguments, void* kept) {
            const std::unique_ptr<Wish> own(static_cast<Wish*>(kept));
            ++callback_depth;
            own->second(arguments...);
            --callback_depth;
            own->first->end();
        },
        wish);
    if (status != CL_SUCCESS) {
        delete wish;
        callback->end();
    }
    return status;
}

cl_int set_event_callback(cl_event event, cl_int when, void (*function)(cl_event, cl_int, void*),
                          void* data) {
    if (!function)
        return next.clSetEventCallback(event, when, function, data);
    const auto callback = std::make_shared<Callback>();
    callback->make_due();
    return pass_on<cl_event, cl_int>(
        callback, [=](cl_event done, cl_int outcome) { function(done, outcome, data); },
        [&](auto marked, void* wish) {
            return next.clSetEventCallback(event, when, marked, wish);
        });
}

cl_int set_destructor(cl_mem handle, void (*function)(cl_mem, void*), void* data) {
    const auto memory = live_memory(handle);
    if (!function || !memory)
        return next.clSetMemObjectDestructorCallback(handle, function, data);
    const auto callback = std::make_shared<Callback>();
    memory->add_destructor(callback);
    return pass_on<cl_mem>(
        callback, [=](cl_mem gone) { function(gone, data); },
        [&](auto marked, void* wish) {
            return next.clSetMemObjectDestructorCallback(handle, marked, wish);
        });
}

} // namespace

void Callback::make_due() {
    ++due_callbacks;
    if (State idle = State::idle; !state_.compare_exchange_strong(idle, State::due))
        --due_callbacks;
}

void Callback::end() {
    if (state_.exchange(State::ended) == State::due)
        --due_callbacks;
}

bool has_due_callback() {
    return due_callbacks > 0;
}

bool is_in_callback() {
    return callback_depth > 0;
}

bool has_open_user_event() {
    return open_user_events > 0;
}

void replace_callback_calls(cl_icd_dispatch& table) {
    REPLACE(table, clCreateUserEvent, create_user_event);
    REPLACE(table, clSetUserEventStatus, set_user_event);
    REPLACE(table, clSetEventCallback, set_event_callback);
    REPLACE(table, clSetMemObjectDestructorCallback, set_destructor);
}

} // namespace clfilter::layer
