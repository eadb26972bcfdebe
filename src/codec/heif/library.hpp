#pragma once

#include "base/text.hpp"

#include <dlfcn.h>

#include <string>

namespace clfilter::heif {

/// A shared library that stays loaded. Linking to libheif and libaom would load several video
/// codecs at every start, which takes longer than filtering a small picture.
class SharedLibrary {
public:
    explicit SharedLibrary(const char* name) : handle_(::dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
        if (!handle_)
            problem_ = printable(::dlerror());
    }

    /// Why it cannot be used, or empty.
    [[nodiscard]] const std::string& problem() const { return problem_; }

protected:
    template <typename Pointer>
    Pointer find(const char* name) {
        void* found = handle_ ? ::dlsym(handle_, name) : nullptr;
        if (handle_ && !found)
            problem_ = std::string("it is too old to have ") + name;
        return reinterpret_cast<Pointer>(found);
    }

private:
    void* handle_;
    std::string problem_;
};

/// In a class derived from it: a pointer to the function `prefix_name`, called `name`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LIBRARY_FUNCTION(prefix, name)                                                             \
    decltype(&prefix##_##name) name = find<decltype(&prefix##_##name)>(#prefix "_" #name)
// NOLINTEND(bugprone-macro-parentheses)

} // namespace clfilter::heif
