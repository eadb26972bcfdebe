#pragma once

#include "codec/npy/array.hpp"
#include "image/measure/tolerance.hpp"
#include "user_kernel/infer/binding_options.hpp"
#include "user_kernel/run/built_kernel.hpp"

namespace clfilter {

/// One launch of any kernel, over values that the user spells out.
struct LaunchRequest {
    std::vector<std::size_t> global;
    std::vector<std::size_t> local; ///< Empty if any will do.
    /// By argument: numbers, `text:STRING`, `file:PATH` and the others of docs/kernel-tests.md.
    Words values;
    Words expected; ///< Numbers, `text:STRING` or `file:PATH`.
    Words saved;    ///< The path of an `.npy` for each buffer that is to be written to one.
    Tolerance tolerance;
    /// By argument, in place of its value, which may be any.
    std::map<std::string, NumberArray> arrays;
    bool gives_arrays = false;        ///< In place of `LaunchResult::outputs`.
    std::vector<std::size_t> offset;  ///< Empty for none.
    std::vector<std::string> varying; ///< Those of `expected` that are not compared.
    /// It is a program's own launch, so it is never split, and its memory may hold any garbage.
    bool is_recorded = false;
    bool updates = false; ///< An `.npy` of `expected` that is missing or differs is rewritten.

    /// A usage Error unless the sizes make an NDRange.
    void require_valid_range() const;
};

/// A request's kernel, built, with its words turned into arguments.
class BoundLaunch {
public:
    /// `request` must outlive it.
    BoundLaunch(Executor& executor, KernelSource source, const LaunchRequest& request);

    [[nodiscard]] const LaunchRequest& request() const { return request_; }
    [[nodiscard]] const BuiltKernel& kernel() const { return kernel_; }
    [[nodiscard]] const UserLaunch& launch() const { return launch_; }

    /// What an argument's memory is an array of.
    [[nodiscard]] ElementType element_of(int index) const;
    /// In the shape of the array that it was given, or of the range if that fits.
    [[nodiscard]] NumberArray array_of(int index, const Bytes& bytes) const;
    [[nodiscard]] bool holds_text(int index) const;

private:
    [[noreturn]] void refuse(const Word& word, const std::string& cause) const;
    [[nodiscard]] const NumberArray* array_for(const Word& word) const;
    [[nodiscard]] Image picture_of(const Word& word, const NumberArray& array) const;
    [[nodiscard]] UserArgument stated_image(const Word& word) const;
    [[nodiscard]] UserArgument image_argument(int index, const Word& word) const;
    [[nodiscard]] UserArgument buffer_argument(int index, const Word& word) const;
    UserArgument same_argument(int index, const Word& word);
    UserArgument argument(int index);
    void set_ids();

    const LaunchRequest& request_;
    BuiltKernel kernel_;
    BindingOptions options_;
    UserLaunch launch_;
};

/// The word without `prefix`, if its value has that.
std::optional<Word> after(const Word& word, std::string_view prefix);

} // namespace clfilter
