#include "user_kernel/infer/binding_options.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "image/pixel_format.hpp"
#include "user_kernel/infer/links.hpp"

#include <algorithm>
#include <limits>
#include <map>

namespace clfilter {
namespace {

constexpr int widest_border = 10000;
constexpr int most_repeats = 1'000'000;
constexpr std::array sampler_words{"clamp-to-edge", "clamp",      "repeat",  "mirror", "none",
                                   "unnormalized",  "normalized", "nearest", "linear"};

int choose(std::string_view text, const std::vector<std::string>& choices) {
    const auto found = std::find(choices.begin(), choices.end(), lower_case(trim(text)));
    if (found == choices.end())
        throw Error(Fault::usage, "must be {}, not {}", one_of(choices), quote(text));
    return static_cast<int>(found - choices.begin());
}

Layout layout_from(const std::string& text) {
    return static_cast<Layout>(choose(text, {layout_names.begin(), layout_names.end()}));
}

int whole_from(const std::string& text, int least, int most) {
    const auto value = parse_integer(text);
    if (!value || *value < least || *value > most)
        throw Error(Fault::usage, "must be a whole number from {} to {}, not {}", least, most,
                    quote(text));
    return static_cast<int>(*value);
}

Pad pad_from(const std::string& text) {
    const std::size_t comma = text.find(',');
    const auto side = [](std::string_view part) {
        return whole_from(std::string(trim(part)), 0, widest_border);
    };
    return {side(text.substr(0, comma)), side(text.substr(comma == text.npos ? 0 : comma + 1))};
}

std::string sizes_from(const std::string& text, const std::vector<std::string>& names) {
    if (std::count(names.begin(), names.end(), lower_case(text)) > 0)
        return lower_case(text);
    if (!is_number_list(text) || split(text, ',').size() > 3)
        throw Error(Fault::usage, "must be {}{}up to three sizes such as w-4,h-4, not {}",
                    join(names, ", "), names.empty() ? "" : " or ", quote(text));
    return text;
}

ImageSize size_from(const std::string& text) {
    const auto size = parse_size(text);
    if (!size || std::max(size->first, size->second) > longest_side)
        throw Error(Fault::usage, "must be WIDTHxHEIGHT, not {}", quote(text));
    return {size->first, size->second};
}

std::array<std::string, 2> out_size_from(const std::string& text) {
    if (const auto size = parse_size(text))
        return {std::to_string(size->first), std::to_string(size->second)};
    const auto sides = split(text, ',');
    if (sides.size() != 2 || !is_number_list(text))
        throw Error(Fault::usage, "must be a width and a height such as w/2,h/2, not {}",
                    quote(text));
    return {std::string(trim(sides[0])), std::string(trim(sides[1]))};
}

std::vector<std::size_t> multiple_from(const std::string& text) {
    constexpr std::size_t largest = 1024;
    std::vector<std::size_t> sides = parse_sizes(text, 1);
    if (sides.size() > 2 || std::ranges::max(sides) > largest)
        throw Error(Fault::usage, "must be X or X,Y, each up to {}, not {}", largest, quote(text));
    sides.resize(2, 1);
    return sides;
}

} // namespace

SamplerMode sampler_from(const std::string& text) {
    SamplerMode mode;
    for (const std::string_view item : split(text, ',')) {
        const int choice = choose(item, {sampler_words.begin(), sampler_words.end()});
        if (choice < 5)
            mode.address = static_cast<SamplerMode::Address>(choice);
        else
            (choice < 7 ? mode.normalized : mode.linear) = choice % 2 == 0;
    }
    using enum SamplerMode::Address;
    if (!mode.normalized && (mode.address == repeat || mode.address == mirror))
        throw Error(Fault::usage,
                    "needs 'normalized' too, as OpenCL repeats only such coordinates");
    return mode;
}

std::string sampler_text(const SamplerMode& mode) {
    return fmt::format("{},{},{}", sampler_words.at(static_cast<int>(mode.address)),
                       sampler_words.at(mode.normalized ? 6 : 5),
                       sampler_words.at(mode.linear ? 8 : 7));
}

std::vector<std::size_t> parse_sizes(std::string_view text, int least) {
    std::vector<std::size_t> sizes;
    for (const std::string_view item : split(text, text.find('x') == text.npos ? ',' : 'x')) {
        const auto value = parse_integer(trim(item)).value_or(-1);
        if (value < least || value > std::numeric_limits<int>::max() || sizes.size() == 3)
            throw Error(Fault::usage,
                        "must be X, X,Y or X,Y,Z, each a whole number from {}, not {}", least,
                        quote(text));
        sizes.push_back(value);
    }
    return sizes;
}

BindingOptions BindingOptions::parse(const Words& words) {
    BindingOptions o;
    using Text = const std::string&;
    const auto read_elsewhere = [](Text) {};
    const std::map<std::string, std::function<void(Text)>> readers{
        {"@kernel", read_elsewhere},
        {"@input", read_elsewhere},
        {"@output", read_elsewhere},
        {"@encoding", read_elsewhere},
        {"@prelude", read_elsewhere},
        {"@layout",
         [&](Text text) {
             std::vector<std::string> names(layout_names.begin(), layout_names.end());
             names.emplace_back("each");
             const int choice = choose(text, names);
             o.each = choice == std::ssize(layout_names);
             o.layout = o.each ? Layout::gray : static_cast<Layout>(choice);
         }},
        {"@out", [&](Text text) { o.out = layout_from(text); }},
        {"@packed",
         [&](Text text) {
             o.packed = choose(text, {"yes", "no"}) == 0;
         }},
        {"@range",
         [&](Text text) {
             o.range = sizes_from(text, {"pixels", "swapped", "interior", "linear", "bytes"});
         }},
        {"@offset", [&](Text text) { o.offset = sizes_from(text, {}); }},
        {"@local",
         [&](Text text) {
             o.driver_groups = text == "driver";
             if (!o.driver_groups)
                 o.local = parse_sizes(text, 1);
         }},
        {"@round",
         [&](Text text) {
             o.rounding = static_cast<Rounding>(choose(text, {"range", "image"}));
         }},
        {"@pad", [&](Text text) { o.pad = pad_from(text); }},
        {"@scale",
         [&](Text text) {
             o.scale = std::array{1, 255, 65535}.at(choose(text, {"1", "255", "65535"}));
         }},
        {"@sampler", [&](Text text) { o.sampler = sampler_from(text); }},
        {"@alpha",
         [&](Text text) {
             o.alpha = static_cast<AlphaSource>(choose(text, {"keep", "kernel", "filtered"}));
         }},
        {"@start",
         [&](Text text) {
             o.starts_as_input = choose(text, {"input", "zeros"}) == 0;
         }},
        {"@texel",
         [&](Text text) {
             o.float_texels = choose(text, {"8", "float"}) == 1;
         }},
        {"@multiple", [&](Text text) { o.multiple = multiple_from(text); }},
        {"@further", [&](Text text) { o.further = layout_from(text); }},
        {"@out-size", [&](Text text) { o.out_size = out_size_from(text); }},
        {"@repeat", [&](Text text) { o.repeat = whole_from(text, 1, most_repeats); }},
        {"@halo", [&](Text text) { o.halo = whole_from(text, 0, widest_border); }},
        {"@size", [&](Text text) { o.size = size_from(text); }},
    };
    for (const Word& word : words) {
        if (!word.is_option()) {
            link_of(word);
            continue;
        }
        const auto reader = readers.find(word.name);
        if (reader == readers.end()) {
            std::vector<std::string> names;
            names.reserve(readers.size());
            for (const auto& [name, read] : readers)
                names.push_back(name);
            const std::string nearest = suggestion(word.name, names);
            throw Error(Fault::usage, "there is no option {}{}", quote(word.name),
                        nearest.empty() ? "; there are " + join(names, ", ") : nearest);
        }
        try {
            reader->second(word.value);
        } catch (const Error& error) {
            throw Error(Fault::usage, "{} {}", word.name, error.what());
        }
    }
    return o;
}

} // namespace clfilter
