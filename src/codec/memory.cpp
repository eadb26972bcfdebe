#include "codec/memory.hpp"

namespace clfilter {
namespace {

class MemoryWriter : public RowWriter {
public:
    MemoryWriter(AtomicFile& /*none*/, const Page& page, const WriteOptions& options)
        : sink_(*options.sink) {
        sink_.add(page);
    }

    void add(const Page& page) override { sink_.add(page); }
    void write(ConstRows rows) override { sink_.write(rows); }
    void write_coded(const CodedPart& part) override { sink_.write_coded(part); }
    void finish() override { sink_.finish(); }

private:
    RowWriter& sink_;
};

} // namespace

const FileFormat& memory_format() {
    static const FileFormat format{.name = "memory",
                                   .writer = make_writer<MemoryWriter>,
                                   .numbers = FileFormat::Numbers::floats,
                                   .has_file = false,
                                   .is_memory = true,
                                   .holds_pages = true,
                                   .holds_bands = true,
                                   .writer_memory =
                                       [](const Extent& extent, const WriteOptions&) {
                                           constexpr std::size_t rows_of_doubles = 8;
                                           return rows_of_doubles * sizeof(double) *
                                                  extent.row_samples();
                                       },
                                   // There is nothing to say but that the page is as it was given.
                                   .coding = [](const Extent& extent, const Metadata&,
                                                const WriteOptions&) { return std::any(extent); }};
    return format;
}

} // namespace clfilter
