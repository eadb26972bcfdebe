#include "codec/memory.hpp"

namespace clfilter {
namespace {

class MemoryReader : public WholeImageReader {
public:
    explicit MemoryReader(const Image& picture) : picture_(picture) { extent_ = picture.extent(); }

private:
    ConstRows decode() override { return picture_.rows(); }

    const Image& picture_;
};

class MemoryWriter : public RowWriter {
public:
    MemoryWriter(AtomicFile& /*none*/, const Page& page, const WriteOptions& options)
        : sink_((*options.picture = Image(page.extent)).rows()) {}

    void write(ConstRows rows) override { sink_.write(rows); }

private:
    MemorySink sink_;
};

} // namespace

const FileFormat& memory_format() {
    static const FileFormat format{.name = "memory",
                                   .writer = make_writer<MemoryWriter>,
                                   .numbers = FileFormat::Numbers::floats,
                                   .holds_profile = true};
    return format;
}

std::unique_ptr<RowReader> read_memory(const Image& picture) {
    return std::make_unique<MemoryReader>(picture);
}

} // namespace clfilter
