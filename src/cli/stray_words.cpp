#include "cli/stray_words.hpp"

#include "base/error.hpp"
#include "base/numbers.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "cli/imagemagick.hpp"
#include "codec/formats.hpp"
#include "filters/catalog.hpp"
#include "filters/chain.hpp"

#include <algorithm>
#include <utility>

namespace clfilter {
namespace {

bool takes_filters(const Options& options) {
    return std::ranges::any_of(options,
                               [](const Option& option) { return option.names == "-f,--filter"; });
}

/// Whether the argument at `index` is a filter, or holds one as "-fgray" does.
bool ends_filter_option(const std::vector<std::string>& arguments, std::size_t index) {
    const std::string& word = arguments[index];
    return (word.starts_with("-f") && word != "-f") || word.starts_with("--filter=") ||
           (index > 0 && (arguments[index - 1] == "-f" || arguments[index - 1] == "--filter"));
}

} // namespace

void refuse_kernels_after_a_filter(const std::vector<std::string>& arguments,
                                   const Options& options) {
    if (!takes_filters(options))
        return;
    for (std::size_t i = 1; i < arguments.size() && arguments[i - 1] != "--"; ++i) {
        const std::string& word = arguments[i];
        if (std::error_code absent; ends_filter_option(arguments, i - 1) &&
                                    !word.starts_with('-') && kernel_path(word) &&
                                    !has_image_extension(word) && !fs::is_directory(word, absent))
            throw Error(Fault::usage, "{} is a kernel, not an input; each filter needs its own -f",
                        quote(word));
    }
}

void refuse_a_missing_apply(const std::vector<std::string>& arguments) {
    const std::string& word = arguments.front();
    std::error_code absent;
    const bool is_other_name = word == "convert" || word == "mogrify";
    if (!is_other_name && !has_image_extension(word) && !fs::exists(word, absent) && word != "-f")
        return;
    std::string line = "clfilter apply";
    const auto given = std::span(arguments).subspan(is_other_name ? 1 : 0);
    const bool names_output = std::ranges::any_of(given, [](const std::string& each) {
        return each.starts_with("-o") || each.starts_with("--output") || each == "--in-place";
    });
    const bool ends_in_output =
        !names_output && given.size() > 1 && has_image_extension(given.back());
    for (const std::string& each : given)
        line += (ends_in_output && &each == &given.back() ? " -o " : " ") + shell_word(each);
    throw Error(Fault::usage, "there is no command {}", quote(word))
        .with_hint("did you mean: {}{}", printable(line),
                   names_output || ends_in_output ? "" : " -o OUTPUT");
}

void refuse_imagemagick_options(const std::vector<std::string>& arguments, const Options& options) {
    for (std::size_t i = 0; takes_filters(options) && i < arguments.size() && arguments[i] != "--";
         ++i) {
        const std::string& word = arguments[i];
        const bool takes_next = std::ranges::any_of(options, [&](const Option& option) {
            return !option.value.empty() && std::ranges::count(split(option.names, ','), word) > 0;
        });
        const std::string next = i + 1 < arguments.size() ? arguments[i + 1] : "";
        if (takes_next)
            ++i;
        else if (const auto found = from_imagemagick(word, next))
            throw Error(Fault::usage, "there is no option {}", quote(found->typed))
                .with_hint("here that is {}", printable(found->ours));
    }
}

void refuse_long_names_with_one_dash(const std::vector<std::string>& arguments,
                                     const Options& options) {
    constexpr std::size_t shortest = 4;
    bool is_value = false;
    for (const std::string& word : arguments) {
        if (std::exchange(is_value, false))
            continue;
        if (word == "--")
            return;
        const std::string doubled = "-" + word.substr(0, word.find('='));
        for (const Option& option : options) {
            for (const std::string_view name : split(option.names, ',')) {
                is_value |= word == name && !option.value.empty();
                if (doubled.size() > shortest && name.starts_with(doubled))
                    throw Error(Fault::usage, "there is no option {}", quote(word))
                        .with_hint("did you mean {}?", quote(name));
            }
        }
    }
}

void refuse_parts_of_a_chain(const std::vector<std::string>& inputs, bool quiet) {
    if (inputs.size() < 2)
        return;
    for (const std::string& word : inputs) {
        // Whatever exists may have come from a wildcard.
        if (std::error_code absent; has_image_extension(word) || fs::exists(word, absent))
            continue;
        if (find_filter(word.substr(0, word.find(':'))) || kernel_path(word))
            throw Error(Fault::usage, "there is no input {}; each filter needs its own -f",
                        quote(word));
        if (parse_real(word) || word.find('=') != std::string::npos)
            throw Error(Fault::usage,
                        "there is no input {}; a filter's values follow colons, as in -f "
                        "gaussian:3{}",
                        quote(word), quiet ? ", and -q is --quiet, not --quality" : "");
    }
}

} // namespace clfilter
