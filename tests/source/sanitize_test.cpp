#include "source/sanitize.hpp"

#include "base/random.hpp"
#include "base/text.hpp"
#include "support/check.hpp"

#include <algorithm>

namespace clfilter::test {
namespace {

using namespace std::string_literals;

std::string ascii(const std::string& source) {
    const SourceFile file = sanitize("k.cl", source);
    file.require_no_errors();
    return file.ascii();
}

std::string messages(const std::string& source) {
    return sanitize("k.cl", source).render_diagnostics();
}

/// Whether the compiler will take the line after a `//` comment as part of it.
bool swallows(const std::string& comment, const std::string& encoding = "") {
    return sanitize("k.cl", "// " + comment + "\nx\n", encoding).lines[0].ascii.ends_with('\\');
}

std::string utf16(std::u16string_view text, bool big_endian) {
    std::string bytes;
    for (const char16_t unit : text)
        for (const int shift : {big_endian ? 8 : 0, big_endian ? 0 : 8})
            bytes += static_cast<char>(unit >> shift);
    return bytes;
}

TEST_CASE("plain ASCII is unchanged") {
    const std::string source = "#define A(x) \\\n\t(x) // it's \"odd\n/* a\n*/ char c = '\\'';\n\n";
    CHECK(ascii(source) == source);
    CHECK(messages(source).empty());
}

TEST_CASE("line ends and marks of any editor are read") {
    CHECK(ascii("\xEF\xBB\xBF"
                "a\r\nb\rc\n") == "a\nb\nc\n");
    CHECK(ascii("a\n\x1A") == "a\n");
    CHECK(ascii("a\n\0\0"s) == "a\n");
    CHECK(ascii("a\r\n\x1A\r\n") == "a\n\n");
    CHECK(ascii("").empty());
}

TEST_CASE("UTF-16 is read in both byte orders with or without a mark") {
    for (const bool big_endian : {false, true}) {
        CHECK(ascii(utf16(u"\uFEFFint a; // 表😀\r\nb", big_endian)) == "int a; // __\nb");
        CHECK(ascii(utf16(u"int a; // 表\nb", big_endian)) == "int a; // _\nb");
        CHECK(ascii(utf16(u"int a;\n", big_endian) + '\0') == "int a;\n");
    }
    CHECK_HAS(error_from(Fault::kernel, [] { ascii(utf16(u"\uFEFFa\xD800z", false)); }), "UTF-16");
}

TEST_CASE("a second byte of 0x5C is no continuation") {
    CHECK_FALSE(swallows("\x95\x5C"));                 // Shift-JIS
    CHECK_FALSE(swallows("RGB\x95\x5C"));              // the same, after Latin letters
    CHECK_FALSE(swallows("\xB6\xC5\xBA\x94\x5C"));     // after half-width katakana
    CHECK_FALSE(swallows("\x83\x5C\x83\x5C"));         // twice
    CHECK_FALSE(swallows("\xB3\x5C\xA5\x5C"));         // Big5
    CHECK_FALSE(swallows("\xA6\xA8\xA5\x5C"));         // Big5 that is also half-width katakana
    CHECK_FALSE(swallows("\xBC\xC6\xCB\xE3\xDF\x5C")); // GBK
    CHECK_FALSE(swallows("\xCF\xF1\xCB\xD8\xB7\xB4\xD7\xAA\xD5\x5C")); // GBK
    CHECK(messages("// \x94\xBD\x93\x5D\x82\xCC\x95\x5C\nx\n").empty());
}

TEST_CASE("a real continuation still is one") {
    CHECK(swallows("表\\"));
    CHECK(swallows("\x95\x5C\\"));               // Shift-JIS
    CHECK(swallows("\x82\xCC\x82\xA0\\"));       // Shift-JIS
    CHECK(swallows("\xCF\xF1\xCB\xD8\\"));       // GBK
    CHECK(swallows("\xA4\xA2\xA4\xA4\\"));       // EUC-JP
    CHECK(swallows("caf\xE9\\"));                // Latin-1
    CHECK(swallows("d\xE9j\xE0 r\xE9gl\xE9\\")); // Latin-1
    CHECK(swallows(
        "\xE8\xED\xE2\xE5\xF0\xF1\xE8\xFF \xEF\xE8\xEA\xF1\xE5\xEB\xFF\\")); // Windows-1251
}

TEST_CASE("a doubtful encoding is reported and can be named") {
    CHECK_HAS(messages("// \xE9\x5C\nx\n"), "k.cl:1:4: warning: the encoding is unclear");
    CHECK(swallows("\xE9\x5C", "ISO-8859-1"));
    CHECK_FALSE(swallows("caf\xE9\x5C", "CP932"));
    CHECK_HAS(error_from(Fault::usage, [] { swallows("", "klingon"); }), "klingon");
}

TEST_CASE("a lone byte of Western text does not take the ASCII after it") {
    CHECK(ascii("\"25\xB0\\n\" \"\xE9\\t\"") == "\"25\\260\\n\" \"\\351\\t\"");
    CHECK(ascii("a = b \x96"
                "c;") == "a = b -c;");
}

TEST_CASE("a guess that could change the code is never silent") {
    CHECK_FALSE(swallows("\xC3\xB0\xCC\xDE\xD9\x95\x5C")); // Half-width katakana, and a kanji
    for (const std::string koi8 :
         {"// \xD1\xD2\xCB\xCF\xD3\xD4\xD8\\\nx", "// \xC5\xDD\xA3\\\nx", "int \xCF\xD3\xD8[2];"}) {
        const SourceLine line = sanitize("k.cl", koi8).lines[0];
        if (line.ascii.find_first_of("[\\") == std::string::npos)
            CHECK_HAS(messages(koi8), "the encoding is unclear");
    }
}

TEST_CASE("a legacy line that is valid UTF-8 by chance is read like the rest") {
    CHECK(ascii("int \xC9\xAB; // \xBC\xC6\xCB\xE3\xC1\xC1\xB6\xC8\n\xC9\xAB = \xD6\xB5;") ==
          "int _u08272; // ____\n_u08272 = _u0503C;");
}

TEST_CASE("a comment that is never closed is an error") {
    CHECK_HAS(messages("a\n b /* c\n"), "k.cl:2:4: error: this comment is never closed");
}

TEST_CASE("comments in mixed and shifting encodings are harmless") {
    CHECK(ascii("// 表\n// \x95\x5C\nx") == "// _\n// _\nx");
    CHECK(ascii("// \x1B$BK\\\x1B(B\nx") == "// _\nx"); // ISO-2022-JP
}

TEST_CASE("rewriting a comment neither ends nor extends it") {
    CHECK(ascii("// a\\あ\nx") == "// a\\_\nx");
    CHECK(ascii("// a\\\u3000\nx") == "// a\\_\nx");
    CHECK(ascii("/* *あ/ ＊／ */x") == "/* *_/ __ */x");
    CHECK(ascii("// ああ/\nx") == "// __/\nx");
    CHECK(ascii("// a\\\nあ²\nx") == "// a\\\n__\nx");
    CHECK(ascii("/\\\n* ² *\\\n/ x") == "/\\\n* _ *\\\n/ x");
    CHECK(ascii("// ?\?/\n²\nx") == "// ?\?/\n_\nx");
}

TEST_CASE("comments and literals are told apart as the compiler does") {
    CHECK(ascii("s = \"//é\"; // it's é") == "s = \"//\\303\\251\"; // it's _");
    CHECK(ascii("/* ' */ c = '\"'; // é") == "/* ' */ c = '\"'; // _");
    CHECK(ascii("s = \"\\\"é\\\\\"; // é") == "s = \"\\\"\\303\\251\\\\\"; // _");
    CHECK(ascii("/*/ é */") == "/*/ _ */");
}

TEST_CASE("strings keep their bytes") {
    CHECK(ascii("\"é1 −“\"") == "\"\\303\\2511 \\342\\210\\222\\342\\200\\234\"");
    CHECK(ascii("\"\x95\x5C\" x") == "\"\\225\\134\" x");
    CHECK(ascii("\"\\é\"") == "\"\\303\\251\"");
    CHECK(ascii("\"a\\\né\"") == "\"a\\\n\\303\\251\"");
    CHECK_HAS(messages("c = 'é';"), "1:6: error: U+00E9");
}

TEST_CASE("names are renamed one to one") {
    CHECK(ascii("σ σ2 aς データ") == "_u003C3 _u003C32 a_u003C2 _u030C7_u030FC_u030BF");
    CHECK(ascii("σ _u003C3") == "_uu003C3 _u003C3");
    CHECK(Renaming().restore("'a_u003C32' _u00041") == "'aσ2' _u00041");
}

TEST_CASE("spaces and look-alikes become ASCII") {
    CHECK(ascii("a\u00A0b\u3000c\u200B d") == "a b c  d");
    CHECK(messages("a\u00A0b\u3000c\u200B d").empty());
    CHECK_HAS(messages("a\u200Bb"), "1:2: warning: invisible U+200B");
    CHECK(ascii("a −= b – （１）； x ー 1") == "a -= b - (1); x - 1");
    CHECK(ascii("f(“a//é”, ‘b’)") == "f(\"a//\\303\\251\", 'b')");
    CHECK(ascii("x ／／ ²\n／＊ ² ＊／ y") == "x // _\n/* _ */ y");
    CHECK(ascii("a\x81\x40=\x81\x40"
                "1\x81\x47") == "a = 1;");  // Shift-JIS
    CHECK(ascii("a\xA0\x96 1") == "a - 1"); // Windows-1252
    CHECK(messages("\nv −= 1;") == "k.cl:2:3: warning: U+2212 '−' is read as '-'\nv −= 1;\n  ^\n");
}

TEST_CASE("anything else in code is an error with its place") {
    CHECK_HAS(messages("\nx² + 1"), "k.cl:2:2: error: U+00B2");
    CHECK_HAS(messages("a × b"), "1:3: error: U+00D7");
    CHECK_HAS(messages("a\0b"s), "1:2: error: U+0000");
    CHECK_HAS(messages("a\xE2\x80\xAE"
                       "b"),
              "1:2: error: U+202E");
    CHECK_HAS(messages("\t/* 表 */ ≤"),
              "1:10: error: U+2264 '≤' cannot stand in code; write it in ASCII\n"
              "\t/* 表 */ ≤\n\t         ^\n");
}

TEST_CASE("text that the compiler skips is no error") {
    CHECK(messages("#if 0\nメモ。\n#if A\n²\n#endif\n²\n#endif\n#pragma mark ★\n#error 駄目。\n")
              .empty());
    CHECK_HAS(messages("#if 0\n²\n#else\n²\n#endif\n"), "k.cl:4:1: error");
}

TEST_CASE("any input gives ASCII with as many lines and a second pass changes nothing") {
    const std::vector<std::string> pieces{
        "/",    "*",    "\\",   "\"",        "'", "\n", "\r",      " ",       "a",      "#",
        "?",    "é",    "−",    "“",         "”", "／", "＊",      "＼",      "\u3000", "²",
        "\x95", "\xA5", "\x01", "#include ", "<", ">",  "#if 0\n", "#endif\n"};
    Random random(1);
    for (int round = 0; round < 20000; ++round) {
        std::string source;
        for (int count = random.between(1, 14); count > 0; --count)
            source += random.pick(pieces);
        const std::string once = sanitize("k.cl", source).ascii();
        INFO(printable(source));
        auto ends = std::count(source.begin(), source.end(), '\n') +
                    std::count(source.begin(), source.end(), '\r');
        for (std::size_t at = 0; (at = source.find("\r\n", at)) != std::string::npos; ++at)
            --ends;
        REQUIRE(std::count(once.begin(), once.end(), '\n') == ends);
        REQUIRE(std::all_of(once.begin(), once.end(),
                            [](char c) { return c == '\n' || (c >= ' ' && c <= '~'); }));
        REQUIRE(sanitize("k.cl", once).ascii() == once);
    }
}

} // namespace
} // namespace clfilter::test
