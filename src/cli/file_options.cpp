#include "cli/file_options.hpp"

#include "base/numbers.hpp"
#include "base/os/machine.hpp"
#include "base/text.hpp"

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

/// "512M", "1.5GiB" or plain bytes. The units are powers of 1024.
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

} // namespace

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
