#include "filters/gravity.hpp"

namespace clfilter {

Parameter gravity_parameter(std::string help) {
    Parameter parameter = Parameter::choice("gravity",
                                            {"center", "north", "south", "west", "east",
                                             "northwest", "northeast", "southwest", "southeast"},
                                            std::move(help));
    parameter.synonyms = {{"top", "north"},
                          {"bottom", "south"},
                          {"left", "west"},
                          {"right", "east"},
                          {"top-left", "northwest"},
                          {"top-right", "northeast"},
                          {"bottom-left", "southwest"},
                          {"bottom-right", "southeast"}};
    return parameter;
}

Box box_within(const Extent& inner, const Extent& outer, Gravity gravity, int margin) {
    constexpr std::array across{0, 0, 0, -1, 1, -1, 1, -1, 1};
    constexpr std::array down{0, -1, 1, 0, 0, -1, -1, 1, 1};
    const auto start = [margin](int side, int room) {
        return side < 0 ? margin : side > 0 ? room - margin : room / 2;
    };
    return {start(across.at(static_cast<int>(gravity)), outer.width - inner.width),
            start(down.at(static_cast<int>(gravity)), outer.height - inner.height), inner.width,
            inner.height};
}

} // namespace clfilter
