// An image file of any format, for the chunks, segments and directories that we walk ourselves.

#include "fuzz/image_file.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    decode(input);
}

} // namespace clfilter::fuzz
