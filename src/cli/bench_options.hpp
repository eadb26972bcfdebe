#pragma once

#include "cli/command.hpp"
#include "engine/bench.hpp"
#include "verify/kernel_test.hpp"

// What `bench` and `tune` share.

namespace clfilter {

/// The picture to time on: the user's, or noise.
class PictureOptions {
public:
    Options options();
    /// `operands` may name the picture too.
    [[nodiscard]] Image picture(std::span<const std::string> operands) const;
    [[nodiscard]] bool is_given() const {
        return !path_.empty() || size_ || format_ || translucent_;
    }

private:
    std::string path_;
    std::optional<std::pair<int, int>> size_;
    std::optional<PixelFormat> format_;
    bool translucent_ = false;
};

Option timed_suite_option(std::string& target);
/// The case of a suite that the one operand names, which is a launch.
KernelTest launch_case(const std::string& suite, const Operands& operands,
                       const KernelTest& defaults);

/// Such as "32x8", or "-" for none.
std::string group_name(const TimedCommand& command);

} // namespace clfilter
