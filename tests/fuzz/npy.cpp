// NumPy's array file.

#include "codec/npy/array.hpp"
#include "fuzz/image_file.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    if (!input.starts_with("\x93NUMPY"))
        return;
    if (input.size() % 3 != 0) {
        decode_all(input);
        return;
    }
    const NumberArray array = load_array(MemoryFile(input).path(), mebibyte);
    require(array.bytes.size() < input.size(), "an array is smaller than its file");
}

} // namespace clfilter::fuzz
