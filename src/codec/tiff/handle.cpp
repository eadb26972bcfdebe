#include "codec/tiff/handle.hpp"

#include "base/text.hpp"

#include <algorithm>
#include <array>
#include <cstdio>

namespace clfilter {
namespace {

TiffHandle& handle_of(void* self) {
    return *static_cast<TiffHandle*>(self);
}

std::string formatted(const char* format, va_list values) {
    std::array<char, 256> text{};
    std::vsnprintf(text.data(), text.size(), format, values);
    return printable(text.data());
}

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
    return std::ranges::any_of(phrases, [&](auto phrase) { return contains(text, phrase); });
}

/// Whether a warning about a directory says that a field which decides the pixels was passed over.
bool ignores_layout(std::string_view warning, bool has_palette) {
    return contains(warning, "tag ignored") &&
           (mentions(warning, {"\"Predictor", "\"Photometric", "\"FillOrder", "\"Group3Options",
                               "\"YCbCrSubsampling"}) ||
            (has_palette && contains(warning, "\"ColorMap")));
}

/// Whether a decoder only remarks on an unusual form, which it reads correctly.
bool is_remark(std::string_view warning) {
    return mentions(warning, {"Old-style LZW", "old-style JPEG", "ubsampling", "progressive",
                              "JPEG strip size exceeds"});
}

} // namespace

TiffHandle::TiffHandle(InputFile& file) : input_(&file) {
    open("rmh"); // Only the header: the first directory may be a preview that libtiff cannot read.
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
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), on_error, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), on_warning, this);
    tiff_.reset(TIFFClientOpenExt(
        "TIFF", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr,
        options.get()));
    check(tiff_ != nullptr);
}

void TiffHandle::check(bool succeeded) {
    warning_.clear();
    conclude(succeeded, "description of a page");
}

void TiffHandle::check_decoded(bool succeeded) {
    if (const std::string warning = std::exchange(warning_, ""); doubt_.empty() && !warning.empty())
        doubt_ = fmt::format("its compressed pixels do not fit the page (libtiff: {})", warning);
    conclude(succeeded && complaint_.empty(), "pixel data");
}

void TiffHandle::conclude(bool succeeded, std::string_view part) {
    const std::string complaint = std::exchange(complaint_, "");
    const bool starved = std::exchange(starved_, false);
    if (error_)
        std::rethrow_exception(std::exchange(error_, nullptr));
    if (succeeded)
        return;
    const std::string detail = complaint.empty() ? "" : " (libtiff: " + complaint + ")";
    if (output_)
        output_->fail("it cannot be stored as a TIFF" + detail);
    if (starved)
        input_->fail_truncated();
    input_->fail(fmt::format("the TIFF's {} is damaged or of an unsupported kind{}", part, detail));
}

// Returning 1 keeps the message from the handlers that another user of libtiff has set.
int TiffHandle::on_error(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                         va_list values) {
    if (handle_of(self).complaint_.empty())
        handle_of(self).complaint_ = formatted(format, values);
    return 1;
}

/// The warnings of the fax and JPEG decoders mean invented pixels, and so count as errors.
int TiffHandle::on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                           va_list values) {
    TiffHandle& handle = handle_of(self);
    const std::string_view name = module ? module : "";
    if (name.starts_with("Fax") || name == "JPEGLib")
        return on_error(tiff, self, module, format, values);
    const std::string text = formatted(format, values);
    if (ignores_layout(text, handle.has_palette_))
        handle.doubt_ = fmt::format("a tag that decides its pixels is invalid (libtiff: {})", text);
    else if (handle.warning_.empty() && !is_remark(text))
        handle.warning_ = text;
    return 1;
}

} // namespace clfilter
