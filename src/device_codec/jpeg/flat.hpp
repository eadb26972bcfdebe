#pragma once

#include "device_codec/jpeg/frame.hpp"

namespace clfilter::device_jpeg {

/// Recognizes where a scan codes one flat colour, as in the margins of a page.
///
/// Every MCU has the same bits there, so a reader that starts from a wrong guess would repeat its
/// mistake for ever. But those bits follow from the tables, and they tell the right guess.
class FlatCodes {
public:
    struct Match {
        unsigned state = 0;
        /// False if other states fit too, as when fitted tables give all of the codes only zeros.
        bool is_certain = false;
    };

    explicit FlatCodes(const Codebook& book);

    /// For the next 64 bits of a scan. Nothing if they are not flat.
    [[nodiscard]] std::optional<Match> match(std::uint64_t bits) const;

private:
    struct Phase {
        std::uint64_t bits;
        unsigned state;
    };

    std::vector<Phase> phases_; ///< For each bit of a flat MCU.
};

} // namespace clfilter::device_jpeg
