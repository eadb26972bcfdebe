// A TIFF's description and map tags, as they are made true of a changed page.

#include "codec/tiff_tags/catalog.hpp"
#include "codec/tiff_tags/descriptions.hpp"
#include "codec/tiff_tags/fit.hpp"
#include "codec/tiff_tags/values.hpp"
#include "fuzz/image_file.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    Reporter silent;
    const Extent stored{12, 8, {1, Sample::u16}};
    const std::size_t reals = input.size() / 8;
    for (const bool extracted : {false, true}) {
        Metadata metadata{.stored = stored, .placement = upright_placement(stored, 6)};
        metadata.tiff = {.descriptions = {std::string(input)},
                         .page = extracted ? 3 : 0,
                         .pages = 6,
                         .extracted = extracted,
                         .samples = 1,
                         .verbatim = true};
        metadata.tiff.values[tag::gdal_metadata] = text_value(input);
        for (const int number :
             {tag::tie_points, extracted ? tag::pixel_scale : tag::transformation})
            metadata.tiff.values[number] = {12, reals, std::string(input.substr(0, 8 * reals))};
        if (input.size() % 2 == 0)
            metadata.joining = Joining{.files = 1000};
        metadata.tiff.array = input;
        metadata.array_order = shape_order(metadata.tiff, stored);
        Stack stack;
        for (const Axis axis : described_axes(metadata.tiff, stored))
            stack.parts.push_back({axis});
        if (!stack.parts.empty() && input.size() % 3 == 0)
            stack = stack.merged(input.size() / 3 % stack.parts.size());
        if (!extracted)
            metadata.stack = std::make_shared<const Stack>(stack);
        for (const auto own : {HeldMetadata::Own::tiff_tags, HeldMetadata::Own::nothing}) {
            Page page{{8, 12, {3, Sample::u8}}, metadata};
            fit_tiff_tags(page, {.holds = {.own = own}}, {}, silent);
        }
    }
}

} // namespace clfilter::fuzz
