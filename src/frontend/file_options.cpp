#include "frontend/file_options.hpp"

#include "base/numbers.hpp"
#include "base/os/machine.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace clfilter {
namespace {

/// Past any machine, and exact in a double.
constexpr double largest_amount = 9e15;

Shard shard_value(const std::string& text) {
    const auto parts = split(text, '/');
    const std::int64_t number = parse_integer(parts.front()).value_or(0);
    const std::int64_t count = parse_integer(parts.back()).value_or(0);
    expect_value(parts.size() == 2 && number >= 1 && number <= count && count <= INT_MAX,
                 "K/N with K from 1 to N, such as 1/4", text);
    return {static_cast<int>(number), static_cast<int>(count)};
}

/// "c=2", "z=5-20" or "t=1,3"
AxisChoice choice_of_axis(const std::string& text) {
    const std::string lower = lower_case(text);
    const auto sides = split(lower, '=');
    const std::string_view letter = trim(sides.front());
    bool is_sound = sides.size() == 2 && is_among(letter, {"t", "z", "c", "n"});
    AxisChoice choice{is_sound ? letter[0] : '\0'};
    for (const std::string_view range : split(sides.back(), ',')) {
        const auto ends = split(range, '-');
        const std::int64_t first = parse_integer(trim(ends.front())).value_or(0);
        const std::int64_t last = parse_integer(trim(ends.back())).value_or(0);
        is_sound &= ends.size() <= 2 && first >= 1 && first <= last && last <= INT_MAX;
        choice.ranges.push_back({static_cast<int>(first), static_cast<int>(last)});
    }
    expect_value(is_sound, "one of t, z, c and n with places from 1, as in c=2, z=5-20 or t=1,3",
                 text);
    return choice;
}

Option nodata_option(NoData& target) {
    return {"--nodata",
            "N",
            "The value of missing samples, or none (default: the file's own)",
            [&target](const std::string& text) {
                const std::string word = lower_case(text);
                const std::optional<double> value =
                    word == "nan" ? std::optional<double>(NAN) : parse_real(text);
                expect_value(value || word == "none", "a number, nan or none", text);
                target = {value ? NoData::Source::given : NoData::Source::none, value.value_or(0)};
            },
            false,
            {"none", "nan"}};
}

} // namespace

std::size_t bytes_value(const std::string& text) {
    const std::string lower = lower_case(text);
    const std::size_t unit_start = lower.find_last_of("0123456789") + 1;
    std::string_view unit = trim(std::string_view(lower).substr(unit_start));
    const std::size_t power = unit.empty() ? 0 : std::string_view("kmgt").find(unit[0]) + 1;
    unit.remove_prefix(power > 0 ? 1 : 0);
    const double bytes =
        parse_real(lower.substr(0, unit_start)).value_or(0) * std::pow(1024.0, power);
    const bool is_unit = unit.empty() || unit == "b" || (power > 0 && unit == "ib");
    expect_value(is_unit && bytes >= 1 && bytes <= largest_amount, "a size such as 512M or 2G",
                 text);
    return static_cast<std::size_t>(bytes);
}

Options read_options(ReadOptions& target) {
    return {
        integer_option("--page", "Read only this page or frame, from 1", 1, INT_MAX, target.page),
        flag_option("--lenient", "Keep what can be read of a truncated or damaged file",
                    target.lenient),
        {"--max-memory", "SIZE",
         "The most for all images in flight, such as 512M or 2G (default: half of RAM)",
         [&target](const std::string& text) { target.limits.memory = bytes_value(text); }},
        {"--max-pixels", "N", "Refuse a larger image (default 4e9)",
         [&target](const std::string& text) {
             const double pixels = parse_real(text).value_or(0);
             expect_value(pixels >= 1 && pixels <= largest_amount && pixels == std::floor(pixels),
                          "a count such as 50000000 or 5e7", text);
             target.limits.pixels = static_cast<std::uint64_t>(pixels);
         }}};
}

std::string axes_value(const std::string& text) {
    std::string letters = lower_case(text);
    const auto is_once = [&](char letter) { return std::ranges::count(letters, letter) == 1; };
    expect_value(letters.find_first_not_of("tzcyxns") == std::string::npos &&
                     std::ranges::all_of(letters + "yx", is_once),
                 "y, x and any of t, z, c, n and s, each once, as in zyx or ncyx", text);
    return letters;
}

Options meaning_options(ReadOptions& target) {
    const auto select = [&target](const std::string& text) {
        const AxisChoice choice = choice_of_axis(text);
        const auto same = std::ranges::find(target.choices, choice.letter, &AxisChoice::letter);
        if (same == target.choices.end())
            target.choices.push_back(choice);
        else
            same->ranges.insert(same->ranges.end(), choice.ranges.begin(), choice.ranges.end());
    };
    return {nodata_option(target.nodata),
            flag_option("--labels", "The samples are class numbers, which are only moved",
                        target.codes.are_labels),
            {"--axes", "ORDER", "What an array's axes are, as in zyx, cyx or yxs",
             [&target](const std::string& text) { target.axes = axes_value(text); }},
            {"--select", "AXIS=N",
             "Take part of a stack, from 1: c=2, z=5-20 or t=1,3; it may be repeated", select,
             true},
            flag_option("--no-turn", "Leave EXIF's orientation unapplied, and its tag as it is",
                        target.keeps_orientation)};
}

void check_read_options(const ReadOptions& options) {
    if (options.page > 0 && !options.choices.empty())
        throw Error(Fault::usage, "choose either --page or --select");
}

Options selection_options(Selection& target) {
    return {flag_option("-r,--recursive", "Enter the folders inside a folder", target.recursive),
            text_option("--files-from", "FILE",
                        "Take more inputs from a list, one a line; - is stdin", target.list),
            flag_option("-0,--null", "The list's names end in NUL, as from find -print0",
                        target.nul_ended),
            list_option("--include", "GLOB", "Take only files that match; it may be repeated",
                        target.include),
            {"--shard", "K/N", "Do only part K of N, from 1, split by a hash of the relative path",
             [&target](const std::string& text) { target.shard = shard_value(text); }}};
}

Option codec_option(std::optional<Site>& target) {
    static constexpr std::array choices{"auto", site_names[0], site_names[1]};
    static constexpr std::array<std::optional<Site>, 3> sites{std::nullopt, Site::host,
                                                              Site::device};
    return {"--codec", choice_list(choices),
            "Where JPEG, PNG and TIFF are coded; it changes no pixel",
            [&target](const std::string& text) { target = sites.at(choice_value(text, choices)); }};
}

int default_jobs() {
    // A core would stand idle whenever its worker waits for the device or the disk.
    return usable_cores() + 2;
}

Option jobs_option(int& target) {
    return integer_option("-j,--jobs",
                          "Files to work on at once (default: at least the cores plus 2)", 1, 1024,
                          target);
}

void select_paths(Selection& selection, const std::vector<std::string>& operands) {
    selection.paths = operands;
    if (operands.empty() && selection.list.empty())
        throw Error(Fault::usage, "an input image or folder is needed; see --help");
    if (selection.nul_ended && selection.list.empty())
        throw Error(Fault::usage, "-0 describes a list, so it needs --files-from");
}

} // namespace clfilter
