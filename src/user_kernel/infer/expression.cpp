#include "user_kernel/infer/expression.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

#include <charconv>
#include <cmath>

namespace clfilter {
namespace {

struct Term {
    Number number = 0;
    bool whole = true; ///< C would give it an integer type.
};

class Parser {
public:
    Parser(std::string_view text, bool whole_division, const std::optional<ImageSize>& size)
        : rest_(text), whole_division_(whole_division), size_(size) {}

    std::optional<Number> parse() {
        const Term value = sum(0);
        if (failed_ || !trim(rest_).empty())
            return std::nullopt;
        // Half of an odd width is no mistake of the user's.
        return whole_division_ && uses_size_ ? std::trunc(value.number) : value.number;
    }

private:
    static constexpr int deepest = 64;

    bool take(char c) {
        rest_ = trim(rest_);
        if (!rest_.starts_with(c))
            return false;
        rest_.remove_prefix(1);
        return true;
    }

    Term sum(int depth) {
        Term left = product(depth);
        for (bool plus = false; (plus = take('+')) || take('-');) {
            const Term right = product(depth);
            left = {left.number + (plus ? right.number : -right.number), left.whole && right.whole};
        }
        return left;
    }

    Term product(int depth) {
        Term left = factor(depth);
        for (char sign = 0; take(sign = '*') || take(sign = '/') || take(sign = '%');) {
            const Term right = factor(depth);
            left.whole = left.whole && right.whole;
            left.number = sign == '*'   ? left.number * right.number
                          : sign == '/' ? left.number / right.number
                                        : std::fmod(left.number, right.number);
            if (left.whole && whole_division_)
                left.number = std::trunc(left.number);
        }
        return left;
    }

    Term factor(int depth) {
        failed_ |= depth > deepest;
        if (failed_)
            return {};
        if (const bool minus = take('-'); minus || take('+')) {
            const Term value = factor(depth + 1);
            return {minus ? -value.number : value.number, value.whole};
        }
        if (take('(')) {
            const Term value = sum(depth + 1);
            failed_ |= !take(')');
            return value;
        }
        if (const bool wide = take('w'); wide || take('h')) {
            failed_ |= !size_;
            uses_size_ = true;
            const ImageSize size = size_.value_or(ImageSize{});
            return {static_cast<Number>(wide ? size.width : size.height)};
        }
        return literal();
    }

    Term literal() {
        const bool hex = rest_.starts_with("0x") || rest_.starts_with("0X");
        const char* end = rest_.data() + rest_.size();
        std::uint64_t whole = 0;
        double real = 0;
        const auto as_whole =
            std::from_chars(rest_.data() + (hex ? 2 : 0), end, whole, hex ? 16 : 10);
        const auto as_real = std::from_chars(rest_.data(), end, real);
        if (as_whole.ec == std::errc{} && as_whole.ptr >= as_real.ptr) {
            rest_ = {as_whole.ptr, end};
            return {static_cast<Number>(whole)};
        }
        failed_ |= as_real.ec != std::errc{} || !std::isfinite(real);
        rest_ = {as_real.ptr, end};
        take('f');
        return {real, false};
    }

    std::string_view rest_;
    bool whole_division_;
    std::optional<ImageSize> size_;
    bool uses_size_ = false;
    bool failed_ = false;
};

} // namespace

bool is_number_list(std::string_view text) {
    for (const std::string_view item : split(text, ','))
        if (!Parser(item, false, ImageSize{1, 1}).parse())
            return false;
    return true;
}

std::vector<Number> evaluate_list(std::string_view text, Scalar type,
                                  const std::optional<ImageSize>& size) {
    std::vector<Number> values;
    for (const std::string_view item : split(text, ',')) {
        const auto value = Parser(item, !is_real(type), size).parse();
        if (!value)
            throw Error(Fault::usage, "needs numbers{}, and {} is none",
                        size ? " or expressions in w and h" : "", quote(trim(item)));
        if (!fits(*value, type))
            throw Error(Fault::usage, "has the type {}, which cannot hold {}",
                        scalar_names.at(static_cast<int>(type)), quote(trim(item)));
        values.push_back(*value);
    }
    return values;
}

} // namespace clfilter
