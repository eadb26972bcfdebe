#pragma once

#include "codec/image_reader.hpp"
#include "image/measure/statistics.hpp"

#include <map>

namespace clfilter {

/// The statistics of the pages of a file, or of several files.
struct Measured {
    struct Channel {
        std::string name;
        Moments moments;
    };

    std::string format;
    Extent extent; ///< Of the first page.
    int pages = 0;
    std::vector<Channel> channels;             ///< Each name once.
    Moments laplacian;                         ///< See `Statistics::laplacian`.
    std::map<std::string, std::size_t> places; ///< Of the channels that `add` has taken.

    /// False, with nothing added, if its samples have another type, and so another scale.
    [[nodiscard]] bool add(const Measured& more);
};

/// A sink that measures the pages of one file.
class MeasuringSink : public RowWriter {
public:
    MeasuringSink(std::string name, std::string format)
        : name_(std::move(name)), all_{std::move(format)} {}

    void add(const Page& page) override;
    void write(ConstRows rows) override { meter_->write(rows); }
    void write_coded(const CodedPart& part) override;
    void finish() override;

    /// Call after the last page. It warns of the samples that the figures leave out.
    [[nodiscard]] const Measured& result(Reporter& reporter) const;

private:
    std::string name_;
    Measured all_;
    Measured page_;
    std::optional<Meter> meter_;
    std::optional<Statistics> given_; ///< By the device, in place of rows.
};

/// With no chain, and so with no device. `admit` waits until a page can have so many bytes.
Measured measure_on_host(ImageReader& reader, const std::function<void(std::size_t)>& admit,
                         Reporter& reporter);

} // namespace clfilter
