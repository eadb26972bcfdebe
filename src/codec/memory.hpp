#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// Pages that stay in the program, as a format. Its writer hands each to `WriteOptions::sink`, with
/// its samples and its metadata as they are.
const FileFormat& memory_format();
/// `picture` must outlive the reader.
std::unique_ptr<RowReader> read_memory(const Image& picture);

/// A sink that keeps its page.
class PictureSink : public RowWriter {
public:
    void add(const Page& page) override { rows_.emplace((picture = Image(page.extent)).rows()); }
    void write(ConstRows rows) override { rows_->write(rows); }

    Image picture;

private:
    std::optional<MemorySink> rows_;
};

} // namespace clfilter
