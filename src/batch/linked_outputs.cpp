#include "batch/linked_outputs.hpp"

#include <filesystem>

namespace clfilter {
namespace {

std::filesystem::path in_full(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::absolute(path, ignored).lexically_normal();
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
    return std::filesystem::path(found->second)
        .lexically_relative(in_full(input.output).parent_path());
}

} // namespace clfilter
