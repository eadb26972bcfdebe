#include "codec/npy/array.hpp"

#include "base/os/atomic_file.hpp"
#include "base/sizes.hpp"
#include "codec/npy/header.hpp"
#include "codec/npy/npy.hpp"
#include "image/numbers.hpp"

#include <cstring>

namespace clfilter {
namespace {

Bytes in_c_order(const NumberArray& fortran) {
    const std::size_t size = size_of(fortran.type);
    Bytes bytes(fortran.bytes.size());
    for (std::size_t to = 0; to < bytes.size() / size; ++to) {
        std::size_t from = 0;
        std::size_t rest = to;
        for (auto side = fortran.shape.rbegin(); side != fortran.shape.rend(); rest /= *side++)
            from = from * *side + rest % *side;
        std::memcpy(&bytes[to * size], &fortran.bytes[from * size], size);
    }
    return bytes;
}

} // namespace

NumberArray load_array(const std::string& path, std::size_t most_bytes) {
    InputFile file(path);
    if (!is_npy(file.head()))
        file.fail("it is named .npy, but is no array of NumPy's");
    const NpyHeader header = read_npy_header(file);
    std::size_t size = size_of(header.number);
    for (const std::uint64_t side : header.shape) {
        if (side == 0)
            file.fail(fmt::format("an array of shape {} is empty", header.shape_text()));
        if (side > most_bytes / size)
            file.fail(
                fmt::format("its numbers are past the limit of {} MiB", most_bytes / mebibyte));
        size *= side;
    }
    if (size > file.size() - header.size)
        file.fail_truncated();
    NumberArray array{header.number, header.shape, Bytes(size)};
    Cursor(file, header.size).read(array.bytes.data(), size);
    if (header.is_big_endian)
        swap_byte_order(array.bytes, size_of(array.type));
    if (header.is_fortran)
        array.bytes = in_c_order(array);
    return array;
}

void save_array(const std::string& path, const NumberArray& array) {
    AtomicFile file(path);
    file.write(NpyHeader{.number = array.type, .shape = array.shape}.bytes());
    file.write(array.bytes.data(), array.bytes.size());
    file.commit();
}

} // namespace clfilter
