// libclfilter for C++17: clfilter.h, with ownership and exceptions. The manual is docs/library.md.

#pragma once

#include "clfilter.h"

#include <functional>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace clfilter {
inline namespace v1 {

class Error : public std::runtime_error {
public:
    Error(clfilter_status status, const char* text) : std::runtime_error(text), status_(status) {}
    [[nodiscard]] clfilter_status status() const { return status_; }

private:
    clfilter_status status_;
};

/// A result, which frees its numbers.
class Array : public clfilter_array {
public:
    explicit Array(const clfilter_array& made = {}) : clfilter_array(made) {}
    Array(Array&& other) noexcept : clfilter_array(std::exchange<clfilter_array>(other, {})) {}
    Array& operator=(Array&& other) noexcept {
        std::swap<clfilter_array>(*this, other);
        return *this;
    }
    ~Array() { clfilter_free(this); }
};

/// Refers to a path, to a file's bytes or to an array.
struct Picture : clfilter_picture {
    Picture(const char* file) : clfilter_picture{file, nullptr, 0, {}} {}
    Picture(const std::string& file) : Picture(file.c_str()) {}
    Picture(const void* content, std::size_t count)
        : clfilter_picture{nullptr, content, count, {}} {}
    Picture(const clfilter_array& numbers) : clfilter_picture{nullptr, nullptr, 0, numbers} {}
};

struct Batch {
    Array array;
    std::vector<std::size_t> indices;
};

/// Filters and options, in the command line's words. Any number of threads may use one.
class Chain {
public:
    using OnWarning = std::function<void(const char*)>;

    Chain(std::initializer_list<std::string> words, OnWarning on_warning = {})
        : words_(words), on_warning_(std::move(on_warning)) {}
    explicit Chain(std::vector<std::string> words, OnWarning on_warning = {})
        : words_(std::move(words)), on_warning_(std::move(on_warning)) {}

    Array operator()(const Picture& input) const {
        clfilter_picture output{};
        const Call call = begin();
        const clfilter_status status =
            clfilter_apply(call.get(), list(words_).data(), &input, &output);
        Array result(output.array);
        check(call, status);
        return result;
    }

    void operator()(const Picture& input, Picture output) const {
        const Call call = begin();
        check(call, clfilter_apply(call.get(), list(words_).data(), &input, &output));
    }

    /// It gives the report, in JSON.
    std::string files(const std::vector<std::string>& paths,
                      const std::string& output) const { // NOLINT(modernize-use-nodiscard)
        std::vector<std::string> words = words_;
        words.push_back("--output=" + output);
        const Call call = begin();
        check(call, clfilter_files(call.get(), list(words).data(), list(paths).data()));
        return clfilter_report(call.get());
    }

    /// Calls `use` with each batch in turn, while the next ones are at work.
    void batches(const std::vector<Picture>& inputs, std::size_t size,
                 const std::function<void(Batch)>& use) const {
        const std::vector<clfilter_picture> plain(inputs.begin(), inputs.end());
        const Call call = begin();
        check(call,
              clfilter_batches(call.get(), list(words_).data(), plain.data(), plain.size(), size));
        for (;;) {
            Batch batch{Array(),
                        std::vector<std::size_t>(size < plain.size() ? size : plain.size())};
            if (check(call, clfilter_next(call.get(), &batch.array, batch.indices.data())) ==
                CLFILTER_END)
                return;
            batch.indices.resize(batch.array.shape[0]);
            use(std::move(batch));
        }
    }

    /// See `clfilter_reach`.
    [[nodiscard]] std::optional<int> reach() const {
        int pixels = 0;
        const Call call = begin();
        check(call, clfilter_reach(call.get(), list(words_).data(), &pixels));
        return pixels < 0 ? std::nullopt : std::optional(pixels);
    }

private:
    using Call = std::unique_ptr<clfilter_call, void (*)(clfilter_call*)>;

    static Call begin() {
        Call call(clfilter_new(), clfilter_delete);
        if (!call)
            throw std::bad_alloc();
        return call;
    }

    static std::vector<const char*> list(const std::vector<std::string>& texts) {
        std::vector<const char*> pointers(texts.size() + 1);
        for (std::size_t i = 0; i < texts.size(); ++i)
            pointers[i] = texts[i].c_str();
        return pointers;
    }

    clfilter_status check(const Call& call,
                          clfilter_status status) const { // NOLINT(modernize-use-nodiscard)
        while (const char* warning = clfilter_warning(call.get()))
            if (on_warning_)
                on_warning_(warning);
        if (status != CLFILTER_OK && status != CLFILTER_END)
            throw Error(status, clfilter_error(call.get()));
        return status;
    }

    std::vector<std::string> words_;
    OnWarning on_warning_;
};

} // namespace v1
} // namespace clfilter
