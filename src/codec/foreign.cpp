#include "codec/foreign.hpp"

#include "base/text.hpp"
#include "codec/heif/heif.hpp"

#include <algorithm>
#include <array>

namespace clfilter {
namespace {

using namespace std::string_view_literals;

struct Signature {
    std::size_t offset;
    std::string_view bytes;
    std::string_view name;
};

constexpr auto signatures = std::to_array<Signature>({
    {0, "II*\0\x10\0\0\0CR"sv, "Canon CR2 camera RAW"},
    {6, "HEAPCCDR", "Canon CRW camera RAW"},
    {0, "FUJIFILMCCD-RAW", "Fujifilm RAF camera RAW"},
    {0, "IIRO", "Olympus ORF camera RAW"},
    {0, "IIRS", "Olympus ORF camera RAW"},
    {0, "MMOR", "Olympus ORF camera RAW"},
    {0, "IIU\0"sv, "Panasonic RW2 camera RAW"},
    {0, "FOVb", "Sigma X3F camera RAW"},
    {0, "\x76\x2F\x31\x01", "OpenEXR (floating-point)"},
    {0, "#?RADIANCE", "Radiance HDR (floating-point)"},
    {0, "#?RGBE", "Radiance HDR (floating-point)"},
    {0, "\xFF\x0A", "JPEG XL"},
    {4, "JXL \r\n", "JPEG XL"},
    {4, "jP  \r\n", "JPEG 2000"},
    {0, "\xFF\x4F\xFF\x51", "JPEG 2000"},
    {0, "8BPS", "Photoshop PSD"},
    {0, "%PDF-", "PDF"},
});

constexpr auto foreign_extensions = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"jxl", "JPEG XL"},
    {"jp2 j2k", "JPEG 2000"},
    {"exr", "OpenEXR"},
    {"hdr", "Radiance HDR"},
    {"psd", "Photoshop PSD"},
    {"dng cr2 cr3 crw nef nrw arw raf orf rw2 pef srw x3f raw", "camera RAW"},
});

} // namespace

std::optional<std::string_view> foreign_format(std::string_view head) {
    for (const auto& [offset, bytes, name] : signatures)
        if (head.size() > offset && head.substr(offset).starts_with(bytes))
            return name;
    if (has_brand(head, "crx "))
        return "Canon CR3 camera RAW";
    return std::nullopt;
}

std::optional<std::string> foreign_format_with(std::string_view extension) {
    for (const auto& [extensions, name] : foreign_extensions)
        if (std::ranges::count(split(extensions, ' '), extension) > 0)
            return std::string(name);
    return std::nullopt;
}

void refuse_format(const InputFile& file, std::string_view name) {
    file.fail(fmt::format("{} files are not supported", name),
              "convert it to PNG, JPEG or TIFF first");
}

} // namespace clfilter
