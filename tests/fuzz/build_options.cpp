// What a traced program gives to clBuildProgram.

#include "source/build_options.hpp"

#include "fuzz/fuzz.hpp"

#include <algorithm>

namespace clfilter::fuzz {

void run(std::string_view input) {
    const auto [source, others] = parse_build_options(input);
    require(std::ranges::all_of(source.build_options, is_harmless_flag),
            "a suite takes each flag that is kept");
    require(source.defines.size() + source.include_folders.size() + source.build_options.size() +
                    others.size() <=
                split_words(input).words.size() + 1,
            "no word counts twice");
}

} // namespace clfilter::fuzz
