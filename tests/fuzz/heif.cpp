// Our own walks over the boxes of a HEIC or AVIF file. libheif is left out.

#include "codec/heif/heif.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    std::string bytes(input);
    mend_turns(bytes);
    require(bytes.size() >= input.size(), "nothing is cut off");
    coding_of_item(bytes, 1);
    const MemoryFile memory(input);
    InputFile file(memory.path());
    require(survey_boxes(file).end <= input.size(), "the boxes lie inside the file");
}

} // namespace clfilter::fuzz
