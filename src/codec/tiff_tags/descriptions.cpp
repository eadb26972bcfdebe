#include "codec/tiff_tags/descriptions.hpp"

#include "base/text.hpp"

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

Axes described_axes(const TiffTags& tags, const Extent& page) {
    if (tags.descriptions.empty())
        return {};
    const std::string& text = tags.descriptions[0];
    const Description kind = description_kind(text);
    Axes axes = kind == Description::imagej  ? imagej_axes(text, tags)
                : kind == Description::ome   ? ome_axes(text, tags)
                : kind == Description::shape ? shape_axes(text, tags, page)
                                             : Axes();
    double pages = 1;
    for (const Axis axis : axes)
        pages *= axis.size;
    return pages == tags.pages ? axes : Axes();
}

} // namespace clfilter
