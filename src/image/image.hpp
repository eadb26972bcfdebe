#pragma once

#include "image/pixel_format.hpp"
#include "image/rows.hpp"

#include <map>
#include <tuple>
#include <vector>

namespace clfilter {

/// A whole image in host memory, with rows packed. It starts as zeros.
class Image {
public:
    Image() = default;
    explicit Image(const Extent& extent);

    [[nodiscard]] const Extent& extent() const { return extent_; }
    [[nodiscard]] int width() const { return extent_.width; }
    [[nodiscard]] int height() const { return extent_.height; }
    [[nodiscard]] PixelFormat format() const { return extent_.format; }

    [[nodiscard]] std::span<std::uint8_t> bytes() { return bytes_; }
    [[nodiscard]] std::span<const std::uint8_t> bytes() const { return bytes_; }
    [[nodiscard]] Rows rows() {
        return {bytes_.data(), extent_.row_bytes(), extent_.row_bytes(), height()};
    }
    [[nodiscard]] ConstRows rows() const {
        return {bytes_.data(), extent_.row_bytes(), extent_.row_bytes(), height()};
    }

    [[nodiscard]] int at(int x, int y, int channel) const {
        return with_integer_type(format().sample, [&](auto stored) -> int {
            std::memcpy(&stored, &bytes_[offset(x, y, channel, sizeof stored)], sizeof stored);
            return stored;
        });
    }

    void set(int x, int y, int channel, int value) {
        with_integer_type(format().sample, [&]<typename T>(T stored) {
            stored = static_cast<T>(value);
            std::memcpy(&bytes_[offset(x, y, channel, sizeof stored)], &stored, sizeof stored);
        });
    }

    /// `at` and `set` for any picture. An integer sample must be given a whole number in its range.
    [[nodiscard]] double value(int x, int y, int channel) const {
        return with_picture_type(format().sample, [&](auto stored) -> double {
            std::memcpy(&stored, &bytes_[offset(x, y, channel, sizeof stored)], sizeof stored);
            return stored;
        });
    }
    void set_value(int x, int y, int channel, double value) {
        with_picture_type(format().sample, [&]<typename T>(T stored) {
            stored = static_cast<T>(value);
            std::memcpy(&bytes_[offset(x, y, channel, sizeof stored)], &stored, sizeof stored);
        });
    }

    static auto fields(auto& self) { return std::tie(self.extent_, self.bytes_); }
    friend bool operator==(const Image&, const Image&) = default;

private:
    [[nodiscard]] std::size_t offset(int x, int y, int channel, std::size_t size) const {
        return (static_cast<std::size_t>(y) * extent_.row_samples() + x * format().channels +
                channel) *
               size;
    }

    Extent extent_;
    std::vector<std::uint8_t> bytes_;
};

using NamedImages = std::map<std::string, Image>;

/// Streams rows out of memory that outlives it.
class MemorySource : public RowSource {
public:
    explicit MemorySource(ConstRows rows) : left_(rows) {}
    void read(Rows rows) override;

private:
    ConstRows left_;
};

/// Streams rows into memory that outlives it.
class MemorySink : public RowSink {
public:
    explicit MemorySink(Rows rows) : left_(rows) {}
    void write(ConstRows rows) override;

private:
    Rows left_;
};

} // namespace clfilter
