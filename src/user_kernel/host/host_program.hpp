#pragma once

#include "user_kernel/run/binding.hpp"

// Programs that run one kernel on one 8-bit picture as `apply` does, for users to take over.

namespace clfilter {

enum class HostLanguage { cpp, python };
inline constexpr std::array host_language_names{"c++", "python"};

/// What both languages' programs must do. Its expressions are in `w` and `h`, the sizes that the
/// kernel is told, and in the language's own spelling.
struct HostPlan {
    struct Argument {
        enum class Kind { input, output, value, list, zeros, local, sampler };

        Kind kind = Kind::value;
        const KernelParameter* parameter = nullptr;
        /// A value's or a list's numbers, with those that fill up a vector; or else one size in
        /// bytes.
        std::vector<std::string> numbers;
    };

    /// A kernel Error for a binding that needs more than such a program has.
    HostPlan(const Binding& binding, HostLanguage language);

    const UserKernel& kernel;
    const BindingOptions& options;
    std::string heading; ///< Comment lines, without their marks.
    std::string source;
    std::string kernel_name;
    std::vector<Argument> arguments;
    /// What the width and the height are rounded up to.
    std::array<std::size_t, 2> multiple{1, 1};
    std::array<std::string, 2> out_size;
    std::vector<std::string> global;
    std::vector<std::string> offset;
    std::vector<std::size_t> local;
    std::vector<std::size_t> rounding; ///< Empty if the range is exact.

    [[nodiscard]] bool is_enlarged() const { return multiple[0] * multiple[1] > 1; }
    [[nodiscard]] bool starts_as_input() const {
        return kernel.starts_as_input && !options.resizes();
    }
    [[nodiscard]] bool has_own_alpha() const {
        return kernel.out.channels() == 4 && kernel.alpha != AlphaSource::input;
    }
};

/// Which of red, green, blue and alpha each stored channel is. Empty for grey.
std::vector<int> channel_order(const Storage& storage);
/// The names of OpenCL's constants, without CL_.
const char* texel_name(Texel texel);
const char* address_name(const SamplerMode& mode);
/// `text` between double quotes, for either language.
std::string string_literal(std::string_view text);

std::string cpp_host(const HostPlan& plan);
std::string python_host(const HostPlan& plan);

} // namespace clfilter
