#pragma once

#include "codec/codec.hpp"

#include <tiffio.h>

#include <exception>
#include <utility>

namespace clfilter {

/// libtiff's state for one of our files. libtiff prints nothing: what it has to say comes out of
/// `check`.
class TiffHandle {
public:
    explicit TiffHandle(InputFile& file);
    TiffHandle(AtomicFile& file, bool big_tiff);
    TiffHandle(const TiffHandle&) = delete;
    TiffHandle& operator=(const TiffHandle&) = delete;

    [[nodiscard]] TIFF* get() const { return tiff_.get(); }

    /// Unless a call `succeeded`, an Error with the cause that libtiff or the file gave.
    void check(bool succeeded);
    /// The same for decoding, where libtiff often reports damage and then succeeds.
    void check_decoded(bool succeeded);
    /// Before a directory is read. Without a palette, a colour map only shows the numbers: ImageJ
    /// gives 16 bits one of 256 colours.
    void expect_palette(bool has_one) { has_palette_ = has_one; }
    /// The first warning since the last call that casts doubt on the pixels, as evidence of damage.
    std::string take_doubt() { return std::exchange(doubt_, ""); }

    /// A field's value or its default, or else 0.
    template <typename T>
    [[nodiscard]] T field(std::uint32_t tag) const {
        T value{};
        TIFFGetFieldDefaulted(get(), tag, &value);
        return value;
    }

    /// The same for a width or a height.
    [[nodiscard]] int side(std::uint32_t tag) const {
        return side_from_header(field<std::uint32_t>(tag));
    }

    template <typename... Values>
    void set(std::uint32_t tag, Values... values) {
        check(TIFFSetField(get(), tag, values...) != 0);
    }

private:
    void open(const char* mode);
    void conclude(bool succeeded, std::string_view part);
    [[nodiscard]] std::uint64_t size() const;
    /// Runs the body of a callback, which gives a count. An exception waits for `check`.
    template <typename Body>
    tmsize_t guarded(Body body) noexcept;
    static int on_error(TIFF* tiff, void* self, const char* module, const char* format,
                        va_list values);
    static int on_warning(TIFF* tiff, void* self, const char* module, const char* format,
                          va_list values);

    InputFile* input_ = nullptr;
    AtomicFile* output_ = nullptr;
    std::uint64_t offset_ = 0;
    bool starved_ = false;
    bool has_palette_ = true;
    std::string complaint_;
    std::string warning_; ///< The first since the last check that is not known to be harmless.
    std::string doubt_;
    std::exception_ptr error_;
    std::unique_ptr<TIFF, decltype(&TIFFCleanup)> tiff_{nullptr, TIFFCleanup};
};

} // namespace clfilter
