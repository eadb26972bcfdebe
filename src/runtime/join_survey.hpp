#pragma once

#include "batch/listing.hpp"
#include "runtime/job_settings.hpp"

#include <exception>

namespace clfilter {

/// What the headers of the inputs of a join tell, before any is filtered.
class JoinSurvey {
public:
    JoinSurvey(const std::vector<Entry>& entries, const JobSettings& settings,
               const ReadOptions& options, int threads, const Call& call);

    /// Throws what kept this entry from being counted. The rest holds only if none does.
    void expect_readable(std::size_t index) const;
    [[nodiscard]] bool is_one_page(std::size_t index) const { return inputs_[index].pages == 1; }
    /// 0 if a pipe is among the inputs, since that can be read only once.
    [[nodiscard]] int pages() const { return is_counted_ ? pages_ : 0; }
    [[nodiscard]] Joining joining() const { return {is_counted_ ? files_ : 0, true, are_alike_}; }

private:
    struct Input {
        int pages = 0;
        std::exception_ptr failure;
    };

    std::vector<Input> inputs_;
    int files_ = 0;
    int pages_ = 0;
    bool is_counted_ = true;
    bool are_alike_ = true;
};

} // namespace clfilter
