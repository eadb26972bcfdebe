// A kernel source, in any encoding.

#include "fuzz/fuzz.hpp"
#include "source/sanitize.hpp"

#include <algorithm>

namespace clfilter::fuzz {

void run(std::string_view input) {
    const SourceFile file = sanitize("k.cl", input);
    const std::string ascii = file.ascii();
    const std::string messages = file.render_diagnostics();
    require(std::all_of(ascii.begin(), ascii.end(), [](char c) { return c > 0 && c < 0x7F; }),
            "the output is ASCII");
    require(printable_lines(messages) == messages, "the diagnostics are safe to print");
    if (file.has_errors())
        return;
    const SourceFile again = sanitize("k.cl", ascii);
    require(again.lines.size() == file.lines.size(), "the lines are kept");
    require(again.ascii() == ascii, "a second pass changes nothing");
}

} // namespace clfilter::fuzz
