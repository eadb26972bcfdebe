#include "base/controls.hpp"
#include "codec/npy/header.hpp"
#include "codec/npy/npy.hpp"

namespace clfilter {
namespace {

std::string form_of(const Page& page) {
    return fmt::format("{}x{} with {} {} a pixel", page.extent.width, page.extent.height,
                       page.samples(), number_type_name(page.number));
}

class NpyWriter : public RowWriter {
public:
    NpyWriter(AtomicFile& file, const Page& page) : file_(file), form_(form_of(page)) {
        const std::vector<int>& axes = page.metadata.page_axes;
        header_.number = page.number;
        header_.shape.assign(axes.begin(), axes.end());
        counts_pages_ = axes.empty() && page.count == 0;
        if (axes.empty() && (page.count != 1 || page.metadata.joining))
            header_.shape.push_back(page.count);
        header_.shape.push_back(page.extent.height);
        header_.shape.push_back(page.extent.width);
        if (page.samples() > 1 ||
            (page.metadata.has_channel_axis && page.metadata.stored.format.channels == 1))
            header_.shape.push_back(page.samples());
        file.write(header_.bytes());
    }

    void add(const Page& page) override {
        if (form_of(page) != form_)
            file_.fail(
                fmt::format(
                    "the pages of an array must be alike, but the first is {} and a later one {}",
                    form_, form_of(page)),
                fmt::format("make them so, as with {0} resize:cover=WxH {0} rgb {0} depth:8",
                            Control::filter));
    }

    void write(ConstRows rows) override {
        const int step = rows.pitch == rows.row_bytes ? rows.count : 1;
        for (int y = 0; y < rows.count; y += step)
            file_.write(rows[y].data(), rows.row_bytes * step);
    }

    void finish() override {
        if (!counts_pages_)
            return;
        ++header_.shape[0];
        file_.write_at(0, header_.bytes());
    }

private:
    AtomicFile& file_;
    std::string form_;
    NpyHeader header_;
    bool counts_pages_ = false; ///< Whether the first axis grows with each page.
};

} // namespace

FileFormat npy_format() {
    return {.name = "NPY",
            .extensions = {"npy"},
            .recognizes = is_npy,
            .reader = open_npy_reader,
            .writer = make_writer<NpyWriter>,
            .numbers = FileFormat::Numbers::any,
            .is_for_numbers = true,
            .holds_pages = true,
            .holds_bands = true,
            .holds = {.page_axes = true}};
}

} // namespace clfilter
