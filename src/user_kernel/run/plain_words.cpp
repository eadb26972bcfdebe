#include "user_kernel/run/plain_words.hpp"

#include "base/text.hpp"

#include <fmt/format.h>

namespace clfilter {
namespace {

std::string words_for(const Storage& storage, bool each) {
    constexpr std::array layouts{"RGBA", "BGRA", "RGB", "grey", "planes of red, green and blue",
                                 "BGR"};
    const std::string layout =
        each ? "each channel in turn" : layouts.at(static_cast<int>(storage.layout));
    if (storage.texel)
        return layout + " in an image";
    const bool is_byte = size_of(storage.sample) == 1;
    return fmt::format("{}, one {} a {}{}", layout,
                       is_byte ? "byte" : scalar_names.at(static_cast<int>(storage.sample)),
                       storage.channels() == 1 ? "pixel" : "channel",
                       is_byte ? "" : fmt::format(" from 0 to {}", storage.white));
}

std::string words_for_range(const std::string& range, int dimensions) {
    static const std::map<std::string, std::string> named{
        {"pixels", "an item for each pixel"},
        {"swapped", "an item for each pixel, rows first"},
        {"interior", "an item for each inner pixel"},
        {"linear", "an item for each pixel, in one line"},
        {"bytes", "an item for each element, in one line"},
        {"h", "an item for each row"},
        {"w", "an item for each column"},
        {"1", "one item"}};
    const auto found = named.find(range);
    if (found == named.end())
        return "a range of " + printable(range);
    return found->second + (dimensions == 3 ? ", and a third id for the channel" : "");
}

} // namespace

std::string plain_words(const BuiltKernel& built, const UserKernel& kernel,
                        const BindingOptions& options) {
    std::vector<std::string> parts;
    const std::string in = words_for(kernel.in, options.each);
    const std::string out = words_for(kernel.out, options.each);
    if (kernel.input && kernel.output && in != out)
        parts.push_back(fmt::format("{}, into {}", in, out));
    else if (kernel.input || kernel.output)
        parts.push_back(kernel.input ? in + (kernel.in_place() ? ", in place" : "") : out);
    if (!kernel.pad.is_none())
        parts.push_back(fmt::format("{} and {} added on each side", counted(kernel.pad.x, "column"),
                                    counted(kernel.pad.y, "row")));
    if (options.resizes())
        parts.push_back(printable(
            fmt::format("an output of {} by {}", options.out_size[0], options.out_size[1])));
    parts.push_back(words_for_range(options.range, built.usage.dimensions));
    if (!options.local.empty())
        parts.back() += fmt::format(", in groups of {}", fmt::join(options.local, "x"));
    return join(parts, "; ");
}

std::optional<std::string> warning_of(const std::string& label, const std::string& words,
                                      const std::vector<Assumption>& assumptions,
                                      std::optional<PixelFormat> format, bool is_enlarged) {
    using enum Assumption::Matters;
    std::vector<std::string> doubts;
    for (const auto& [doubt, remedy, matters] : assumptions)
        if (!format || matters == always ||
            (matters == for_colour   ? format->colours() > 1
             : matters == for_shades ? !format->is_float()
                                     : is_enlarged))
            doubts.push_back(fmt::format("{}; {}", doubt, remedy));
    if (doubts.empty())
        return std::nullopt;
    return fmt::format("{} has a binding that is not proved. It is taken as {}. But {}", label,
                       words, join(doubts, ". Also, "));
}

} // namespace clfilter
