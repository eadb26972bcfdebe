#pragma once

#include "base/bytes.hpp"
#include "base/os/descriptor.hpp"
#include "base/text.hpp"

#include <sys/mman.h>

#include <cstdio>
#include <cstdlib>

namespace clfilter::fuzz {

/// Each target defines this. It may refuse its input with an Error; any other exception is a find.
void run(std::string_view input);

inline void require(bool holds, const char* what) {
    if (holds)
        return;
    std::fprintf(stderr, "This does not hold: %s\n", what);
    std::abort();
}

/// For the parsers that take a path.
class MemoryFile {
public:
    explicit MemoryFile(std::string_view bytes) : file_(::memfd_create("input", 0)) {
        require(write_fully(file_.get(), bytes.data(), bytes.size()), "the input can be stored");
    }
    [[nodiscard]] std::string path() const { return fmt::format("/proc/self/fd/{}", file_.get()); }

private:
    Descriptor file_;
};

} // namespace clfilter::fuzz

// NOLINTNEXTLINE(misc-definitions-in-headers): a target is one file, and includes this once.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace clfilter;
    try {
        fuzz::run(text_of({data, size}));
    } catch (const Error& error) {
        fuzz::require(printable_lines(error.what()) == error.what(), "a message is safe to print");
    }
    return 0;
}
