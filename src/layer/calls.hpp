#pragma once

#include "layer/driver.hpp"
#include "layer/messages.hpp"

#include <array>
#include <span>
#include <tuple>
#include <utility>

// The boundary between a program's calls and the layer: each failure is explained here, and no
// exception crosses it.

namespace clfilter::layer {

/// Ends a call with `status`. The notice's message completes "CALL fails with STATUS: ...", and an
/// empty one means that the failure has been reported.
struct Failure : std::exception {
    Failure(cl_int status, Notice notice) : status(status), notice(std::move(notice)) {}
    Failure(cl_int status, std::string cause)
        : Failure(status, {.kind = "call", .message = std::move(cause)}) {}

    cl_int status;
    Notice notice;
};

/// What `status` mostly means.
std::string usual_cause(cl_int status);
void report_failure(const char* call, const Failure& failure, std::span<const cl_event> awaited);
/// From now on failures are not reported, since the device's fault causes them all.
void note_device_fault();
bool has_device_faulted();

/// A Failure unless `handle` is a buffer or an image.
void require_memory(cl_mem handle);

/// Where a call has its list of events, which follows their count. Past the end if it has none.
template <typename... Arguments>
constexpr std::size_t place_of_events = [] {
    constexpr std::array is_list{std::is_same_v<Arguments, const cl_event*>..., true};
    return static_cast<std::size_t>(std::find(is_list.begin(), is_list.end(), true) -
                                    is_list.begin());
}();

template <typename... Arguments>
std::span<const cl_event> events_among(const std::tuple<Arguments...>& arguments) {
    constexpr std::size_t place = place_of_events<Arguments...>;
    if constexpr (place < sizeof...(Arguments))
        if (const cl_event* events = std::get<place>(arguments))
            return {events, std::get<place - 1>(arguments)};
    return {};
}

/// Calls `work`, which is an OpenCL function or stands for one, and reports its failure.
template <typename Work, typename... Arguments>
auto explained(const char* call, Work work, Arguments... arguments) noexcept {
    using Result = decltype(work(arguments...));
    constexpr bool gives_status = std::is_same_v<Result, cl_int>;
    std::tuple passed(arguments...);
    cl_int status = CL_SUCCESS;
    [[maybe_unused]] cl_int* wanted = nullptr;
    if constexpr (!gives_status)
        wanted = std::exchange(std::get<sizeof...(Arguments) - 1>(passed), &status);
    Result result{};
    try {
        try {
            const auto check = []<typename T>([[maybe_unused]] T argument) {
                if constexpr (std::is_same_v<T, cl_mem>)
                    require_memory(argument);
            };
            (check(arguments), ...);
            result = std::apply(work, passed);
            if constexpr (gives_status)
                status = result;
            if (status != CL_SUCCESS)
                report_failure(call, {status, usual_cause(status)}, events_among(passed));
        } catch (const Failure& failure) {
            status = failure.status;
            report_failure(call, failure, events_among(passed));
        }
    } catch (const std::exception&) {
        status = CL_OUT_OF_HOST_MEMORY;
    }
    if constexpr (gives_status)
        result = status;
    else if (wanted)
        *wanted = status;
    return result;
}

/// For a function whose failure is no fault, since programs ask to find out what there is.
template <typename Work, typename... Arguments>
cl_int unexplained(Work work, Arguments... arguments) noexcept {
    try {
        return work(arguments...);
    } catch (const std::exception&) {
        return CL_OUT_OF_HOST_MEMORY;
    }
}

// Each puts `work` into `table` in the place of a function, or lets the driver do the work.
#define REPLACE(table, call, work)                                                                 \
    ((table).call = [](auto... arguments) { return explained(#call, work, arguments...); })
#define REPLACE_QUIETLY(table, call, work)                                                         \
    ((table).call = [](auto... arguments) { return unexplained(work, arguments...); })
#define EXPLAIN(table, call) REPLACE(table, call, next.call)

// Each file of the layer has its own functions.
void replace_memory_calls(cl_icd_dispatch& table);
void replace_transfer_calls(cl_icd_dispatch& table);
void replace_program_calls(cl_icd_dispatch& table);
void replace_kernel_calls(cl_icd_dispatch& table);
void replace_queue_calls(cl_icd_dispatch& table);
void replace_callback_calls(cl_icd_dispatch& table);
/// It comes last, since it adds to some of the others.
void replace_launch_calls(cl_icd_dispatch& table);

} // namespace clfilter::layer
