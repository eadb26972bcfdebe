#include "batch/linked_outputs.hpp"

#include "base/os/filesystem.hpp"

namespace clfilter {
namespace {

fs::path in_full(const fs::path& path) {
    std::error_code ignored;
    return fs::absolute(path, ignored).lexically_normal();
}

} // namespace

std::optional<std::string> LinkedOutputs::find(const Entry& input, const std::string& name) {
    std::call_once(indexed_, [&] {
        for (const Entry& entry : entries_)
            if (!entry.output.empty())
                outputs_.emplace(in_full(entry.path), in_full(entry.output));
    });
    const auto found = outputs_.find(in_full(in_full(input.path).parent_path() / name));
    if (found == outputs_.end())
        return std::nullopt;
    return fs::path(found->second).lexically_relative(in_full(input.output).parent_path());
}

} // namespace clfilter
