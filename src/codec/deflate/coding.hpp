#pragma once

#include "image/pixel_format.hpp"

namespace clfilter {

/// How a page's rows are deflated, in blocks that refer to nothing before them, for a coder other
/// than the file's writer. That takes a CodedPart for each block.
struct DeflateCoding {
    enum class Form {
        png,         ///< Each row has a predictor, and all blocks make one stream.
        differences, ///< Each sample less the one to its left. Each block is a stream.
        plain,       ///< The bytes as they are. Each block is a stream.
    };

    Form form = Form::plain;
    int block_rows = 1;
};

} // namespace clfilter
