#include "base/random.hpp"
#include "base/text.hpp"
#include "filters/recipe.hpp"
#include "support/check.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "support/pixels.hpp"

namespace clfilter::test {
namespace {

using namespace std::string_literals;

std::string with_mask(const std::string& text) {
    const TempFolder folder;
    return samples_of(run_references({"convolve:file=" + folder.write("m.txt", text)},
                                     image_of(2, {1, Sample::u8}, {10, 20, 30, 40})));
}

std::string with_cube(const std::string& text,
                      const Image& image = image_of(1, {3, Sample::u8}, {51, 102, 255})) {
    const TempFolder folder;
    return samples_of(run_references({"lut:" + folder.write("a:b=c.cube", text)}, image));
}

TEST_CASE("a mask reads the same however it was saved") {
    for (const std::string& text :
         {"-1 0.5\n0 3\n"s, "-1,0.5\r\n0,3"s, "\xEF\xBB\xBF-1;0.5;\r\n;;\r\n0;3;\r\n"s,
          "# edge\n\n -1\t.5 \r+0\t3e0 # last\n\n"s, "-1, 0.5,\n0, 3\n"s,
          "\"-1\",\"0.5\"\n\"0\",\"3\"\n"s, "\u22121\u00A00.5 0 3"s,
          "\xFF\xFE-\0001\0 \0.\0005\0\n\0000\0 \0003\0"s})
        CHECK(with_mask(text) == "25 60 / 85 120");
}

TEST_CASE("a doubtful mask is refused at its line") {
    const auto refusal = [](const std::string& text) {
        return error_from(Fault::usage, [&] { with_mask(text); });
    };
    CHECK_HAS(refusal("0,5;1\n1;0,5\n"), "m.txt:1: a comma here may be a decimal comma");
    CHECK_HAS(refusal("1 2\n3\n"), "m.txt:2: this row has 1 number");
    CHECK_HAS(refusal("1,,2\n"), "missing");
    CHECK_HAS(refusal("1 x\n"), "'x' is not a number");
    CHECK_HAS(refusal("1,2\n#REF!,3\n"), "m.txt:2: '#REF!' is not a number");
    CHECK_HAS(refusal("\n"), "no numbers");
}

TEST_CASE("a mask that may have decimal commas is refused") {
    for (const char* text :
         {"0,25\n0,50\n0,25\n", "0,5\n0,5", "-1,5\r\n4,0\r\n-1,5", "\"1,5\"\n\"2,5\"", "1,5;\n2,5;",
          "0,25\n1\n0,25", "0,25, 0,5, 0,25", "1,05\n2,5", "2,5E-01\n7,5E-01",
          "0,1,0,2,0,1\n0,2,0,4,0,2\n0,1,0,2,0,1"})
        CHECK_HAS(error_from(Fault::usage, [&] { with_mask(text); }), "may have a decimal comma");
    CHECK(with_mask("0, 0\n0, 2\n0, 0") == "20 40 / 60 80");
    CHECK(with_mask("0,0\n0,2.0\n0,0") == "20 40 / 60 80");
    CHECK(with_mask("1,0\n0,1") == "20 30 / 40 50");
}

TEST_CASE("a mask whose empty cells may be zeros is refused") {
    const auto refusal = [](const std::string& text) {
        return error_from(Fault::usage, [&] { with_mask(text); });
    };
    for (const char* empty : {",,", ";;", "\t\t", "\"\",\"\",\"\"", ""})
        CHECK_HAS(refusal("1,2,1\n"s + empty + "\n-1,-2,-1\n"), "m.txt:2: this row is empty");
    CHECK_HAS(refusal(",,\n-1,0,1\n,,\n"), "m.txt:1: this row is empty");
    CHECK_HAS(refusal("1\n2\n\n-2\n-1\n"), "m.txt:3: this row is empty");
    CHECK_HAS(refusal("\n2\n1\n"), "m.txt:1: this row is empty");
    CHECK_HAS(refusal("1\n,1\n,,1\n"), "m.txt:2: a cell is empty");
    CHECK_HAS(refusal("1;2;\n2;4;\n1;2;\n"), "m.txt:1: a cell is empty");
    CHECK_HAS(refusal("1\t\t-1\n2\t\t-2\n1\t\t-1\n"), "m.txt:1: a cell is empty");
    for (const char* text : {"0,0,0\n0,2,0\n0,0,0\n,,\n,,\n", "0 0 0\n\n0 2 0\n\n0 0 0\n\n",
                             "0\n\n2\n\n0\n", "0 0 0\n# centre\n0 2 0\n"})
        CHECK(with_mask(text) == "20 40 / 60 80");
}

TEST_CASE("a colour that a blank has turned into a comment is refused") {
    for (const auto& [line, meant] : {std::pair{"flatten #3366aa", "flatten:#3366aa"},
                                      {"Flatten:\t#FFF # white", "Flatten:#FFF"},
                                      {"pad:4:color= #3366aa", "pad:4:color=#3366aa"},
                                      {"rotate:10 #3366aa", "rotate:10:#3366aa"}}) {
        const std::string text = "gray\n"s + line;
        const std::string error = error_from(Fault::usage, [&] { parse_recipe("r", text); });
        CHECK_HAS(error, "r:2: ");
        CHECK_HAS(error, "write "s + meant + ",");
    }
    for (const char* line : {"flatten # 3366aa", "flatten #added later", "flatten:white #ffffff",
                             "gray #3366aa", "keep #abc", "my.cl #123"})
        CHECK(parse_recipe("r", line).at(0).text == split(line, ' ')[0]);
}

TEST_CASE("a recipe gives its filters and their lines whatever stands between them") {
    Random random(1);
    for (int round = 0; round < 200; ++round) {
        const std::string end = random.pick(std::array{"\n", "\r\n", "\r"});
        std::string text = round % 2 == 0 ? "version 1" + end : "#" + end;
        std::string expected;
        for (int line = 2; line < 9; ++line) {
            const std::string filter =
                line % 3 == round % 3
                    ? ""
                    : random.pick(std::array{"gray", "flatten:#369", "add:a b.png"});
            text.append(random.pick(std::array{"", "  ", "\t", "\f"}))
                .append(filter)
                .append(random.pick(std::array{"", " ", " # é:1", "\v#"}))
                .append(end);
            expected += filter.empty() ? "" : fmt::format("a/r:{} {};", line, filter);
        }
        std::string found;
        for (const FilterText& filter : parse_recipe("a/r", text)) {
            found += fmt::format("{} {};", filter.place, filter.text);
            CHECK(filter.folder == "a");
        }
        CHECK(found == expected);
    }
}

TEST_CASE("a 1D cube is three curves") {
    CHECK(with_cube("TITLE \"é #1\"\r\nLUT_1D_SIZE 3\r\n\r\n0 1 0\r\n1 1 0\r\n1 0 0.2\r\n") ==
          "102 255 51");
    CHECK(with_cube("LUT_1D_SIZE 2\nLUT_1D_INPUT_RANGE 0 0.5\n0 0 0\n1 1 1\n",
                    image_of(1, {1, Sample::u8}, {51})) == "102");
}

TEST_CASE("in a 3D cube red varies fastest") {
    CHECK(with_cube("# red and blue swap\nLUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 "
                    "1\n1 1 0\n1 1 1\n") == "255 102 51");
}

TEST_CASE("a broken cube is refused with its cause") {
    const auto refusal = [](const std::string& text) {
        return error_from(Fault::usage, [&] { with_cube(text); });
    };
    CHECK_HAS(refusal("LUT_3D_SIZE 2\n0 0 0\n"), "needs 8 colours, but it has 1");
    CHECK_HAS(refusal("LUT_3D_SIZE 100000\n"), "from 2 to 256");
    CHECK_HAS(refusal("LUT_1D_SIZE 2\n0 0\n"), ":2: a colour needs 3 numbers");
    CHECK_HAS(refusal("0 0 0\n"), "LUT_3D_SIZE");
}

} // namespace
} // namespace clfilter::test
