#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// stb does not read it: it refuses some valid codings, makes up the pixels that a frame lacks, and
/// disposes of frames wrongly.
FileFormat gif_format();
/// The same, written through giflib, which is loaded on first use.
FileFormat with_gif_writer(FileFormat format);

} // namespace clfilter
