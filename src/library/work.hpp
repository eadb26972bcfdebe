#pragma once

#include "base/reporter.hpp"
#include "library/arrays.hpp"

#include <span>

// What the functions of clfilter.h do, which says what their arguments are. These throw.

namespace clfilter {

using WordList = const char* const*;

/// Arrays for `clfilter_next`.
class ResultSource {
public:
    struct Result {
        OwnedArray array;
        std::vector<std::size_t> indices;
    };

    virtual ~ResultSource() = default;
    /// Nothing after the last.
    virtual std::optional<Result> next() = 0;
};

void apply_to_picture(WordList words, const clfilter_picture& input, clfilter_picture& output,
                      const Call& call);
void apply_to_files(WordList words, WordList paths, const Call& call, std::string& report);
std::optional<int> reach_of_words(WordList words, const Call& call);

/// The call's reporter must outlive the result.
std::unique_ptr<ResultSource> begin_batches(WordList words,
                                            std::span<const clfilter_picture> inputs,
                                            std::size_t size, const Call& call);

std::unique_ptr<ResultSource> launch_on_arrays(WordList words, WordList names,
                                               std::span<const clfilter_array> arrays,
                                               const Call& call, std::string& report);
std::unique_ptr<ResultSource> draw_test_pictures(WordList words, const Call& call);

} // namespace clfilter
