#pragma once

#include "filters/filter.hpp"

#include <optional>

namespace clfilter {

/// A filter with its settings.
struct Step : Action {
    std::shared_ptr<const Filter> filter;
};

/// The plans of filters, built-in or a user's, to be run one after another.
using Chain = std::vector<Plan>;

/// Reads `name[:value][:key=value]...` for a built-in filter. A usage Error if it is wrong.
/// Relative paths in it start from `folder`. With `labels`, its pictures will be class numbers.
Step parse_step(std::string_view text, const std::string& folder = "", bool labels = false);
/// The same for `filter`, from the part after "name:".
Step parse_step(const std::shared_ptr<const Filter>& filter, std::string_view settings,
                const std::string& folder = "", bool labels = false);

/// A step that can cross to another process. It takes along the files that it has read, since one
/// may be a pipe, or have changed.
class SendableStep : public Step {
public:
    SendableStep() = default;
    /// As `parse_step`.
    explicit SendableStep(std::string text, std::string folder = "", bool labels = false)
        : text_(std::move(text)), folder_(std::move(folder)), labels_(labels) {
        arrived();
    }

    static auto fields(auto& self) {
        return std::tie(self.text_, self.folder_, self.labels_, self.files_);
    }
    void arrived();
    /// By path.
    [[nodiscard]] const std::map<std::string, std::string>& files() const { return files_; }

private:
    std::string text_;
    std::string folder_;
    bool labels_ = false;
    std::map<std::string, std::string> files_;
};

/// The built-in filter that `text` names. Any settings after the name are checked, but none need be
/// there.
std::shared_ptr<const Filter> filter_of(std::string_view text);

/// `text` with the name of its built-in filter, if it has one, in small letters.
std::string with_plain_name(std::string_view text);

/// Whether `text` may name a picture: it has letters, digits, - and _.
bool is_picture_name(std::string_view text);

/// The path in `FILE.cl[:...]` or `FILE.cu[:...]`, or nothing if `text` asks for a built-in filter.
std::optional<std::string> kernel_path(std::string_view text);

/// The plan of one step after another, whose input is `@input`. `watch` sees the graph after each,
/// and may stop the planning with an Error.
Plan plan_of(Chain chain, std::function<void(const Graph&)> watch = {});

/// The graph of `plan` alone, from one source to one sink, for a look at what it would do.
Graph graph_of(const Plan& plan, const Extent& source, Shape shape);

} // namespace clfilter
