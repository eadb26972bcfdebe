#pragma once

#include "image/image.hpp"

namespace clfilter {

/// A user's CPU program as the reference: it reads the PNG at `{in}` and writes one at `{out}`.
/// They are `.npy` files for a picture of floats, and where they are written as `{in}.npy` and
/// `{out}.npy`.
class ReferenceCommand {
public:
    ReferenceCommand() = default;
    /// It runs in `folder`. A usage Error unless both placeholders are among the arguments.
    ReferenceCommand(std::vector<std::string> arguments, std::string folder);

    /// Splits `text` at blanks outside quotes. No shell sees it, and nothing is expanded.
    static std::vector<std::string> split_arguments(std::string_view text);

    /// Whether it is known to read an `.npy`.
    [[nodiscard]] bool reads_arrays() const { return mentions("{in}.npy"); }

    /// A file Error, with the program's own output, if it fails.
    Image operator()(const Image& input) const;
    static auto fields(auto& self) { return std::tie(self.arguments_, self.folder_); }

private:
    [[nodiscard]] bool mentions(std::string_view placeholder) const;

    std::vector<std::string> arguments_;
    std::string folder_;
};

} // namespace clfilter
