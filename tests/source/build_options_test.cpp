#include "source/build_options.hpp"

#include "base/random.hpp"
#include "base/text.hpp"

#include <doctest/doctest.h>

#include <filesystem>

namespace clfilter {

TEST_CASE("a program's build options are sorted by what a suite can say") {
    using List = std::vector<std::string>;
    const auto [source, others] = parse_build_options(
        " -D T=uchar3\t-DN -I \"/my folder\" -I/inc -cl-mad-enable -cl-nv-verbose -O2 -w");
    CHECK(source.defines == List{"T=uchar3", "N"});
    CHECK(source.include_folders == List{"/my folder", "/inc", std::filesystem::current_path()});
    CHECK(source.build_options == List{"-cl-mad-enable", "-w"});
    CHECK(others == List{"-cl-nv-verbose", "-O2"});
}

TEST_CASE("any macro that is quoted comes back as it was") {
    Random random(1);
    for (int round = 0; round < 500; ++round) {
        std::vector<std::string> defines(random.between(0, 4), "M=");
        std::string text;
        for (std::string& define : defines) {
            for (int length = random.between(0, 8); length > 0; --length)
                define += random.pick(std::string_view("aD-I '\"\\()=,"));
            text += (random.between(0, 1) == 0 ? " -D" : " -D ") + shell_word(define);
        }
        CHECK(parse_build_options(text).source.defines == defines);
    }
}

} // namespace clfilter
