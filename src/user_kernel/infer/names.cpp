#include "user_kernel/infer/names.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <cctype>
#include <utility>

namespace clfilter {
namespace {

using Parts = std::vector<std::string>;

constexpr std::string_view inputs = "in input src source orig original old padded";
constexpr std::string_view outputs = "out output dst dest destination result res new target tgt";
constexpr std::string_view masks = "filter mask kernel kern k window win conv matrix";
constexpr std::string_view tables =
    "weights weight coeffs coeff coefficients coefs coef taps lut table palette";
constexpr std::string_view tiles = "local tile cache shared";
/// These say nothing of the role: prefixes for types, and words for the picture itself.
constexpr std::string_view fillers =
    "a i u ui f p s d g n nb num no number of total the image img im pic "
    "picture frame tex texture buffer buf data array global";

bool is_in(std::string_view list, std::string_view word) {
    const auto words = split(list, ' ');
    return std::find(words.begin(), words.end(), word) != words.end();
}

/// Also takes apart what is written without a break, such as "nchannels" and "inimage".
void add_part(Parts& parts, const std::string& part) {
    for (const std::string_view end : split("width height channels cols rows stride pitch step "
                                            "size radius pixels image img buffer buf data",
                                            ' ')) {
        if (part.size() > end.size() && part.ends_with(end)) {
            add_part(parts, part.substr(0, part.size() - end.size()));
            parts.emplace_back(end);
            return;
        }
    }
    if (!part.empty())
        parts.push_back(part);
}

Parts split_name(const std::string& name) {
    const auto is = [&](int (*test)(int), std::size_t at) {
        return at < name.size() && test(static_cast<unsigned char>(name[at])) != 0;
    };
    Parts parts;
    std::string part;
    for (std::size_t at = 0; at < name.size(); ++at) {
        const bool breaks = name[at] == '_' || is(std::isdigit, at);
        if (breaks ||
            (is(std::isupper, at) && (is(std::islower, at - 1) || is(std::islower, at + 1))))
            add_part(parts, lower_case(std::exchange(part, "")));
        if (!breaks)
            part += name[at];
    }
    add_part(parts, lower_case(part));
    return parts;
}

/// Removes the parts that are in `list`, and tells whether there were any.
bool take(Parts& parts, std::string_view list) {
    return std::erase_if(parts, [&](const std::string& part) { return is_in(list, part); }) > 0;
}

Role role_of(Parts parts) {
    if (is_in("index frame frame-index frame-number", join(parts, "-")))
        return Role::frame;
    if (parts == Parts{"n"})
        return Role::count;
    if (parts == Parts{"m"})
        return Role::side;
    take(parts, fillers);
    const bool of_tile = take(parts, tiles);
    const bool of_weights = take(parts, tables);
    const bool of_mask = take(parts, masks) || of_weights;
    const std::string rest = join(parts, "-");
    const bool wide = is_in("width w cols columns size-x x-size dim-x nx", rest);
    const bool tall = is_in("height h rows size-y y-size dim-y ny", rest);
    if (is_in("block-size group-size", rest) || (of_tile && rest == "size"))
        return Role::group_width;
    if (of_tile)
        return wide ? Role::tile_width : tall ? Role::tile_height : Role::unknown;
    if (is_in("radius rad r half half-width half-size", rest))
        return Role::mask_radius;
    if (of_mask)
        return wide                                                              ? Role::mask_width
               : tall                                                            ? Role::mask_height
               : is_in("size side dim", rest)                                    ? Role::mask_side
               : is_in("count len length", rest) || (of_weights && rest.empty()) ? Role::mask_count
                                                                                 : Role::unknown;
    if (is_in(
            "channels channel-count channels-count chans nch nc cn components comp bpp pixel-pitch "
            "pixel-stride pixel-step bytes-per-pixel",
            rest))
        return Role::channels;
    if (is_in("stride step pitch bpl row-stride row-step row-pitch line-stride line-size row-bytes "
              "width-step bytes-per-line bytes-per-row",
              rest))
        return Role::stride;
    if (is_in("size count len length pixels pixel-count elements element-count", rest))
        return Role::count;
    if (is_in("dims dim dimensions shape extent resolution", rest))
        return Role::extent;
    return wide ? Role::width : tall ? Role::height : Role::unknown;
}

} // namespace

NameMeaning meaning_of(const std::string& name) {
    Parts parts = split_name(name);
    const bool in = take(parts, inputs);
    const bool out = take(parts, outputs);
    Parts copy = parts;
    return {in != out && parts == Parts{"offset"} ? Role::offset : role_of(parts),
            in == out ? Direction::unknown
            : in      ? Direction::in
                      : Direction::out,
            take(copy, masks) || take(copy, tables)};
}

} // namespace clfilter
