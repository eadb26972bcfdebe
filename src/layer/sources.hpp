#pragma once

#include "layer/driver.hpp"
#include "source/build_options.hpp"

namespace clfilter::layer {

/// What a program gave to clCreateProgramWithSource.
class Source {
public:
    /// It reports what the sanitizer finds, and a length that counts characters.
    Source(cl_uint count, const char* const* strings, const std::size_t* lengths);

    /// "source-1", for the first of this process.
    [[nodiscard]] const std::string& name() const { return name_; }
    [[nodiscard]] const std::string& given() const { return given_; }
    /// Sanitized, unless that would change a name by which the host asks for something.
    [[nodiscard]] const std::string& for_driver() const { return ascii_.empty() ? given_ : ascii_; }
    /// With the text that follows each stated length in the program's memory. Empty if none does,
    /// or if that has been reported.
    [[nodiscard]] const std::string& whole() const { return whole_; }
    /// "hint: ..." if it looks as if the host had lost its end, or its line ends. It is for a
    /// source that does not build, or else that lacks the kernel `wanted`.
    [[nodiscard]] std::string hint_on_end(std::string_view wanted = "") const;

private:
    std::string name_;
    std::string given_;
    std::string ascii_;
    std::string whole_;
};

/// Reports the same of a file that a source includes.
void check_include(const std::string& path);

} // namespace clfilter::layer
