#include "source/usage.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "source/directive.hpp"

#include <algorithm>
#include <bit>
#include <span>

namespace clfilter {
namespace {

bool knows_groups(const std::string& token) {
    return is_among(token, {"barrier", "local", "__local", "get_group_id", "get_num_groups",
                            "get_enqueued_local_size"}) ||
           token.starts_with("get_local_") || contains(token, "work_group_") ||
           contains(token, "sub_group");
}

std::optional<bool> names_row(const std::string& variable) {
    const std::string name = lower_case(variable);
    if (contains(name, "row") || is_among(name, {"y", "iy", "gy", "py", "idy"}))
        return true;
    if (contains(name, "col") || is_among(name, {"x", "ix", "gx", "px", "idx"}))
        return false;
    return std::nullopt;
}

/// A tile's side is the largest number in its declaration, less any halo that was added by hand.
std::vector<int> tile_of(const Outline& outline, std::span<const std::string> declaration) {
    std::vector<int> sides;
    for (auto at = declaration.begin();
         at != declaration.end() && !is_among(*at, {";", ",", "(", ")", "="}); ++at) {
        if (*at != "[")
            continue;
        const auto close = std::find(at, declaration.end(), "]");
        unsigned largest = 0;
        for (const std::string& token : outline.expand({at, close}))
            if (const auto value = parse_integer(token).value_or(0); value >= 4 && value <= 65536)
                largest = std::max(largest, static_cast<unsigned>(value));
        if (largest > 0)
            sides.insert(sides.begin(), static_cast<int>(std::bit_floor(largest)));
        if (close == declaration.end())
            break;
        at = close;
    }
    return sides;
}

/// The values of macros with names such as BLOCK_SIZE and TILE_H, with a width before a height.
std::vector<int> tile_by_macros(const Outline& outline, const std::set<std::string>& names) {
    std::array<int, 2> sides{};
    for (const std::string& name : names) {
        const std::string lower = lower_case(name);
        const auto begins = [&](std::string_view start) { return lower.starts_with(start); };
        const Tokens body =
            std::ranges::any_of(split("block tile local group wg workgroup work_group", ' '),
                                begins)
                ? outline.expand({name})
                : Tokens{};
        const auto value = body.size() == 1 ? parse_integer(body[0]).value_or(0) : 0;
        if (value >= 2 && value <= 1024)
            sides.at(lower.ends_with("_y") || lower.ends_with("_h") || lower.ends_with("height")
                         ? 1
                         : 0) = static_cast<int>(value);
    }
    return {sides.begin(), std::find(sides.begin(), sides.end(), 0)};
}

/// What follows the subscripts and components that `tokens` begin with.
std::span<const std::string> after_element(std::span<const std::string> tokens) {
    while (!tokens.empty() && is_among(tokens[0], {"[", "."})) {
        std::size_t at = tokens[0] == "." ? 2 : 1;
        for (int depth = tokens[0] == "[" ? 1 : 0; at < tokens.size() && depth > 0; ++at)
            depth += tokens[at] == "[" ? 1 : tokens[at] == "]" ? -1 : 0;
        tokens = tokens.subspan(std::min(at, tokens.size()));
    }
    return tokens;
}

bool assigns(std::span<const std::string> tokens) {
    return tokens.size() > 1 && tokens[0] == "=" && tokens[1] != "=";
}

/// Whether `tokens` begin with any operator that changes what stands before it.
bool changes(std::span<const std::string> tokens) {
    return assigns(tokens) ||
           (tokens.size() > 1 &&
            is_among(tokens[0], {"+", "-", "*", "/", "%", "&", "|", "^", "<<", ">>"}) &&
            (tokens[1] == "=" || (tokens[1] == tokens[0] && is_among(tokens[0], {"+", "-"}))));
}

/// Notes what is done with the name at `at`, if it is a pointer.
void note_access(Usage& usage, const Tokens& tokens, std::size_t at) {
    const auto before = [&](std::size_t steps) { return steps <= at ? tokens[at - steps] : ""; };
    const auto rest = std::span(tokens).subspan(at + 1);
    const bool is_subscripted = !rest.empty() && rest[0] == "[";
    if (is_subscripted && assigns(after_element(rest)))
        usage.assigned.insert(tokens[at]);
    std::size_t opening = 1;
    while (is_among(before(opening), {"&", "("}))
        ++opening;
    if (before(opening).starts_with("atomic_") || before(opening).starts_with("atom_"))
        usage.counted.insert(tokens[at]);
    const bool is_declared =
        is_among(before(1), {"restrict", "__restrict"}) ||
        (before(1) == "*" && !before(2).empty() && is_word_char(before(2)[0]) && !rest.empty() &&
         is_among(rest[0], {",", ")"}));
    const bool is_stepped = is_among(before(1), {"+", "-"}) && before(2) == before(1);
    if (is_subscripted ? changes(after_element(rest)) || before(1) == "&" || is_stepped
                       : !is_declared)
        usage.exposed.insert(tokens[at]);
}

/// Whether the first value that a variable of one of these names gets is the third of a pixel.
bool takes_third(const Tokens& tokens, std::initializer_list<std::string_view> names) {
    for (auto at = tokens.begin(); at != tokens.end(); ++at) {
        if (!is_among(lower_case(*at), names) || !assigns({at + 1, tokens.end()}))
            continue;
        const auto end = std::find_if(at, tokens.end(), [](const std::string& token) {
            return is_among(token, {";", ","});
        });
        const std::string value = lower_case(join({at, end}, " ")) + " ";
        const auto has = [&](std::string_view part) { return contains(value, part); };
        if (!has("[") && !has(">>") && !has("&") && !has(" . "))
            continue;
        const bool takes_others = has("+ 1 ] ") || has(". y ") || has(". s1 ") || has(">> 8 ");
        return !takes_others && (has(">> 16 ") || has("0x00ff0000") || has("0xff0000 ") ||
                                 has("+ 2 ] ") || has(". z ") || has(". s2 "));
    }
    return false;
}

} // namespace

Usage scan_usage(const Outline& outline, const std::string& kernel) {
    const Tokens tokens = outline.reachable_from(kernel);
    const auto token_at = [&](std::size_t at) { return at < tokens.size() ? tokens[at] : ""; };
    const auto dimension_at = [&](std::size_t call) {
        const Tokens index = outline.expand({token_at(call + 2)});
        return index == Tokens{"0"} ? 0 : index == Tokens{"2"} ? 2 : 1;
    };
    Usage usage{.names = {tokens.begin(), tokens.end()}};
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string& token = tokens[at];
        if (is_among(token, {"get_global_id", "get_group_id", "get_local_id"})) {
            const int dimension = dimension_at(at);
            usage.dimensions = std::max(usage.dimensions, dimension + 1);
            usage.items_along.at(dimension) |= token != "get_group_id";
            if (token == "get_group_id" && token_at(at + 4) == "*")
                usage.group_steps.at(dimension) = join(outline.expand({token_at(at + 5)}), "");
            else if (const std::size_t star = token_at(at - 1) == ")" ? at - 4 : at - 1;
                     token == "get_group_id" && token_at(star) == "*")
                usage.group_steps.at(dimension) = join(outline.expand({token_at(star - 1)}), "");
            const std::size_t equals = token_at(at - 1) == ")" ? at - 4 : at - 1; // Past a cast.
            if (token == "get_global_id" && dimension == 0 && token_at(equals) == "=")
                usage.rows_first = names_row(token_at(equals - 1));
        }
        if (is_among(token, {"get_local_id", "get_group_id", "get_local_size"}))
            usage.groups_along.at(dimension_at(at)) = true;
        note_access(usage, tokens, at);
        // A macro may stand for any element.
        if (token == ")" && assigns(std::span(tokens).subspan(at + 1)))
            usage.exposed.insert(usage.names.begin(), usage.names.end());
        if (token == "*")
            usage.factors.insert({token_at(at - 1), token_at(at + 1)});
        if (is_among(token, {"local", "__local"}) && usage.tile.empty())
            usage.tile = tile_of(outline, std::span(tokens).subspan(at));
        const std::string operand = token_at(token_at(at + 1) == "=" ? at + 2 : at + 1);
        usage.packs_pixels |=
            (is_among(token, {"<<", ">>"}) && is_among(operand, {"8", "16", "8u", "16u"})) ||
            token == "as_uchar4" || lower_case(token).starts_with("0xff000000") ||
            lower_case(token).starts_with("0x00ffffff");
        usage.needs_groups |= knows_groups(token);
    }
    // A right shift by itself is fixed-point arithmetic.
    usage.packs_pixels =
        usage.packs_pixels &&
        (usage.mentions("<<") || usage.mentions("&") || usage.mentions("^") ||
         usage.mentions("|") || usage.mentions("uchar") || usage.mentions("as_uchar4"));
    const bool red_is_third = takes_third(tokens, {"r", "red"});
    const bool blue_is_third = takes_third(tokens, {"b", "blue"});
    usage.blue_first = red_is_third && !blue_is_third;
    const std::string text = lower_case(join(tokens, " "));
    usage.names_colours = red_is_third != blue_is_third || contains(text, "( r , g , b ,") ||
                          contains(text, "( red , green , blue ,");
    if (usage.tile.empty())
        usage.tile = tile_by_macros(outline, usage.names);
    // A name that ends early is the start of one that a macro pastes together.
    usage.may_split = !usage.needs_groups && !usage.mentions("get_") &&
                      !usage.mentions("get_global_") && !usage.mentions("get_global_size") &&
                      !usage.mentions("get_global_offset") &&
                      !usage.mentions("get_global_linear_id");
    return usage;
}

} // namespace clfilter
