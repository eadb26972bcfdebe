#include "frontend/chain_options.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/chain.hpp"
#include "user_kernel/infer/binding_options.hpp"

#include <algorithm>
#include <iterator>

namespace clfilter {

Options ChainOptions::options() {
    return {{"-f,--filter", "FILTER",
             "name[:value][:key=value]... or FILE.cl; repeat it for a chain",
             [this](const std::string& text) { parts_.push_back({text}); }, true},
            {"--recipe", "FILE", "Take filters from a text file, one a line",
             [this](const std::string& text) {
                 parts_.push_back({text, true});
             },
             true}};
}

std::vector<std::string> ChainOptions::arguments() const {
    std::vector<std::string> arguments;
    for (const auto& [text, is_recipe] : parts_)
        arguments.insert(arguments.end(), {is_recipe ? "--recipe" : "-f", text});
    return arguments;
}

std::vector<FilterText> ChainOptions::filters(const PathNotice& on_path) const {
    if (parts_.empty())
        throw Error(Fault::usage,
                    "a filter is needed, such as -f laplacian; 'clfilter filters' lists them");
    std::vector<FilterText> filters;
    for (const auto& [text, is_recipe] : parts_) {
        if (is_recipe && on_path)
            on_path(text);
        if (is_recipe)
            std::ranges::move(load_recipe(text), std::back_inserter(filters));
        else
            filters.push_back({text});
    }
    return filters;
}

Option common_words_option(Words& target) {
    return {"--set", "NAME=VALUE",
            "An argument, by its name or its position, or an @option, for every kernel; it may be "
            "repeated",
            [&target](const std::string& text) {
                target = target.with(Words::parse(text));
                BindingOptions::parse(target);
            },
            true};
}

std::vector<FilterText> with_common_words(std::vector<FilterText> filters, const Words& words) {
    for (FilterText& filter : filters)
        if (const auto path = kernel_path(filter.text); path && words.size() > 0)
            filter.text = *path + words.with(Words::parse(filter.text.substr(path->size()))).text();
    return filters;
}

void expect_kernel_or_recipe(const std::string& word) {
    if (!kernel_path(word) && !is_recipe({word}))
        throw Error(Fault::usage, About{printable(word)},
                    "a kernel's name must end in .cl or .cu, and there is no such recipe");
}

} // namespace clfilter
