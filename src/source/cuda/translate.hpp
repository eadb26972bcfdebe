#pragma once

#include "source/source_file.hpp"

namespace clfilter::cuda {

bool is_cuda_path(std::string_view path);

struct Translation {
    std::vector<SourceFile> files; ///< Line for line.
    std::string library;           ///< To be compiled ahead of them.
};

/// One `__global__` function of `files` and all that it needs, in OpenCL C 1.2 with Clang's
/// overloading. The rest is left out. `kernel` may be empty if there is only one. A kernel Error
/// names what has no translation.
Translation translate(const std::vector<SourceFile>& files, const std::string& kernel);

/// `text` with the names that the user wrote.
std::string restore_names(std::string text);

} // namespace clfilter::cuda
