#include "frontend/flag_names.hpp"

namespace clfilter {

const char* flag_name(Control control) {
    switch (control) {
    case Control::allow_loss:
        return "--allow-loss";
    case Control::axes:
        return "--axes";
    case Control::base:
        return "--base";
    case Control::border:
        return "--border";
    case Control::check_command:
        return "'clfilter check'";
    case Control::depth:
        return "--depth";
    case Control::device:
        return "--device";
    case Control::filter:
        return "-f";
    case Control::filters_command:
        return "'clfilter filters'";
    case Control::format:
        return "--format";
    case Control::global_size:
        return "--global";
    case Control::in_place:
        return "--in-place";
    case Control::include:
        return "--include";
    case Control::include_folder:
        return "-I";
    case Control::jobs:
        return "--jobs";
    case Control::join:
        return "--join";
    case Control::labels:
        return "--labels";
    case Control::launch_command:
        return "'clfilter launch'";
    case Control::lenient:
        return "--lenient";
    case Control::max_memory:
        return "--max-memory";
    case Control::max_pixels:
        return "--max-pixels";
    case Control::nodata:
        return "--nodata";
    case Control::nul_ended:
        return "-0";
    case Control::out_axes:
        return "--out-axes";
    case Control::output:
        return "-o";
    case Control::page:
        return "--page";
    case Control::palette:
        return "--palette";
    case Control::sheet:
        return "--sheet";
    case Control::recording_size:
        return "--max-size";
    case Control::select:
        return "--select";
    case Control::skip_existing:
        return "--skip-existing";
    case Control::split:
        return "--split";
    case Control::suffix:
        return "--suffix";
    case Control::timeout:
        return "--timeout";
    case Control::update:
        return "--update";
    }
    return "";
}

} // namespace clfilter
