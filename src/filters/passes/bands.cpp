#include "filters/passes/bands.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "filters/passes/mix.hpp"

namespace clfilter {

Plane add_band(Graph& graph, const Plane& in, int number, std::string_view filter) {
    const PixelFormat format = in.format;
    const int further = in.bands ? in.bands->count : 0;
    if (number > format.channels + further)
        throw Error(Fault::file, "{}: there is no band {}, as the picture has {} at this point",
                    filter, number, format.channels + further)
            .with_hint("use:@input goes back to all bands of the input");
    const int alpha = format.colours() + 1 + (in.bands ? in.bands->before_alpha : 0);
    const bool is_alpha = format.has_alpha() && number == alpha;
    if (number > format.colours() && !is_alpha) {
        Plane band =
            in.bands->add(graph, number - (number > alpha ? format.channels : format.colours()));
        band.band = number;
        return band;
    }
    Plane band = format.channels == 1
                     ? in
                     : add_channels(graph, in, {is_alpha ? format.colours() : number - 1});
    band.missing = is_alpha ? std::nullopt : in.missing;
    band.bands = nullptr;
    band.band = in.bands ? number : in.band;
    return is_alpha ? band.as_shades() : band;
}

std::shared_ptr<const FurtherBands> bands_through(const Plane& in, const Plan& plan) {
    if (in.bands->count == 0) // Most pictures have none, and a plan is costly to copy.
        return in.bands;
    FurtherBands bands = *in.bands;
    bands.add = [before = in.bands, plan](Graph& graph, int band) {
        return plan(graph, before->add(graph, band));
    };
    return std::make_shared<const FurtherBands>(std::move(bands));
}

} // namespace clfilter
