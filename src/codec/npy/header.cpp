#include "codec/npy/header.hpp"

#include "base/bytes.hpp"
#include "base/numbers.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/npy/npy.hpp"

#include <fmt/ranges.h>

#include <set>

namespace clfilter {
namespace {

constexpr std::size_t longest_header = 64 * kibibyte;
constexpr std::size_t most_axes = 32;

/// As NumPy names a type, less its byte order: "f4".
std::string type_code(Scalar type) {
    return fmt::format("{}{}", is_real(type) ? 'f' : is_signed(type) ? 'i' : 'u', size_of(type));
}

/// Reads the Python dictionary of a header. Nothing in it is ever evaluated.
class Dictionary {
public:
    Dictionary(const InputFile& file, std::string_view text) : file_(file), text_(text) {}

    NpyHeader read() && {
        std::set<std::string_view> keys;
        expect("{");
        read_list("}", [&] {
            const std::string_view key = quoted();
            expect(":");
            if (!keys.insert(key).second)
                fail();
            read_value(key);
        });
        if (keys.size() != 3)
            fail();
        return std::move(header_);
    }

private:
    [[noreturn]] void fail() const { file_.fail("damaged NPY: its header is not valid"); }

    bool take(std::string_view word) {
        while (!text_.empty() && is_blank(text_[0]))
            text_.remove_prefix(1);
        const bool is_there = text_.starts_with(word);
        text_.remove_prefix(is_there ? word.size() : 0);
        return is_there;
    }

    void expect(std::string_view word) {
        if (!take(word))
            fail();
    }

    /// The text before the next of `ends`, which stays unread.
    std::string_view up_to(std::string_view ends) {
        const std::size_t end = text_.find_first_of(ends);
        if (end == std::string_view::npos)
            fail();
        return std::exchange(text_, text_.substr(end)).substr(0, end);
    }

    std::string_view quoted() {
        const std::string_view mark = take("\"") ? "\"" : (expect("'"), "'");
        const std::string_view inside = up_to(mark);
        expect(mark);
        return inside;
    }

    template <typename Item>
    void read_list(std::string_view end, Item item) {
        while (!take(end)) {
            item();
            if (!take(",")) {
                expect(end);
                return;
            }
        }
    }

    void read_value(std::string_view key) {
        if (key == "descr") {
            if (take("["))
                file_.fail("it is an array of records, and not of numbers");
            read_type(quoted());
        } else if (key == "fortran_order") {
            header_.is_fortran = take("True");
            if (!header_.is_fortran)
                expect("False");
        } else if (key == "shape") {
            expect("(");
            read_list(")", [&] { read_side(); });
        } else {
            fail();
        }
    }

    void read_side() {
        const std::int64_t side = parse_integer(trim(up_to(",)L"))).value_or(-1);
        take("L"); // Python 2 marked its long integers.
        if (side < 0)
            fail();
        if (header_.shape.size() == most_axes)
            file_.fail(
                fmt::format("its array has more than {} axes, which is the limit", most_axes));
        header_.shape.push_back(side);
    }

    void read_type(std::string_view text) {
        header_.is_big_endian = text.starts_with('>');
        const std::string_view code = text.substr(text.find_first_of("<>|=") == 0 ? 1 : 0);
        header_.is_bool = code == "b1";
        for (int type = 0; type < std::ssize(scalar_names); ++type) {
            header_.number = static_cast<Scalar>(type);
            if (header_.is_bool || code == type_code(header_.number))
                return;
        }
        if (code.starts_with('O'))
            file_.fail("it holds pickled Python objects, which are never read",
                       "save an array of numbers");
        file_.fail(fmt::format(
            "its type is {}, and only integers, booleans and floats of up to 64 bits are supported",
            quote(text.substr(0, 32))));
    }

    const InputFile& file_;
    std::string_view text_; ///< What is left of it.
    NpyHeader header_;
};

} // namespace

std::string NpyHeader::bytes() const {
    constexpr std::size_t preamble = 10;
    constexpr std::size_t most_digits = 20;
    std::string text = fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': {}, }}",
                                   size_of(number) == 1 ? '|' : '<',
                                   is_bool ? "b1" : type_code(number), shape_text());
    const std::size_t longest =
        preamble + text.size() + most_digits - std::to_string(shape.at(0)).size();
    text.resize(round_up<std::size_t>(longest + 1, 64) - preamble, ' ');
    text.back() = '\n';
    return std::string(npy_signature) + '\1' + '\0' + number_bytes(text.size(), 2, Endian::little) +
           text;
}

NpyHeader read_npy_header(InputFile& file) {
    Cursor cursor(file, npy_signature.size());
    const int version = cursor.byte();
    cursor.skip(1);
    if (version < 1 || version > 3)
        file.fail(fmt::format("NPY files of version {} are not supported", version));
    const std::size_t field = version == 1 ? 2 : 4;
    const std::size_t length = little_endian(cursor.bytes(field), 0, field);
    if (length > longest_header)
        file.fail("its header is longer than 64 KiB, which is the limit");
    NpyHeader header = Dictionary(file, cursor.bytes(length)).read();
    header.size = cursor.offset();
    return header;
}

} // namespace clfilter
