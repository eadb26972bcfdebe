#include "codec/tiff_tags/descriptions.hpp"
#include "codec/tiff_tags/ome.hpp"

#include <algorithm>
#include <numeric>
#include <set>

// Which plane of which image an OME description puts on each page of its file.

namespace clfilter {
namespace ome {
namespace {

/// A plane's index along each of `axis_names`. The last counts the images.
using Place = std::array<std::int64_t, 4>;
constexpr std::string_view axis_names = "ZCT";
constexpr std::string_view axis_letters = "zctn";
constexpr std::size_t image_axis = 3;

/// Consecutive pages of this file that hold consecutive planes of one image.
struct Run {
    Node pixels;
    std::int64_t image = 0;
    Node data; ///< The TiffData element.
    std::int64_t first_page = 0;
    std::int64_t count = 0;
};

std::vector<Run> own_runs(Node root, int samples) {
    const std::string_view own = root.attribute("UUID").value();
    const bool has_others = spans_files(root);
    std::vector<Run> runs;
    std::int64_t image = 0;
    for (const Node pixels : elements_named(root, "Pixels")) {
        std::int64_t all = 1;
        for (const char axis : axis_names)
            all = std::min<std::int64_t>(all * planes_along(pixels, axis, samples), 1'000'000);
        for (const Node data : elements_named(pixels, "TiffData"))
            if (const std::vector<Node> file = elements_named(data, "UUID");
                !has_others || file.empty() || file[0].text().get() == own)
                runs.push_back(
                    {pixels, image, data, number(data, "IFD"),
                     number(data, "PlaneCount",
                            number(data, "NumPlanes", data.attribute("IFD") ? 1 : all))});
        ++image;
    }
    return runs;
}

Place place_at(const Run& run, std::int64_t page, int samples) {
    Place place{0, 0, 0, run.image};
    std::int64_t carry = page - run.first_page;
    for (const char axis : std::string_view(run.pixels.attribute("DimensionOrder").value())) {
        if (const std::size_t i = axis_names.find(axis); i != axis_names.npos) {
            const std::int64_t size = planes_along(run.pixels, axis, samples);
            carry += number(run.data, std::string("First") + axis);
            place[i] = carry % size;
            carry /= size;
        }
    }
    return place;
}

/// Planes that make an array.
struct Planes {
    std::array<std::vector<std::int64_t>, 4> indices; ///< Along each axis of a Place, in order.
    std::array<std::size_t, 4> order{image_axis, 2, 1, 0}; ///< From the axis that runs slowest.

    [[nodiscard]] Place at(std::size_t page) const {
        Place place{};
        for (auto axis = order.rbegin(); axis != order.rend(); page /= indices[*axis++].size())
            place[*axis] = indices[*axis][page % indices[*axis].size()];
        return place;
    }
    [[nodiscard]] double count() const {
        return std::accumulate(indices.begin(), indices.end(), 1.0, [](double all, auto& along) {
            return all * static_cast<double>(along.size());
        });
    }
    [[nodiscard]] Axes axes() const {
        Axes long_ones;
        for (const std::size_t axis : order)
            if (indices[axis].size() > 1)
                long_ones.push_back({axis_letters[axis], static_cast<int>(indices[axis].size())});
        return long_ones;
    }
};

/// Nothing unless the file's pages are all the planes of an array, in some order of its axes.
std::optional<Planes> own_planes(Node root, const TiffTags& tags) {
    std::vector<std::optional<Place>> places(tags.pages);
    std::array<std::set<std::int64_t>, 4> seen;
    std::set<std::pair<std::int64_t, std::int64_t>> sizes;
    const std::vector<Run> runs = own_runs(root, tags.samples);
    for (const Run& run : runs) {
        sizes.emplace(number(run.pixels, "SizeX"), number(run.pixels, "SizeY"));
        for (std::int64_t page = run.first_page; page < run.first_page + run.count; ++page) {
            if (page >= tags.pages || places[page])
                return std::nullopt;
            const Place place = places[page].emplace(place_at(run, page, tags.samples));
            for (std::size_t axis = 0; axis < seen.size(); ++axis)
                seen[axis].insert(place[axis]);
        }
    }
    Planes planes;
    for (std::size_t axis = 0; axis < seen.size(); ++axis)
        planes.indices[axis].assign(seen[axis].begin(), seen[axis].end());
    if (sizes.size() != 1 || planes.count() != tags.pages)
        return std::nullopt;
    // An axis of one plane fits anywhere, so the order that is stated is tried first.
    const std::string_view stated = runs[0].pixels.attribute("DimensionOrder").value();
    std::sort(planes.order.begin() + 1, planes.order.end(), [&](std::size_t a, std::size_t b) {
        return stated.find(axis_names[a]) > stated.find(axis_names[b]);
    });
    for (int tries = 0; tries < 6; ++tries) {
        std::size_t page = 0;
        while (page < places.size() && places[page] == planes.at(page))
            ++page;
        if (page == places.size())
            return planes;
        std::next_permutation(planes.order.begin() + 1, planes.order.end());
    }
    return std::nullopt;
}

/// The distance between planes holds only if those that are left lie evenly.
void fit_spacing(Node pixels, const char* name, const std::vector<std::int64_t>& indices) {
    const Stack::Part part{.taken = {indices.begin(), indices.end()}};
    if (const std::optional<int> step = part.step(); pixels.attribute(name) && step != 1)
        set(pixels, name, step ? number_text(pixels.attribute(name).as_double() * *step) : "");
}

/// Makes an image have just `planes`, from `first_page` on. `data` is to tell of them.
void keep_in_image(Node pixels, Node data, const Planes& planes, std::int64_t first_page,
                   int samples) {
    const auto new_index = [&](std::size_t axis, std::int64_t old) {
        const auto found = std::ranges::lower_bound(planes.indices[axis], old);
        return found != planes.indices[axis].end() && *found == old
                   ? found - planes.indices[axis].begin()
                   : -1;
    };
    std::string order = "XY";
    std::int64_t count = 1;
    for (auto axis = planes.order.rbegin(); *axis != image_axis; ++axis) {
        const std::string name(1, axis_names[*axis]);
        const std::int64_t size = std::ssize(planes.indices[*axis]);
        order += name;
        count *= size;
        set(pixels, "Size" + name, std::to_string(size * (name == "C" ? samples : 1)));
        set(data, "First" + name, "");
    }
    set(pixels, "DimensionOrder", order);
    fit_spacing(pixels, "PhysicalSizeZ", planes.indices[0]);
    fit_spacing(pixels, "TimeIncrement", planes.indices[2]);
    for (const Node other : elements_named(pixels, "TiffData"))
        if (other != data)
            detach(other);
    set(data, "NumPlanes", "");
    set(data, "IFD", std::to_string(first_page));
    set(data, "PlaneCount", std::to_string(count));

    std::int64_t index = 0;
    for (const Node channel : elements_named(pixels, "Channel"))
        if (new_index(1, index++) < 0)
            detach(channel);
    for (const Node record : elements_named(pixels, "Plane")) {
        for (std::size_t axis = 0; axis < axis_names.size(); ++axis) {
            const std::string name = std::string("The") + axis_names[axis];
            const std::int64_t now = new_index(axis, number(record, name));
            if (now < 0) {
                detach(record);
                break;
            }
            set(record, name, std::to_string(now));
        }
    }
}

void keep_planes(Node root, const Planes& planes, int samples) {
    const std::vector<std::int64_t>& images = planes.indices[image_axis];
    const auto each = static_cast<std::int64_t>(planes.count()) / std::ssize(images);
    std::set<Node> kept;
    for (const Run& run : own_runs(root, samples)) {
        const auto found = std::ranges::find(images, run.image);
        Node image = run.pixels;
        while (image.parent() != root)
            image = image.parent();
        // The first run of an image takes the others out of the document.
        if (found != images.end() && kept.insert(image).second)
            keep_in_image(run.pixels, run.data, planes, (found - images.begin()) * each, samples);
    }
    bool had_others = false;
    for (const Node image : elements_named(root, "Image"))
        if (!kept.contains(image) && image.parent() == root)
            had_others |= detach(image);
    if (had_others)
        detach_all(root, {"Project", "Dataset", "Folder", "Plate", "Screen"});
}

} // namespace

bool spans_files(Node root) {
    std::set<std::string_view> files;
    if (root.attribute("UUID"))
        files.insert(root.attribute("UUID").value());
    for (const Node file : elements_named(root, "UUID"))
        files.insert(file.text().get());
    return files.size() > 1 || !elements_named(root, "BinaryOnly").empty();
}

bool has_stray_planes(Node root, const TiffTags& tags) {
    return std::ranges::any_of(own_runs(root, tags.samples), [&](const Run& run) {
        return run.first_page + run.count > tags.pages;
    });
}

bool keep_one_plane(Node root, const TiffTags& tags) {
    for (const Run& run : own_runs(root, tags.samples)) {
        if (tags.page < run.first_page || tags.page >= run.first_page + run.count)
            continue;
        const auto [z, c, t, image] = place_at(run, tags.page, tags.samples);
        keep_planes(root, {{{{z}, {c}, {t}, {image}}}}, tags.samples);
        return true;
    }
    return false;
}

bool keep_own_planes(Node root, const TiffTags& tags, const Stack* part) {
    std::optional<Planes> planes = own_planes(root, tags);
    if (!planes || (part && (part->file_axes() != planes->axes() || part->is_renamed())))
        return false;
    for (const Stack::Part& along : part ? part->parts : std::vector<Stack::Part>()) {
        std::vector<std::int64_t>& indices = planes->indices[axis_letters.find(along.whole.letter)];
        for (int place = 0; place < along.size(); ++place)
            indices[place] = indices[along.file_place(place)];
        indices.resize(along.size());
        if (along.is_merged) // No plane's time or position is that of the result.
            detach_all(root, {"Plane"});
    }
    keep_planes(root, *planes, tags.samples);
    return true;
}

} // namespace ome

Axes ome_axes(std::string_view text, const TiffTags& tags) {
    pugi::xml_document document;
    const auto planes = parse_xml(document, text)
                            ? ome::own_planes(document.document_element(), tags)
                            : std::nullopt;
    return planes ? planes->axes() : Axes();
}

std::string axes_elsewhere(const TiffTags& tags) {
    pugi::xml_document document;
    if (tags.descriptions.empty() || description_kind(tags.descriptions[0]) != Description::ome ||
        !parse_xml(document, tags.descriptions[0]) ||
        !ome::spans_files(document.document_element()))
        return "";
    const ome::Node root = document.document_element();
    const std::optional<ome::Planes> planes = ome::own_planes(root, tags);
    if (!planes)
        return "";
    const ome::Node pixels = ome::own_runs(root, tags.samples).front().pixels;
    std::string letters;
    for (std::size_t axis = 0; axis < ome::axis_names.size(); ++axis)
        if (ome::planes_along(pixels, ome::axis_names[axis], tags.samples) >
            std::ssize(planes->indices[axis]))
            letters += ome::axis_letters[axis];
    return letters;
}

std::string joined_ome(std::string_view text, int samples, int pages, int files) {
    pugi::xml_document document;
    if (!parse_xml(document, text) || elements_named(document, "Pixels").size() != 1)
        return "";
    const ome::Node root = document.document_element();
    std::optional<ome::Planes> planes = ome::own_planes(root, {.pages = pages, .samples = samples});
    if (!planes || static_cast<std::int64_t>(pages) * files > 1'000'000)
        return "";
    std::vector<std::int64_t>& times = planes->indices[2];
    if (times.size() > 1 && planes->axes()[0].letter != 't')
        return "";
    std::stable_partition(planes->order.begin() + 1, planes->order.end(),
                          [](std::size_t axis) { return axis == 2; });
    times.resize(times.size() * files);
    std::iota(times.begin(), times.end(), 0);
    ome::keep_planes(root, *planes, samples);
    return xml_text(document);
}

} // namespace clfilter
