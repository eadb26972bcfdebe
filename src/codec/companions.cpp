#include "codec/companions.hpp"

#include "base/os/descriptor.hpp"
#include "base/os/filesystem.hpp"
#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"

namespace clfilter {
namespace {

/// "tfw" for "tif" and "tiff"
std::string world_extension(const std::string& extension) {
    return extension.empty() ? "wld" : std::string{extension.front(), extension.back(), 'w'};
}

std::string in_capitals(std::string text) {
    for (char& c : text)
        c = c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c;
    return text;
}

std::string shown_name(const std::string& path) {
    return quote(fs::path(path).filename().native());
}

void take_world_file(Companions& found, const std::string& path) {
    std::string cause = "does not have six numbers";
    try {
        if (const auto on_map = WorldFile::parse(read_file(path, WorldFile::longest, Fault::file)))
            found.world = {*on_map, path};
    } catch (const Error&) {
        cause = "cannot be read, or has over 4 KiB";
    }
    if (!found.world)
        found.losses.push_back(
            {.what = fmt::format("its place on the map, since {} {}", shown_name(path), cause)});
}

/// Whether a change of `world` would be wrong for another picture, or leave another world file
/// stale.
bool is_shared(const std::string& picture, const std::string& world) {
    const std::string own = extension_of(picture);
    std::vector<std::string> others{own + "w", "wld"};
    if (const FileFormat* format = writable_format(own); format && extension_of(world) != own + "w")
        std::ranges::copy_if(
            format->extensions, std::back_inserter(others), [&](const std::string& other) {
                return other != own && world_extension(other) == world_extension(own);
            });
    return extension_of(world) == "wld" ||
           std::ranges::any_of(others, [&](const std::string& other) {
               std::error_code absent;
               return other != extension_of(world) &&
                      fs::exists(fs::path(picture).replace_extension(other), absent);
           });
}

} // namespace

std::shared_ptr<const std::set<std::string>> CompanionFinder::names_in(const std::string& path) {
    constexpr int most_asked = 8;
    const std::lock_guard lock(mutex_);
    Folder& folder = folders_[path];
    if (++folder.asked != most_asked)
        return folder.names;
    std::set<std::string> names;
    std::error_code failure;
    for (fs::directory_iterator entry(path.empty() ? "." : path, failure), end;
         !failure && entry != end; entry.increment(failure))
        if (const std::string name = entry->path().filename(); !has_image_extension(name))
            names.insert(lower_case(name));
    if (!failure)
        folder.names = std::make_shared<const std::set<std::string>>(std::move(names));
    return folder.names;
}

bool CompanionFinder::has(const std::string& path) {
    const std::size_t start = name_start(path);
    const auto names = names_in(path.substr(0, start));
    std::error_code absent;
    return (!names || names->contains(lower_case(path.substr(start)))) && fs::exists(path, absent);
}

std::shared_ptr<const Companions> CompanionFinder::of(const std::string& path) {
    if (path == standard_stream)
        return nullptr;
    const std::size_t folder_size = name_start(path);
    const auto names = names_in(path.substr(0, folder_size));
    const std::string extension = extension_of(path);
    const std::string stem = fs::path(path).replace_extension();
    const auto beside = [&](const std::string& start, std::initializer_list<std::string> endings) {
        for (const std::string& ending : endings) {
            if (names && !names->contains(lower_case(start.substr(folder_size)) + "." + ending))
                continue;
            for (const std::string& spelling : {ending, in_capitals(ending)}) {
                std::string name = fmt::format("{}.{}", start, spelling);
                if (std::error_code absent; fs::is_regular_file(name, absent))
                    return name;
            }
        }
        return std::string();
    };
    Companions found;
    const auto lose = [&](const std::string& name, const char* what) {
        if (!name.empty())
            found.losses.push_back({.what = fmt::format("{} in {}", what, shown_name(name))});
    };
    const std::string world = beside(stem, {world_extension(extension), extension + "w", "wld"});
    if (!world.empty())
        take_world_file(found, world);
    if (found.world && in_place_)
        found.world->is_shared = is_shared(path, world);
    if (!world.empty() && !in_place_)
        lose(beside(stem, {"prj"}), "the map's projection");
    lose(beside(path, {"aux.xml"}), "GDAL's notes");
    lose(beside(path, {"msk"}), "the mask");
    if (in_place_)
        lose(beside(path, {"ovr"}), "the use of the overviews");
    // In place, it is the file behind a link that changes.
    if (const std::string target = in_place_ ? AtomicFile::target_of(path) : path;
        target != path && !found.world && found.losses.empty())
        return of(target);
    return found.world || !found.losses.empty() ? std::make_shared<Companions>(std::move(found))
                                                : nullptr;
}

void write_world_file(std::optional<AtomicFile>& world, const AtomicFile& output, const Page& page,
                      const FileFormat& format, const WriteOptions& options, Reporter& reporter) {
    const std::optional<WorldFile>& source = page.metadata.world;
    const bool has_no_place = format.is_for_numbers || output.is_stream() || page.metadata.joining;
    const std::string own =
        fs::path(output.path()).replace_extension(world_extension(extension_of(output.path())));
    if (!source || (!options.in_place && (options.strip || options.strips_location))) {
        if (!options.in_place && !output.is_stream() && options.finder && options.finder->has(own))
            reporter.warning(fmt::format("{}: {} lies beside it, and was not made for it",
                                         printable(output.path()), shown_name(own)));
        return;
    }
    const std::string text = source->text_for(page.metadata.placement);
    const bool is_unchanged = text == source->text_for({});
    if (options.in_place && is_unchanged)
        return;
    const bool is_shared = options.in_place && source->is_shared;
    if (is_shared || has_no_place)
        reporter.loss(
            {.what = "its place on the map, which " + shown_name(source->path) + " gives"});
    if (has_no_place)
        return;
    const std::string path = options.in_place && !is_shared ? source->path : own;
    if (std::error_code absent; !options.in_place && fs::equivalent(path, source->path, absent)) {
        if (is_unchanged)
            return;
        output.fail("its world file would replace the input's, " + shown_name(path),
                    "write to another name");
    }
    world.emplace(path).write(text);
}

} // namespace clfilter
