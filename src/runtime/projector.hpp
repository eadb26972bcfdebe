#pragma once

#include "codec/image_reader.hpp"
#include "filters/filter.hpp"

namespace clfilter {

/// The part of `stack` that `projection` merges. Nothing for a lone page, and a file Error about
/// `name` if there are pages but no such axis.
std::optional<std::size_t> projected_part(const Stack& stack, const Projection& projection,
                                          const std::string& name);

/// A sink that makes one page of all along a part of a stack. Those come one after another. The
/// sums and the results wait in temporary files, unless they are small.
class Projector : public RowWriter {
public:
    /// Failures are about the file with this `name`.
    Projector(std::string name, const Stack& stack, std::size_t part, Projection::Method method,
              const Limits& limits);

    void add(const Page& page) override;
    void write(ConstRows rows) override;
    void finish() override { ++pages_done_; }

    /// Call after the last page.
    [[nodiscard]] ImageReader::Results results() const;

    struct Held;

private:
    [[noreturn]] void fail_to_hold() const;
    void take_row();
    void keep_result_row();

    std::string name_;
    Projection::Method method_;
    int depth_;
    std::shared_ptr<Held> held_;
    Spool sums_;       ///< For each row, its sums and then their counts.
    std::string form_; ///< Of the pages that are being merged.
    int pages_done_ = 0;
    std::size_t y_ = 0;
    Image row_; ///< With all samples as one channel.
    std::vector<double> samples_;
    std::vector<double> sum_row_;
};

} // namespace clfilter
