#include "image/lettering.hpp"

namespace clfilter {

std::string lettering_problem() {
    return "this build, made without Pango, cannot draw text";
}

bool has_font(const std::string& /*font*/) {
    return false;
}

Letters draw_letters(const std::string& /*text*/, const Lettering& /*style*/) {
    expect_lettering();
    return {};
}

} // namespace clfilter
