#include "image/image.hpp"

#include "base/sizes.hpp"

namespace clfilter {

Image::Image(const Extent& extent)
    : extent_(extent),
      bytes_(checked_product(extent.row_bytes(), static_cast<std::size_t>(extent.height))) {}

void MemorySource::read(Rows rows) {
    copy_rows(left_.slice(0, rows.count), rows);
    left_ = left_.slice(rows.count, left_.count - rows.count);
}

void MemorySink::write(ConstRows rows) {
    copy_rows(rows, left_);
    left_ = left_.slice(rows.count, left_.count - rows.count);
}

} // namespace clfilter
