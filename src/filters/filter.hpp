#pragma once

#include "filters/graph.hpp"
#include "filters/parameter.hpp"
#include "image/image.hpp"

namespace clfilter {

/// All that is known of a filter. Parsing, help, docs and the cases of `verify` come from here.
struct Filter {
    std::string name;
    std::string summary;
    std::vector<Parameter> parameters;

    /// Adds the passes that filter the graph's last plane. It never calls OpenCL.
    std::function<void(Graph&, const Settings&)> plan;
    /// The definition, in plain loops that share no arithmetic with the plan or the kernels.
    std::function<Image(const Image&, const Settings&, const PixelRules&)> reference;
    /// By how many stored values the device may differ from the reference.
    int tolerance = 0;
    /// The settings that `verify` tries, each as it would follow "name:".
    std::vector<std::string> trials{""};
};

} // namespace clfilter
