// A Netpbm file.

#include "fuzz/image_file.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    if (input.starts_with('P'))
        decode(input);
}

} // namespace clfilter::fuzz
