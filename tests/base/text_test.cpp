#include "base/text.hpp"

#include "base/numbers.hpp"
#include "base/utf8.hpp"
#include "support/check.hpp"

namespace clfilter::test {
namespace {

TEST_CASE("printable text cannot steer a terminal") {
    CHECK(printable("a\x1B[2Jb\n\xFF") == "a\\x1B[2Jb\\x0A\\xFF");
    CHECK(printable("写真\xC2\x9B") == "写真\\u009B");
    CHECK(printable_lines("a\tb\n\r") == "a\tb\n\\x0D");
}

TEST_CASE("a shell word stays one word") {
    CHECK(shell_word("a/b.png") == "a/b.png");
    CHECK(shell_word("it's $x") == "'it'\\''s $x'");
    CHECK(shell_word("") == "''");
}

TEST_CASE("a suggestion is made only for a near miss") {
    const std::vector<std::string> names{"laplacian", "copy"};
    CHECK_HAS(suggestion("laplace", names), "'laplacian'");
    CHECK_HAS(suggestion("COPY", names), "'copy'");
    CHECK(suggestion("swirl", names).empty());
}

TEST_CASE("UTF-8 survives a round trip and bad forms are refused") {
    for (const char32_t code : {0x7FU, 0x80U, 0x7FFU, 0x800U, 0xFFFFU, 0x10000U, 0x10FFFFU}) {
        std::string text;
        append_utf8(text, code);
        CHECK(static_cast<unsigned>(first_utf8(text).code) == static_cast<unsigned>(code));
        CHECK(first_utf8(text).size == text.size());
    }
    for (const char* bad : {"\xC0\x80", "\xED\xA0\x80", "\xF4\x90\x80\x80", "\xE3\x81", "\x80"})
        CHECK_FALSE(is_utf8(bad));
}

TEST_CASE("numbers are read whole or not at all") {
    CHECK(parse_real("+1.5e1") == 15.0);
    CHECK(parse_integer("-12") == -12);
    CHECK(parse_size("640x480") == std::pair{640, 480});
    for (const char* bad : {"", "1,5", "1.5x", "nan", "inf", "+-1", "1e999"})
        CHECK_FALSE(parse_real(bad));
    for (const char* bad : {"640", "0x4", "4x", "99999999999x1"})
        CHECK_FALSE(parse_size(bad));
}

} // namespace
} // namespace clfilter::test
