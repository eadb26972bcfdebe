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

/// Replaces the axes of the old page by the new one's. False if the shape does not end in them.
bool replace_page(Shape& shape, const TiffTags& tags, const PageChange& change) {
    const bool interleaved = tags.samples > 1 && !tags.planar;
    char unit_axis = 0;
    while (shape.sides.size() > 2 && shape.sides.back() == 1 &&
           (change.before.width > 1 || interleaved))
        unit_axis = shape.take(1);
    char samples = interleaved ? shape.take(tags.samples) : 'S';
    const char across = shape.take(change.before.width);
    const char down = shape.take(change.before.height);
    if (tags.planar)
        samples = shape.take(tags.samples);
    if (!samples || !across || !down || product(shape.sides) > tags.pages)
        return false;
    if (tags.extracted)
        shape = {};
    shape.add(change.after.height, down);
    shape.add(change.after.width, across);
    if (change.samples > 1)
        shape.add(change.samples, samples);
    else if (unit_axis)
        shape.add(1, unit_axis);
    return true;
}

std::string shape_text(const std::vector<Member>& members, const Shape& shape, bool has_axes) {
    std::vector<std::string> parts;
    for (const auto& [name, value] : members) {
        if (name == "\"shape\"")
            parts.push_back(fmt::format("{}: [{}]", name, fmt::join(shape.sides, ", ")));
        else if (name == "\"axes\"" && has_axes)
            parts.push_back(fmt::format("{}: \"{}\"", name, shape.axes));
        else if (name != "\"truncated\"")
            parts.push_back(fmt::format("{}: {}", name, value));
    }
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
    Shape shape{sides_of(members), std::string(inside(members, "\"axes\""))};
    const bool has_axes = shape.axes.size() == shape.sides.size();
    shape.axes.resize(shape.sides.size(), 'Q');
    if (!replace_page(shape, tags, change)) {
        // Any shape is still true of the same samples in the same order.
        if (!change.moved() && !tags.extracted && !tags.planar && tags.samples == change.samples &&
            shape_samples(text) ==
                static_cast<double>(change.after.pixels()) * tags.samples * tags.pages)
            return std::string(text);
        if (shape_has_notes(text))
            change.lose("tifffile's description");
        return "";
    }
    return shape_text(members, shape, has_axes);
}

std::vector<int> shape_axes(std::string_view text, const TiffTags& tags) {
    std::vector<int> sides;
    double pages = 1;
    for (const std::int64_t side : sides_of(members_of(text))) {
        if (pages >= tags.pages || side > tags.pages)
            break;
        pages *= sides.emplace_back(static_cast<int>(side));
    }
    return sides;
}

std::string joined_shape(std::string_view text, int files) {
    const std::vector<Member> members = members_of(text);
    Shape shape{sides_of(members), "Q" + std::string(inside(members, "\"axes\""))};
    shape.sides.insert(shape.sides.begin(), files);
    return shape_text(members, shape, shape.axes.size() == shape.sides.size());
}

} // namespace clfilter
