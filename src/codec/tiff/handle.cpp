#include "codec/tiff/handle.hpp"

#include <array>
#include <cstdio>

namespace clfilter {
namespace {

TiffHandle& handle_of(void* self) {
    return *static_cast<TiffHandle*>(self);
}

} // namespace

TiffHandle::TiffHandle(InputFile& file) : input_(&file) {
    open("rm");
}

TiffHandle::TiffHandle(AtomicFile& file, bool big_tiff) : output_(&file) {
    open(big_tiff ? "wl8" : "wl");
}

template <typename Body>
tmsize_t TiffHandle::guarded(Body body) noexcept {
    try {
        return static_cast<tmsize_t>(body());
    } catch (...) {
        error_ = std::current_exception();
        return -1;
    }
}

std::uint64_t TiffHandle::size() const {
    return input_ ? input_->size() : output_->size();
}

void TiffHandle::open(const char* mode) {
    const auto read = [](thandle_t handle, void* data, tmsize_t size) {
        TiffHandle& self = handle_of(handle);
        return self.guarded([&] {
            const std::size_t count = self.input_ ? self.input_->read_at(self.offset_, data, size)
                                                  : self.output_->read_at(self.offset_, data, size);
            self.offset_ += count;
            self.starved_ |= count < static_cast<std::size_t>(size);
            return count;
        });
    };
    const auto write = [](thandle_t handle, void* data, tmsize_t size) {
        TiffHandle& self = handle_of(handle);
        return self.guarded([&] {
            self.output_->write_at(self.offset_,
                                   {static_cast<char*>(data), static_cast<std::size_t>(size)});
            self.offset_ += size;
            return size;
        });
    };
    const auto seek = [](thandle_t handle, toff_t offset, int origin) -> toff_t {
        TiffHandle& self = handle_of(handle);
        return self.guarded([&] {
            return self.offset_ = offset + (origin == SEEK_END   ? self.size()
                                            : origin == SEEK_CUR ? self.offset_
                                                                 : 0);
        });
    };
    const auto size = [](thandle_t handle) -> toff_t {
        return handle_of(handle).guarded([&] { return handle_of(handle).size(); });
    };
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    if (!options)
        throw std::bad_alloc();
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
        options.get()));
    check(tiff_ != nullptr);
}

void TiffHandle::check(bool succeeded) {
    const std::string complaint = std::exchange(complaint_, "");
    const bool starved = std::exchange(starved_, false);
    if (error_)
        std::rethrow_exception(std::exchange(error_, nullptr));
    if (succeeded)
        return;
    const std::string cause = complaint.empty() ? "libtiff gives no cause" : complaint;
    if (output_)
        output_->fail(cause);
    if (starved)
        input_->fail_truncated();
    input_->fail("damaged or unsupported TIFF: " + cause);
}

int TiffHandle::on_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                         va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    if (handle_of(self).complaint_.empty())
        handle_of(self).complaint_ = text.data();
    return 1;
}

/// Most warnings are about private tags. Those of the fax and JPEG decoders mean invented pixels.
int TiffHandle::on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                           va_list values) {
    const std::string_view name = module ? module : "";
    if (name.starts_with("Fax") || name == "JPEGLib")
        on_error(tiff, self, module, format, values);
    return 1;
}

} // namespace clfilter
