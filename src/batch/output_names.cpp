#include "batch/output_names.hpp"

#include "base/os/filesystem.hpp"
#include "base/os/paths.hpp"
#include "codec/formats.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr std::size_t least_digits = 4;

/// The length of the name before its extension.
std::size_t stem_size(std::string_view name) {
    const std::string extension = extension_of(name);
    return name.size() - (extension.empty() ? 0 : extension.size() + 1);
}

/// Programs know an OME-TIFF by both parts of its ending.
bool is_ome_tiff(std::string_view name) {
    const std::string extension = extension_of(name);
    return (extension == "tif" || extension == "tiff") &&
           extension_of(name.substr(0, stem_size(name))) == "ome";
}

/// Longer numbers begin with a letter for their length, so that they sort after the shorter ones.
std::string page_label(int page) {
    const std::string digits = fmt::format("{:0{}}", page, least_digits);
    const std::size_t more = digits.size() - least_digits;
    return more == 0 ? digits : static_cast<char>('a' + more - 1) + digits;
}

} // namespace

std::string saved_name(const std::string& output, const Saving& saving) {
    std::string name =
        saving.format.empty() ? output : output.substr(0, stem_size(output)) + "." + saving.format;
    const std::size_t stem = stem_size(name);
    return name.insert(is_ome_tiff(name) ? stem_size(name.substr(0, stem)) : stem, saving.suffix);
}

std::string page_name(const std::string& output, int page) {
    return saved_name(output, {.suffix = "-" + page_label(page)});
}

std::vector<std::string> as_first_page(const std::string& path) {
    std::vector<std::string> names;
    for (std::size_t dash = name_start(path); (dash = path.find('-', dash)) != std::string::npos;
         ++dash) {
        const bool has_letter = path[dash + 1] >= 'a' && path[dash + 1] <= 'z';
        const std::size_t start = dash + (has_letter ? 2 : 1);
        const std::size_t end = std::min(path.find_first_not_of("0123456789", start), path.size());
        if (end - start == least_digits + (has_letter ? path[dash + 1] - 'a' + 1 : 0))
            names.push_back(path.substr(0, dash + 1) + page_label(1) + path.substr(end));
    }
    return names;
}

std::vector<std::string> names_for(const std::string& output, const std::vector<Saving>& savings) {
    std::vector names{output};
    for (const Saving& saving : savings)
        names.push_back(saved_name(output, saving));
    return names;
}

bool all_exist(const std::vector<std::string>& names) {
    return std::ranges::all_of(names, [](const std::string& name) {
        std::error_code absent;
        return fs::is_regular_file(name, absent) && fs::file_size(name, absent) > 0;
    });
}

} // namespace clfilter
