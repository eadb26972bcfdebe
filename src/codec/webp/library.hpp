#pragma once

#include "base/bytes.hpp"
#include "codec/webp/webp.hpp"

#include <webp/mux_types.h>

namespace clfilter::libwebp {

/// One of libwebp's structures, which starts as zeros and is released by `release`.
template <typename T, void (*release)(T*)>
struct Held : T {
    Held() : T{} {}
    Held(const Held&) = delete;
    Held& operator=(const Held&) = delete;
    ~Held() { release(this); }
};

template <typename T>
using Owner = std::unique_ptr<T, void (*)(T*)>;

inline WebPData data_of(std::string_view bytes) {
    return {bytes_of(bytes), bytes.size()};
}

std::unique_ptr<RowReader> open_reader(InputFile& file, const ReadOptions& options);

} // namespace clfilter::libwebp
