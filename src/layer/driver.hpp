#pragma once

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

// How the layer talks to the driver below it, and answers in its place.

namespace clfilter::layer {

/// The next layer's functions, or the loader's.
inline cl_icd_dispatch next;

/// What a clGet...Info function tells, or zero.
template <typename T, typename Get, typename... Arguments>
T info(Get get, Arguments... arguments) {
    T value{};
    // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer.
    return get(arguments..., sizeof(T), static_cast<void*>(&value), nullptr) == CL_SUCCESS ? value
                                                                                           : T{};
}

template <typename T, typename Get, typename... Arguments>
std::vector<T> list_info(Get get, Arguments... arguments) {
    std::size_t size = 0;
    if (get(arguments..., 0, nullptr, &size) != CL_SUCCESS)
        return {};
    std::vector<T> items(size / sizeof(T)); // NOLINT(bugprone-sizeof-expression)
    get(arguments..., size, static_cast<void*>(items.data()), nullptr);
    return items;
}

template <typename Get, typename... Arguments>
std::string text_info(Get get, Arguments... arguments) {
    const auto text = list_info<char>(get, arguments...);
    return {text.begin(), std::ranges::find(text, '\0')};
}

/// A command's state, or an error.
inline cl_int state_of(cl_event event) {
    cl_int state = CL_COMPLETE;
    const cl_int status = next.clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS,
                                              sizeof state, &state, nullptr);
    return status == CL_SUCCESS ? state : status;
}

inline bool has_failed(cl_event event) {
    return state_of(event) < 0;
}

/// Where a program wants the answer of a clGet...Info function.
struct Question {
    std::size_t room;
    void* value;
    std::size_t* size;

    [[nodiscard]] cl_int answer_bytes(const void* bytes, std::size_t count) const {
        if (value && room < count)
            return CL_INVALID_VALUE;
        if (value && count > 0)
            std::memcpy(value, bytes, count);
        if (size)
            *size = count;
        return CL_SUCCESS;
    }
    [[nodiscard]] cl_int answer(const std::string& text) const {
        return answer_bytes(text.c_str(), text.size() + 1);
    }
    template <typename T>
    [[nodiscard]] cl_int answer(const T& number) const {
        // NOLINTNEXTLINE(bugprone-sizeof-expression)
        return answer_bytes(static_cast<const void*>(&number), sizeof(T));
    }
};

/// What the layer knows of each object of one kind. A new object at an old one's address replaces
/// it, so a kind whose state is small needs no count of references.
template <typename Handle, typename State>
class Registry {
public:
    static std::shared_ptr<State> find(const void* handle) {
        const std::lock_guard lock(all().mutex);
        const auto found = all().states.find(handle);
        return found == all().states.end() ? nullptr : found->second;
    }

    static void set(Handle handle, std::shared_ptr<State> state) {
        const std::lock_guard lock(all().mutex);
        all().states[handle].swap(state);
    }

private:
    struct All {
        std::mutex mutex;
        std::map<const void*, std::shared_ptr<State>> states;
    };

    /// Never destroyed, since a program may call OpenCL from its own destructors.
    static All& all() {
        static auto* const instance = new All;
        return *instance;
    }
};

} // namespace clfilter::layer
