#pragma once

#include "batch/listing.hpp"

#include <map>
#include <mutex>
#include <optional>

namespace clfilter {

/// Finds the outputs of the files that an input links to. Any thread may use it.
class LinkedOutputs {
public:
    /// They must outlive it.
    explicit LinkedOutputs(const std::vector<Entry>& entries) : entries_(entries) {}

    /// For a file that has this `name` from the folder of `input`: its output, from the folder of
    /// that one's. Nothing if it is not among the entries.
    std::optional<std::string> find(const Entry& input, const std::string& name);

private:
    const std::vector<Entry>& entries_;
    std::once_flag indexed_;
    std::map<std::string, std::string> outputs_;
};

} // namespace clfilter
