#pragma once

#include "source/program_text.hpp"
#include "user_kernel/infer/links.hpp"

namespace clfilter {

/// A user's `FILE.cl[:...]`, read and sanitized.
struct KernelSource {
    std::string path;
    ProgramText program;
    std::optional<std::string> kernel; ///< The one that is asked for, if any is.
    Words given;                       ///< After the file's name.
    Words defaults;                    ///< From the file's `// clfilter:` comments.
    std::string build_options;
    ChainContext context;
};

/// Relative paths in `text` start in `folder`. Wrong words are a usage Error, unless they are the
/// file's own.
///
/// A comment with `@kernel` begins the defaults of that kernel, which last until the next such
/// comment. Those before the first are for all kernels.
KernelSource load_kernel_source(const std::string& text, SourceOptions options,
                                const std::string& folder = "");

} // namespace clfilter
