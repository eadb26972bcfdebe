#pragma once

#include "user_kernel/check/guarded_run.hpp"

namespace clfilter {

/// No guard band can lie around an image2d_t. So its images get a margin on the right and below,
/// and the kernel is made to see their old size.
class ImageMargin {
public:
    static constexpr int width = 64;

    /// Changes both. Nothing, and no change, unless all images are of one size.
    static std::optional<ImageMargin> add(EntryPoint& entry, UserLaunch& launch);

    /// Its `bytes` are the pixels that `launch` has written in the margin of an image.
    [[nodiscard]] std::optional<Overrun> overrun(const UserLaunch& launch,
                                                 const RunResult& result) const;

private:
    explicit ImageMargin(ImageSize size) : size_(size) {}

    ImageSize size_;
};

} // namespace clfilter
