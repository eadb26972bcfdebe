// The functions of clfilter.h. No exception leaves them.

#include "base/error.hpp"
#include "base/os/limits.hpp"
#include "base/os/subprocess.hpp"
#include "base/text.hpp"
#include "library/work.hpp"

#include <deque>
#include <mutex>
#include <set>

namespace clfilter {
namespace {

/// Each text comes once, however often it is reported.
class Warnings : public Reporter {
public:
    void warning(const std::string& text) override {
        const std::lock_guard lock(mutex_);
        if (known_.insert(text).second)
            unread_.push_back(text);
    }
    /// The others only say how a kernel is bound.
    void diagnostic(const std::string& text) override {
        if (contains(text, "warning: "))
            warning(std::string(trim(text)));
    }

    const char* take() noexcept {
        const std::lock_guard lock(mutex_);
        if (unread_.empty())
            return nullptr;
        taken_ = std::move(unread_.front());
        unread_.pop_front();
        return taken_.c_str();
    }
    void clear() {
        known_.clear();
        unread_.clear();
    }

private:
    std::mutex mutex_;
    std::set<std::string> known_;
    std::deque<std::string> unread_;
    std::string taken_;
};

} // namespace
} // namespace clfilter

using namespace clfilter; // NOLINT(google-build-using-namespace)

// NOLINTBEGIN(readability-identifier-naming)
struct clfilter_call {
    /// A fork has none of the threads of the call that it inherits, and must leave that alone.
    [[nodiscard]] bool is_inherited() const { return process != own_process_id(); }

    int process = own_process_id();
    std::stop_source stop;
    Warnings warnings;
    std::string error;
    std::string report;
    std::unique_ptr<ResultSource> results;
};
// NOLINTEND(readability-identifier-naming)

namespace {

clfilter_status status_of(Fault fault) {
    static_assert(static_cast<int>(Fault::device) + 1 == CLFILTER_DEVICE_ERROR);
    return static_cast<clfilter_status>(static_cast<int>(fault) + 1);
}

template <typename Work>
clfilter_status guarded(clfilter_call* call, const Work& work) noexcept try {
    if (!call)
        return CLFILTER_USAGE_ERROR;
    call->error.clear();
    try {
        if (call->is_inherited())
            throw Error(Fault::usage,
                        "this work was begun before a fork, so only the parent can go on with it");
        const Call own(call->warnings, call->stop.get_token());
        own.throw_if_cancelled();
        return work(own);
    } catch (const Error& error) {
        call->error = error.what();
        return status_of(error.fault());
    } catch (const Cancelled& stop) {
        call->error = stop.what();
        return CLFILTER_CANCELLED;
    } catch (const std::exception& error) {
        call->error = cause_of(error);
        return CLFILTER_FILE_ERROR;
    }
} catch (...) {
    return CLFILTER_FILE_ERROR; // Not even the message has found room.
}

/// For work that ends what the call did before.
template <typename Work>
clfilter_status afresh(clfilter_call* call, bool has_arguments, const Work& work) noexcept {
    return guarded(call, [&](const Call& own) {
        call->results.reset();
        call->warnings.clear();
        call->report.clear();
        if (!has_arguments)
            throw Error(Fault::usage, "an argument is NULL");
        work(own);
        return CLFILTER_OK;
    });
}

} // namespace

const char* clfilter_version() {
    return CLFILTER_VERSION;
}

clfilter_call* clfilter_new() try { return new clfilter_call; } catch (const std::bad_alloc&) {
    return nullptr;
}

void clfilter_delete(clfilter_call* call) {
    if (call && !call->is_inherited())
        delete call;
}

void clfilter_cancel(clfilter_call* call) {
    if (call && !call->is_inherited())
        call->stop.request_stop();
}

const char* clfilter_error(const clfilter_call* call) {
    return call ? call->error.c_str() : "there is no call";
}

const char* clfilter_warning(clfilter_call* call) {
    return call && !call->is_inherited() ? call->warnings.take() : nullptr;
}

const char* clfilter_report(const clfilter_call* call) {
    return call ? call->report.c_str() : "";
}

clfilter_status clfilter_apply(clfilter_call* call, const char* const* words,
                               const clfilter_picture* input, clfilter_picture* output) {
    return afresh(call, input && output,
                  [&](const Call& own) { apply_to_picture(words, *input, *output, own); });
}

clfilter_status clfilter_files(clfilter_call* call, const char* const* words,
                               const char* const* paths) {
    return afresh(call, true,
                  [&](const Call& own) { apply_to_files(words, paths, own, call->report); });
}

clfilter_status clfilter_batches(clfilter_call* call, const char* const* words,
                                 const clfilter_picture* inputs, size_t count, size_t size) {
    return afresh(call, inputs || count == 0, [&](const Call& own) {
        call->results = begin_batches(words, {inputs, count}, size, own);
    });
}

clfilter_status clfilter_launch(clfilter_call* call, const char* const* words,
                                const char* const* names, const clfilter_array* arrays,
                                size_t count) {
    return afresh(call, (names && arrays) || count == 0, [&](const Call& own) {
        call->results = launch_on_arrays(words, names, {arrays, count}, own, call->report);
    });
}

clfilter_status clfilter_test_pictures(clfilter_call* call, const char* const* words) {
    return afresh(call, true,
                  [&](const Call& own) { call->results = draw_test_pictures(words, own); });
}

clfilter_status clfilter_next(clfilter_call* call, clfilter_array* array, size_t* indices) {
    return guarded(call, [&](const Call&) {
        if (!array)
            throw Error(Fault::usage, "the array is NULL");
        const auto result = call->results ? call->results->next() : std::nullopt;
        if (!result)
            return CLFILTER_END;
        *array = result->array.for_caller();
        if (indices)
            std::ranges::copy(result->indices, indices);
        return CLFILTER_OK;
    });
}

void clfilter_free(clfilter_array* array) {
    if (!array || !array->owner)
        return;
    delete static_cast<decltype(OwnedArray::numbers)*>(array->owner);
    *array = {};
}

clfilter_status clfilter_reach(clfilter_call* call, const char* const* words, int* pixels) {
    return afresh(call, pixels != nullptr,
                  [&](const Call& own) { *pixels = reach_of_words(words, own).value_or(-1); });
}
