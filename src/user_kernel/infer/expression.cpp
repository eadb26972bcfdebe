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

Number truncated(Number value) {
    return value.is_whole() ? value : std::trunc(value.real());
}

/// `sign` is *, / or %. It is exact for integers, as long as they fit 64 bits.
Number product_of(Number left, char sign, Number right, bool divides_whole) {
    if (fits(left.size(), Scalar::u64) && fits(right.size(), Scalar::u64) && right != 0) {
        const auto a = static_cast<std::uint64_t>(left.size());
        const auto b = static_cast<std::uint64_t>(right.size());
        const auto with_sign = [](Number size, bool is_negative) {
            return is_negative ? -size : size;
        };
        if (sign == '%')
            return with_sign(a % b, left < 0);
        if (sign == '*' ? a <= UINT64_MAX / b : divides_whole || a % b == 0)
            return with_sign(sign == '*' ? a * b : a / b, (left < 0) != (right < 0));
    }
    const double result = sign == '*'   ? left.real() * right.real()
                          : sign == '/' ? left.real() / right.real()
                                        : std::fmod(left.real(), right.real());
    return divides_whole ? std::trunc(result) : result;
}

class Parser {
public:
    Parser(std::string_view text, bool whole_division, const std::optional<ImageSize>& size)
        : rest_(text), whole_division_(whole_division), size_(size) {}

    std::optional<Number> parse() {
        const Term value = sum(0);
        if (failed_ || !trim(rest_).empty())
            return std::nullopt;
        // Half of an odd width is no mistake of the user's.
        return whole_division_ && uses_size_ ? truncated(value.number) : value.number;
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
            left.number =
                product_of(left.number, sign, right.number, left.whole && whole_division_);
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
