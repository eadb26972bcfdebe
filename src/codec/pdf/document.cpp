#include "codec/pdf/document.hpp"

namespace clfilter::pdf {

Document::Document(AtomicFile& file) : file_(file) {
    // The comment tells other programs that the file is no text.
    file_.write("%PDF-1.6\n%\xE2\xE3\xCF\xD3\n");
}

Document::Object Document::reserve() {
    offsets_.push_back(0);
    return offsets_.size() - 1;
}

void Document::begin(Object object) {
    constexpr std::uint64_t ten_digits = 9'999'999'999;
    if (file_.size() > ten_digits)
        file_.fail("a PDF has at most 10 GB", "use TIFF, or join fewer pages");
    offsets_[object] = file_.size();
    file_.write(fmt::format("{} 0 obj\n", object));
}

void Document::put(Object object, std::string_view value) {
    begin(object);
    file_.write(fmt::format("{}\nendobj\n", value));
}

void Document::begin_stream(Object object, std::string_view entries) {
    begin(object);
    file_.write(fmt::format("<< {} /Length {} 0 R >>\nstream\n", entries, length_ = reserve()));
    stream_start_ = file_.size();
}

void Document::end_stream() {
    const std::uint64_t length = file_.size() - stream_start_;
    file_.write("\nendstream\nendobj\n");
    put(length_, std::to_string(length));
}

Document::Object Document::put_stream(std::string_view entries, std::string_view data) {
    const Object object = reserve();
    begin_stream(object, entries);
    write(data);
    end_stream();
    return object;
}

void Document::close(Object catalog) {
    const std::uint64_t start = file_.size();
    std::string table = fmt::format("xref\n0 {}\n0000000000 65535 f \n", offsets_.size());
    for (Object object = 1; object < offsets_.size(); ++object)
        table += fmt::format("{:010} 00000 n \n", offsets_[object]);
    file_.write(fmt::format("{}trailer\n<< /Size {} /Root {} 0 R >>\nstartxref\n{}\n%%EOF\n", table,
                            offsets_.size(), catalog, start));
}

} // namespace clfilter::pdf
