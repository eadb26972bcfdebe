#include "base/numbers.hpp"
#include "base/text.hpp"
#include "codec/tiff_tags/descriptions.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>

namespace clfilter {
namespace {

/// A member of a JSON object, both parts as they are written there.
struct Member {
    std::string name;
    std::string value;
};

/// Empty unless `text` is an object. The old form "shape=(2, 3)" counts as one.
std::vector<Member> members_of(std::string_view text) {
    text = trim(text);
    if (text.starts_with("shape=(") && text.ends_with(')'))
        return {{"\"shape\"", fmt::format("[{}]", text.substr(7, text.size() - 8))}};
    if (!text.starts_with('{') || !text.ends_with('}'))
        return {};
    std::vector<Member> members;
    std::size_t start = 1;
    std::size_t colon = 0;
    int depth = 0;
    bool quoted = false;
    for (std::size_t at = 1; at < text.size(); ++at) {
        const char c = text[at];
        if (quoted) {
            at += c == '\\' ? 1 : 0;
            quoted = c != '"';
        } else if (depth == 0 && (c == ',' || at + 1 == text.size())) {
            if (colon < start)
                return {};
            members.push_back({std::string(trim(text.substr(start, colon - start))),
                               std::string(trim(text.substr(colon + 1, at - colon - 1)))});
            start = at + 1;
        } else {
            quoted = c == '"';
            colon = depth == 0 && c == ':' ? at : colon;
            depth += c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0;
        }
    }
    return start == text.size() ? members : std::vector<Member>();
}

/// What is between the brackets or the quotes of a member's value.
std::string_view inside(const std::vector<Member>& members, std::string_view name) {
    const auto found = std::ranges::find(members, name, &Member::name);
    if (found == members.end() || found->value.size() < 2)
        return {};
    return std::string_view(found->value).substr(1, found->value.size() - 2);
}

std::vector<std::int64_t> sides_of(const std::vector<Member>& members) {
    std::vector<std::int64_t> sides;
    for (const std::string_view word : split(inside(members, "\"shape\""), ',')) {
        const auto side = parse_integer(trim(word));
        if (!side || *side < 0)
            return {};
        sides.push_back(*side);
    }
    return sides;
}

double product(const std::vector<std::int64_t>& sides) {
    return std::accumulate(sides.begin(), sides.end(), 1.0, [](double all, std::int64_t side) {
        return all * static_cast<double>(side);
    });
}

/// The sides of an array, and a letter for each.
struct Shape {
    std::vector<std::int64_t> sides;
    std::string axes;
    bool has_axes = false; ///< Whether the letters are written.

    /// Removes the last axis if it has this side, and gives its letter, or else 0.
    char take(std::int64_t side) {
        if (sides.empty() || sides.back() != side)
            return 0;
        const char axis = axes.back();
        sides.pop_back();
        axes.pop_back();
        return axis;
    }
    void add(std::int64_t side, char axis) {
        sides.push_back(side);
        axes += axis;
    }
};

/// The letters of a page's own axes, or 0 for one that it lacks.
struct PageLetters {
    char down = 0;
    char across = 0;
    char samples = 0;
    char unit = 0; ///< A last axis of 1.
};

Shape shape_of(const std::vector<Member>& members) {
    Shape shape{sides_of(members), std::string(inside(members, "\"axes\""))};
    shape.has_axes = shape.axes.size() == shape.sides.size();
    if (!shape.has_axes)
        shape.axes.assign(shape.sides.size(), 'Q');
    return shape;
}

/// Removes the axes of a page. Nothing if the shape does not end in them.
std::optional<PageLetters> take_page(Shape& shape, const TiffTags& tags, const Extent& page) {
    const bool interleaved = tags.samples > 1 && !tags.planar;
    PageLetters letters;
    while (shape.sides.size() > 2 && shape.sides.back() == 1 && (page.width > 1 || interleaved))
        letters.unit = shape.take(1);
    letters.samples = interleaved ? shape.take(tags.samples) : 'S';
    letters.across = shape.take(page.width);
    letters.down = shape.take(page.height);
    if (tags.planar)
        letters.samples = shape.take(tags.samples);
    if (!letters.samples || !letters.across || !letters.down || product(shape.sides) > tags.pages)
        return std::nullopt;
    return letters;
}

/// Leaves of the axes of the pages what `stack` takes. False if they are not its axes.
bool take_part(Shape& shape, const Stack& stack) {
    if (!std::ranges::equal(shape.sides, stack.file_axes(), {}, {}, &Axis::size))
        return false;
    const Shape whole = std::exchange(shape, {.has_axes = shape.has_axes});
    shape.has_axes |= stack.is_renamed();
    for (std::size_t i = 0; i < whole.sides.size(); ++i)
        if (const Stack::Part& part = stack.parts[i]; !part.is_dropped())
            shape.add(part.size(),
                      part.letter == part.whole.letter ? whole.axes[i] : shape_letter(part.letter));
    return true;
}

/// Replaces the axes of the old page by the new one's. False if the shape does not end in them.
bool replace_page(Shape& shape, const TiffTags& tags, const PageChange& change) {
    const bool had_axes = shape.has_axes;
    std::optional<PageLetters> letters = take_page(shape, tags, change.before);
    if (!letters || (change.part && !take_part(shape, *change.part)))
        return false;
    if (tags.extracted)
        shape = {.has_axes = shape.has_axes};
    if (!had_axes)
        letters = {'Y', 'X', change.after.format.channels > 1 && !tags.bands ? 'S' : 'Q',
                   letters->unit};
    if (change.after.format.has_alpha()) {
        letters->samples = 'S';
        shape.has_axes |= !looks_like_alpha(change.number, change.planar);
    }
    if (change.planar)
        shape.add(change.samples, letters->samples);
    shape.add(change.after.height, letters->down);
    shape.add(change.after.width, letters->across);
    if (change.samples > 1 && !change.planar)
        shape.add(change.samples, letters->samples);
    else if (change.samples == 1 && letters->unit)
        shape.add(1, letters->unit);
    return true;
}

std::string shape_text(const std::vector<Member>& members, const Shape& shape) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : members) {
        if (name == "\"shape\"")
            parts.push_back(fmt::format("{}: [{}]", name, fmt::join(shape.sides, ", ")));
        else if (name != "\"truncated\"" && (name != "\"axes\"" || !shape.has_axes))
            parts.push_back(fmt::format("{}: {}", name, value));
    }
    if (shape.has_axes)
        parts.push_back(fmt::format("\"axes\": \"{}\"", shape.axes));
    return "{" + join(parts, ", ") + "}";
}

} // namespace

bool is_shape(std::string_view text) {
    return !sides_of(members_of(text)).empty();
}

double shape_samples(std::string_view text) {
    return product(sides_of(members_of(text)));
}

bool shape_has_notes(std::string_view text) {
    return std::ranges::any_of(members_of(text), [](const Member& member) {
        return member.name != "\"shape\"" && member.name != "\"axes\"" &&
               member.name != "\"truncated\"";
    });
}

std::string fitted_shape(std::string_view text, const TiffTags& tags, const PageChange& change) {
    const std::vector<Member> members = members_of(text);
    Shape shape = shape_of(members);
    if (!replace_page(shape, tags, change)) {
        // Any shape is still true of the same samples in the same order.
        if (!change.moved() && !tags.extracted && !change.part && !tags.planar &&
            tags.samples == change.samples &&
            shape_samples(text) ==
                static_cast<double>(change.after.pixels()) * tags.samples * tags.pages)
            return std::string(text);
        if (shape_has_notes(text))
            change.lose("tifffile's description");
        return "";
    }
    return shape_text(members, shape);
}

std::string shape_order(const TiffTags& tags, const Extent& page) {
    Shape shape = shape_of(members_of(tags.array));
    const std::optional<PageLetters> letters = take_page(shape, tags, page);
    if (!letters)
        return "";
    return tags.planar ? "syx" : tags.samples == 1 && letters->unit ? "yx1" : "yx";
}

char shape_sample_letter(std::string_view text, bool planar) {
    const Shape shape = shape_of(members_of(text));
    if (!shape.has_axes || shape.axes.size() < 3)
        return 0;
    const char letter = shape.axes[shape.axes.size() - (planar ? 3 : 1)];
    return letter == 'Q' ? '\0' : letter;
}

Axes shape_axes(std::string_view text, const TiffTags& tags, const Extent& page) {
    Shape shape = shape_of(members_of(text));
    if (!take_page(shape, tags, page) || product(shape.sides) != tags.pages)
        return {};
    Axes axes;
    for (const char letter : lower_case(shape.axes)) {
        const bool is_known =
            contains("tzc", {&letter, 1}) && std::ranges::count(axes, letter, &Axis::letter) == 0;
        axes.push_back(
            {is_known ? letter : Axis::unnamed, static_cast<int>(shape.sides[axes.size()])});
    }
    return axes;
}

std::string joined_shape(std::string_view text, int files) {
    const std::vector<Member> members = members_of(text);
    Shape shape = shape_of(members);
    shape.sides.insert(shape.sides.begin(), files);
    shape.axes.insert(0, "Q");
    return shape_text(members, shape);
}

} // namespace clfilter
