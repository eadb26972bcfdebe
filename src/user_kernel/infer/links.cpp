#include "user_kernel/infer/links.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/chain.hpp"
#include "user_kernel/infer/expression.hpp"

namespace clfilter {

std::optional<Link> link_of(const Word& word) {
    const std::string_view value = word.value;
    if (word.is_option())
        return std::nullopt;
    if (value.starts_with('@') && is_picture_name(value.substr(1)))
        return Link{std::string(value.substr(1))};
    constexpr std::string_view opening = "new(";
    if (!value.starts_with(opening))
        return std::nullopt;
    const auto parts = split(value.substr(opening.size(), value.size() - opening.size() - 1), ',');
    Link link{std::string(trim(parts[0])), true,
              std::string(parts.size() > 1 ? trim(parts[1]) : "")};
    if (!value.ends_with(')') || parts.size() > 2 || !is_picture_name(link.name) ||
        (parts.size() > 1 && !is_number_list(link.count)))
        throw Error(Fault::usage, "{} must be new(NAME) or new(NAME,COUNT), not {}",
                    printable(word.name), quote(value));
    if (link.name == "input")
        throw Error(Fault::usage, "@input always names the chain's input");
    return link;
}

std::vector<std::string> ChainContext::written_names() const {
    std::vector<std::string> written;
    written.reserve(names.size());
    for (const auto& [name, count] : names)
        written.push_back("@" + name);
    return written;
}

} // namespace clfilter
