#include "codec/input_file.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"

#include <fcntl.h>

namespace clfilter {

InputFile::InputFile(std::string path)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file_)
        fail(system_cause());
    head_.resize(4 * kibibyte);
    head_.resize(read_past_head(head_.data(), head_.size()));
}

std::size_t InputFile::read(void* data, std::size_t size) {
    char* bytes = static_cast<char*>(data);
    const std::size_t from_head = head_.copy(bytes, size, head_used_);
    head_used_ += from_head;
    return from_head + read_past_head(bytes + from_head, size - from_head);
}

std::size_t InputFile::read_past_head(void* data, std::size_t size) {
    const std::ptrdiff_t count = read_fully(file_.get(), data, size);
    if (count < 0)
        fail(system_cause());
    return static_cast<std::size_t>(count);
}

void InputFile::fail(std::string_view cause) const {
    throw Error(Fault::file, "{}: cannot read: {}", printable(path_), printable(cause));
}

void InputFile::fail_truncated() const {
    fail("the file is truncated: it ends before its image does");
}

} // namespace clfilter
