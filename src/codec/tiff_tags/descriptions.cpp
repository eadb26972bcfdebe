#include "codec/tiff_tags/descriptions.hpp"

#include "base/text.hpp"

#include <functional>
#include <numeric>

namespace clfilter {

Description description_kind(std::string_view text) {
    if (text.starts_with("ImageJ=") || text.starts_with("SCIFIO="))
        return Description::imagej;
    if (text.starts_with('<') && (contains(text, "<OME") || contains(text, ":OME ")))
        return Description::ome;
    if (is_shape(text))
        return Description::shape;
    for (const char* start :
         {"<?xml", "<MetaData>", "Aperio ", "state.", "scanimage.", "[Intensity"})
        if (text.starts_with(start))
            return Description::instrument;
    return Description::plain;
}

std::vector<int> described_axes(const TiffTags& tags) {
    if (tags.extracted || tags.pages == 1 || tags.descriptions.empty())
        return {};
    const std::string& text = tags.descriptions[0];
    const Description kind = description_kind(text);
    std::vector<int> sides = kind == Description::imagej  ? imagej_axes(text)
                             : kind == Description::ome   ? ome_axes(text, tags)
                             : kind == Description::shape ? shape_axes(text, tags)
                                                          : std::vector<int>();
    std::erase(sides, 1);
    return std::accumulate(sides.begin(), sides.end(), 1.0, std::multiplies<double>()) == tags.pages
               ? sides
               : std::vector<int>();
}

} // namespace clfilter
