#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// What a build without the codec libraries knows of it. It is never read.
inline FileFormat pdf_without_codec() {
    return {.name = "PDF", .extensions = {"pdf"}, .is_document = true};
}

/// A page for each picture.
FileFormat pdf_format();

} // namespace clfilter
