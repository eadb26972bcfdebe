#pragma once

#include "codec/image_reader.hpp"
#include "graph/surroundings.hpp"

#include <map>

namespace clfilter {

/// What the filters of a stage have found out about a stack. A plan asks for its measurements in
/// the same order on every page, and each takes one pass over the stack.
class StackStatistics {
public:
    /// The pages that are taken together: one of them, and their band or -1.
    using Group = std::pair<int, int>;

    /// What one page adds to the pass under way.
    struct Part {
        Group group;
        PageMeasure measurement;
        std::shared_ptr<Bytes> bytes; ///< Those of its array, once the graph has run.
    };

    /// `first` is at the stack's first page.
    explicit StackStatistics(const ImageReader& first);

    /// That of the reader's page and band. Nothing if it is to be measured alone.
    [[nodiscard]] std::optional<Group> group_of(const ImageReader& reader, Over over) const;
    /// Null if the measurement with this number has not been made yet. Once the passes have ended,
    /// that is a file Error.
    [[nodiscard]] const std::any* find(std::size_t number, Group group) const;

    /// A file Error unless the reader's page is like the first.
    void expect_alike(const ImageReader& reader) const;
    /// One thread calls it at a time.
    void add(const Part& part);
    /// False if it has added nothing, and so was the last.
    bool end_pass();

private:
    std::string name_;
    Limits limits_;
    std::string form_;
    std::size_t bytes_ = 0;
    bool has_ended_ = false;
    std::map<Group, std::vector<std::any>> made_;
    std::map<Group, std::any> under_way_;
};

} // namespace clfilter
