#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clfilter {

/// A library that is loaded on demand, and then stays.
class SharedLibrary {
public:
    /// `name` is Linux's. On Windows, libgif.so.7 stands for libgif-7.dll beside this code.
    explicit SharedLibrary(const char* name);

    /// Why it cannot be used, or empty.
    [[nodiscard]] const std::string& problem() const { return problem_; }

    /// Null, and then a `problem`, if it has no such function.
    template <typename Pointer>
    Pointer find(const char* name) {
        return reinterpret_cast<Pointer>(address_of(name));
    }

private:
    void* address_of(const char* name);

    void* handle_;
    std::string problem_;
};

/// In a class derived from SharedLibrary: a pointer to the function `prefix_name`, called `name`.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define LIBRARY_FUNCTION(prefix, name) NAMED_LIBRARY_FUNCTION(prefix##_##name, name)
#define NAMED_LIBRARY_FUNCTION(function, name)                                                     \
    decltype(&function) name = find<decltype(&function)>(#function)
// NOLINTEND(bugprone-macro-parentheses)

/// False if there is none. On Windows it comes with a driver, and no OpenCL call may come first.
bool load_opencl_loader();

/// The paths of those that this process has.
std::vector<std::string> loaded_libraries();
/// The path of the library, or the program, that this code is part of.
std::string own_library();

/// The constants and code of the loaded library whose file's name begins so.
std::vector<std::string_view> segments_of_library(std::string_view prefix);

} // namespace clfilter
