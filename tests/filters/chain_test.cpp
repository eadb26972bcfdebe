#include "filters/chain.hpp"

#include "support/check.hpp"
#include "verify/test_image.hpp"

namespace clfilter::test {
namespace {

std::string refusal(const std::string& text) {
    return error_from(Fault::usage, [&] { parse_step(text); });
}

enum class Way { up, down };

struct Settings {
    int count;
    Way way;
    std::optional<double> gain;
    bool on;
    std::vector<double> colour;
    std::string text;
};

/// The settings that a filter with these `parameters` gets from `text`.
Settings read(const std::vector<Setting<Settings>>& parameters, const std::string& text) {
    Settings got{};
    const Definition<Settings> definition{.parameters = parameters,
                                          .prepare = [&](Settings& settings) { got = settings; }};
    parse_step(std::make_shared<Filter>(Filter{.definition = definition}), text);
    return got;
}

TEST_CASE("a bare value sets the first parameter and the rest have defaults") {
    const std::vector<Setting<Settings>> parameters{
        {&Settings::count, Parameter::integer("count", 0, 9, "2", "")},
        {&Settings::way, Parameter::choice("way", {"up", "down"}, "")},
        {&Settings::gain, Parameter::real("gain", 0, 9, "", "")}};
    const Settings bare = read(parameters, "4");
    CHECK(bare.count == 4);
    CHECK(bare.way == Way::up);
    CHECK_FALSE(bare.gain);
    const Settings named = read(parameters, "gain=0.5:way=DOWN");
    CHECK(named.count == 2);
    CHECK(named.way == Way::down);
    CHECK(named.gain == 0.5);
}

TEST_CASE("a choice of yes and no sets a bool, whichever is the default") {
    const auto on = [](const std::vector<std::string>& choices, const char* text) {
        return read({{&Settings::on, Parameter::choice("on", choices, "")}}, text).on;
    };
    CHECK(on({"yes", "no"}, ""));
    CHECK_FALSE(on({"yes", "no"}, "on=no"));
    CHECK_FALSE(on({"no", "yes"}, ""));
    CHECK(on({"no", "yes"}, "on=YES"));
    CHECK_THROWS_AS(on({"up", "down"}, ""), std::logic_error);
}

TEST_CASE("a setting whose type does not suit its parameter is a bug") {
    CHECK_THROWS_AS(Setting(&Settings::count, Parameter::real("count", 0, 9, "2", "")),
                    std::logic_error);
    CHECK_THROWS_AS(Setting(&Settings::count, Parameter::integer("count", 0, 9, "", "")),
                    std::logic_error);
}

TEST_CASE("a wrong filter is refused with the way to mend it") {
    CHECK_HAS(refusal("laplacain"), "did you mean 'laplacian'?");
    CHECK_HAS(refusal("laplacian:neigbours=4"), "did you mean 'neighbours'?");
    CHECK_HAS(refusal("blur:2"), "did you mean 'gaussian'?");
    CHECK_HAS(refusal("rotate:400"), "a number from -360 to 360, not '400'");
    CHECK_HAS(refusal("laplacian:6"), "laplacian: neighbours must be 8 or 4, not '6'");
    CHECK_HAS(refusal("laplacian:4:neighbours=8"), "given twice");
    CHECK_HAS(refusal("gaussian=3"), "values follow colons");
    CHECK_HAS(refusal("negate"), "did you mean 'invert'?");
    CHECK_HAS(refusal("resize:0.5"), "did you mean scale=0.5?");
    CHECK_HAS(refusal("resize:300x200"), "did you mean fit=300x200?");
    CHECK_HAS(refusal("thumbnail:256"), "did you mean 256x256?");
    CHECK_HAS(refusal("pad:10:yellow"), "color=");
    CHECK_HAS(refusal("copy:1"), "no parameters");
}

TEST_CASE("a suggestion is a near one or none") {
    for (const char* text : {"dye", "fog", "wave", "paint", "glow", "solarize"})
        CHECK_HAS(refusal(text), "lists them");
    CHECK_HAS(refusal("gary"), "did you mean 'gray'?");
    CHECK_HAS(refusal("gauss"), "did you mean 'gaussian'?");
}

TEST_CASE("a bare word finds its parameter and both spellings work") {
    const Image image = make_test_image({9, 7, {4, Sample::u8}}, Content::noise, 1);
    for (const auto& forms : {std::pair{"laplacian:abs", "laplacian:output=abs"},
                              {"laplacian:opencv:4", "laplacian:neighbors=4:sign=opencv"},
                              {"adaptive-threshold:sauvola", "adaptive-threshold:method=sauvola"},
                              {"resize:50%", "resize:scale=0.5"},
                              {"rotate:30:expand", "rotate:30:expand=yes"},
                              {"grey", "gray"},
                              {"colourmap", "colormap"},
                              {"flatten:colour=grey", "flatten:color=gray"}})
        CHECK_MESSAGE(parse_step(forms.first).reference(image, {}) ==
                          parse_step(forms.second).reference(image, {}),
                      forms.first);
}

TEST_CASE("a wrong number is refused with its range") {
    CHECK_HAS(refusal("gaussian:1,5"), "as in 1.5");
    CHECK_HAS(refusal("gaussian:301"), "from 0.01 to 300");
    CHECK_HAS(refusal("median:1.5"), "a whole number from 0 to 50");
    CHECK_HAS(refusal("threshold:ostu"), "did you mean 'otsu'?");
    for (const char* text :
         {"gaussian:nan", "gaussian:sigma=", "resize", "resize:10:scale=2", "resize:fit=10",
          "levels:9:9", "nlmeans:patch=4", "convolve", "convolve:1,2,3", "convolve:1,2,3:rows=2",
          "convolve:1:scale=0", "color-matrix:1,2", "flatten:mauve", "lut", "lut:absent.cube",
          "expr", "expr:v); x = (1"})
        CHECK_FALSE(refusal(text).empty());
}

TEST_CASE("colours are read in each of their forms") {
    for (const char* text : {"#FF8800", "ff8800", "#f80", "255,136,0"})
        CHECK(read({{&Settings::colour, {"color", Parameter::Type::colour}}}, text).colour ==
              std::vector{255.0, 136.0, 0.0});
}

TEST_CASE("a lone text parameter is all that follows the first colon") {
    CHECK(read({{&Settings::text, {"text"}}}, "x == 1 ? v : 0").text == "x == 1 ? v : 0");
}

TEST_CASE("a name that ends in .cl is a kernel") {
    CHECK(kernel_path("a b/c:d.cl") == "a b/c:d.cl");
    CHECK(kernel_path("copy.CL:gain=2") == "copy.CL");
    CHECK_FALSE(kernel_path("laplacian:output=a.cl"));
    CHECK_FALSE(kernel_path("a.clx"));
}

} // namespace
} // namespace clfilter::test
