#include "runtime/overlap.hpp"

#include "support/check.hpp"
#include "verify/test_image.hpp"

namespace clfilter::test {
namespace {

const Extent extent{3000, 701, {3, Sample::u8}};

struct Failing : RowSource, RowSink {
    void read(Rows /*rows*/) override { throw Error(Fault::file, "bad read"); }
    void write(ConstRows /*rows*/) override { throw Error(Fault::file, "bad write"); }
};

TEST_CASE("rows pass through both threads in order") {
    const Image image = make_test_image(extent, Content::noise, 1);
    Image result(extent);
    Image strip({extent.width, 97, extent.format});
    MemorySource source(image.rows());
    MemorySink sink(result.rows());
    ReadAhead reader(source, extent);
    WriteBehind writer(sink, extent);
    for (int y = 0; y < extent.height; y += strip.height()) {
        const Rows rows = strip.rows().slice(0, std::min(strip.height(), extent.height - y));
        reader.read(rows);
        writer.write(rows);
    }
    writer.finish();
    CHECK(result == image);
}

TEST_CASE("a thread's error reaches the caller") {
    Failing failing;
    Image image(extent);
    CHECK(error_from(Fault::file, [&] { ReadAhead(failing, extent).read(image.rows()); }) ==
          "bad read");
    CHECK(error_from(Fault::file, [&] {
              WriteBehind writer(failing, extent);
              writer.write(image.rows());
              writer.finish();
          }) == "bad write");
}

} // namespace
} // namespace clfilter::test
