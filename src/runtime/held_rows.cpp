#include "runtime/held_rows.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"

#include <algorithm>

namespace clfilter {

void HeldRows::write(ConstRows rows) {
    for (int y = 0; y < rows.count; ++y)
        if (!spool_.append(text_of(rows[y])))
            output_.fail("no temporary copy of a page can be made: " + system_cause());
}

void HeldRows::pour_into(RowSink& sink) const {
    const std::size_t row_bytes = extent_.row_bytes();
    const auto step =
        static_cast<int>(std::clamp<std::size_t>(256 * kibibyte / row_bytes, 1, extent_.height));
    Bytes strip(step * row_bytes);
    for (int y = 0; y < extent_.height; y += step) {
        const int count = std::min(step, extent_.height - y);
        if (spool_.read_at(y * row_bytes, strip.data(), count * row_bytes) < 0)
            output_.fail(system_cause());
        sink.write({strip.data(), row_bytes, row_bytes, count});
    }
}

} // namespace clfilter
