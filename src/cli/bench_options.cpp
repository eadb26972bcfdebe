#include "cli/bench_options.hpp"

#include "base/numbers.hpp"
#include "base/os/machine.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "filters/chain.hpp"
#include "frontend/shared_options.hpp"
#include "image/convert.hpp"
#include "verify/suite.hpp"

namespace clfilter {

Options PictureOptions::options() {
    const auto take_size = [this](const std::string& text) {
        size_ = parse_size(text);
        expect_value(size_ && std::max(size_->first, size_->second) <= longest_side,
                     fmt::format("WIDTHxHEIGHT, each from 1 to {}", longest_side), text);
    };
    return {text_option("--input", "FILE", "Time on this picture, and not on noise", path_),
            {"--size", "WxH", "The size of the noise (default 6000x4000)", take_size},
            pixels_option(format_),
            flag_option("--translucent", "Make alpha noise too (default: opaque)", translucent_)};
}

Image PictureOptions::picture(std::span<const std::string> operands) const {
    if (operands.size() + (path_.empty() ? 0 : 1) > 1)
        throw Error(Fault::usage, "only one picture can be timed, and {} is another",
                    quote(operands.back()));
    const std::string& path = operands.empty() ? path_ : operands[0];
    if (path.empty()) {
        const auto [width, height] = size_.value_or(std::pair(6000, 4000));
        const Extent extent{width, height, format_.value_or(PixelFormat{4, Sample::u8})};
        if (extent.row_bytes() * height > usable_memory() / 4)
            throw Error(Fault::file, "an image of {} is too large to time", extent.name());
        return bench_noise(extent, translucent_);
    }
    if (kernel_path(path))
        throw Error(Fault::usage, "{} is no picture", quote(path))
            .with_hint("put -f before a kernel");
    if (size_ || translucent_)
        throw Error(Fault::usage, "--size and --translucent are for noise, and not for a picture");
    const Image image = load_image(path);
    return format_ && format_ != image.format() ? converted(image, *format_) : image;
}

Option timed_suite_option(std::string& target) {
    return text_option("--suite", "FILE.toml",
                       "Time the launch of the case that is named, as trace records one", target);
}

KernelTest launch_case(const std::string& suite, const Operands& operands,
                       const KernelTest& defaults) {
    expect_operands(operands, 1, 1, "the name of a case");
    KernelTest test = load_suite(suite, defaults, false, operands).at(0);
    if (!std::holds_alternative<LaunchRequest>(test.reference))
        throw Error(Fault::usage, About{printable(suite)}, "the case {} has no launch of its own",
                    quote(test.name))
            .with_hint("time its kernel, {}, on a picture", printable(test.subject[0].text));
    return test;
}

std::string group_name(const TimedCommand& command) {
    std::string name;
    for (std::size_t d = 0; d < command.group.size(); ++d)
        if (command.group.at(d) > (d < 2 ? 0 : 1))
            name += fmt::format("{}{}", d == 0 ? "" : "x", command.group.at(d));
    return name.empty() ? "-" : name;
}

} // namespace clfilter
