#pragma once

#include "codec/error_trap.hpp"
#include "codec/jpeg/library.hpp"

namespace clfilter::libjpeg {

/// libjpeg cannot code what it was given. Only a file that is recoded can be to blame for that.
struct Refusal : std::logic_error {
    using logic_error::logic_error;
};

/// libjpeg's encoder, for one picture.
class Compressor {
public:
    struct Settings {
        Settings() : Settings({}, {}) {}
        Settings(const WriteOptions& options, const Metadata& source);

        int quality;
        std::vector<JpegSteps> steps; ///< For each component, in place of a quality; or empty.
        ChromaSize subsampling;
        bool is_progressive;
        bool fits_tables;
        int restart_interval;
    };
    using Write = std::function<void(std::string_view)>;

    /// `write` gets all that follows the start-of-image marker.
    Compressor(const Extent& extent, const Settings& settings, Write write);
    /// For the coefficients of `source`.
    Compressor(jpeg_decompress_struct& source, bool is_progressive, Write write);

    /// Nothing if the tables are not known before the last row.
    [[nodiscard]] std::optional<JpegCoding> coding() const;
    /// Writes all that precedes the scan, if there is a `coding`. Rows do so too.
    void write_headers();
    void write(ConstRows rows);
    /// Writes the rest of the scan, and the end-of-image marker.
    void finish();
    /// In place of rows and `finish`.
    void write_coefficients(jvirt_barray_ptr* blocks);

private:
    explicit Compressor(Write write);
    void configure(const Extent& extent, const Settings& settings);
    static void flush(j_compress_ptr info, std::size_t size);

    Write write_;
    std::size_t skipped_ = 2; ///< The start-of-image marker, until it has been passed.
    ErrorTrap trap_;
    jpeg_error_mgr errors_{};
    jpeg_destination_mgr destination_{};
    State<jpeg_compress_struct> info_;
    std::array<JOCTET, buffer_size> buffer_{};
};

} // namespace clfilter::libjpeg
