#include "codec/heif/item.hpp"

namespace clfilter::heif {
namespace {

using namespace std::string_view_literals;

struct KnownProperty {
    std::string_view type;
    std::size_t most_bytes = 0;
    std::string_view start;
};

constexpr std::size_t any_size = SIZE_MAX;

constexpr auto known_properties = std::to_array<KnownProperty>({
    // Coding
    {"av1C", any_size},
    {"hvcC", any_size},
    {"lhvC", any_size},
    {"a1lx", 13},
    {"a1op", 1},
    {"lsel", 2},
    {"oinf", 1024},
    {"tols", 6},
    {"rref", 64},
    {"pixi", 64},
    {"auxC", 256},
    // Geometry
    {"ispe", 12},
    {"clap", 32},
    {"irot", 1},
    {"imir", 1},
    {"iscl", 12},
    {"pasp", 8},
    {"rloc", 12},
    // Colour and light
    {"colr", 11, "nclx"},
    {"colr", 10, "nclc"},
    {"colr", any_size, "prof"},
    {"colr", any_size, "rICC"},
    {"clli", 4},
    {"mdcv", 24},
    {"cclv", 37},
    {"amve", 8},
    {"reve", 20},
    {"ndwt", 8},
    // A stereo camera's lens, its offset from the other lens, and the shift of its picture
    {"cmin", 24},
    {"cmex", 32},
    {"uuid", 40, "\x22\xCC\x04\xC7\xD6\xD9\x4E\x07\x9D\x90\x4E\xB6\xEC\xBA\xF3\xA3"sv},
    {"uuid", 48, "\x43\x63\xE9\x14\x5B\x7D\x4A\xAB\x97\xAE\xBE\xA6\x98\x03\xB4\x34"sv},
    {"uuid", 20, "\xDE\x22\x50\x85\x36\xCB\x43\x65\x87\x43\x2F\x87\x05\xE7\xC7\x8A"sv},
    // When it was made and changed
    {"crtt", 12},
    {"mdft", 12},
});

} // namespace

std::optional<std::string_view> Property::defined_part() const {
    for (const KnownProperty& entry : known_properties)
        if (entry.type == type && body.starts_with(entry.start))
            return body.substr(0, entry.most_bytes);
    return std::nullopt;
}

} // namespace clfilter::heif
