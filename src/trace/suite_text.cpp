#include "trace/suite_text.hpp"

#include "base/numbers.hpp"
#include "source/directive.hpp"

#include <fmt/format.h>
#include <toml++/toml.h>

#include <sstream>

// The library would sort the keys, and a reader wants arguments in the kernel's order.

namespace clfilter {
namespace {

std::string string_in_toml(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(text),
                                   toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string sizes_line(const char* key, const std::vector<std::size_t>& sizes) {
    return sizes.empty() ? "" : fmt::format("{} = [{}]\n", key, fmt::join(sizes, ", "));
}

std::string list_line(const char* key, std::vector<std::string> items) {
    std::ranges::transform(items, items.begin(), string_in_toml);
    return items.empty() ? "" : fmt::format("{} = [{}]\n", key, join(items, ", "));
}

std::string word_lines(const char* key, const Words& words) {
    std::string text;
    for (const Word& word : words) {
        const bool is_bare =
            std::ranges::all_of(word.name, [](char c) { return is_word_char(c) && c != '$'; });
        const auto number = parse_integer(word.value);
        text += fmt::format("{}.{} = {}\n", key, is_bare ? word.name : string_in_toml(word.name),
                            number && std::to_string(*number) == word.value
                                ? word.value
                                : string_in_toml(word.value));
    }
    return text;
}

} // namespace

std::string suite_text(const std::vector<RecordedCase>& cases) {
    std::string text =
        "# Recorded by clfilter trace. This folder holds the program's sources and its data.\n"
        "version = 1\n";
    for (const RecordedCase& each : cases) {
        const LaunchRequest& launch = each.launch;
        text += fmt::format("\n[[case]]\nname = {}\nkernel = {}\nrecorded-on = {}\n",
                            string_in_toml(each.name), string_in_toml(each.kernel_text()),
                            string_in_toml(each.device)) +
                list_line("define", each.defines) + list_line("include", each.include_folders) +
                list_line("build-options", each.build_options) +
                sizes_line("global", launch.global) + sizes_line("local", launch.local) +
                sizes_line("offset", launch.offset) + word_lines("arguments", launch.values) +
                word_lines("expect", launch.expected) + list_line("varies", launch.varying);
    }
    return text;
}

} // namespace clfilter
