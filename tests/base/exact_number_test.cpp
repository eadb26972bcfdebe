#include "base/scalar.hpp"

#include "support/check.hpp"

#include <random>

namespace clfilter::test {
namespace {

TEST_CASE("a Number holds every 64-bit integer, with its order and its neighbours") {
    std::mt19937_64 random(1); // NOLINT(bugprone-random-generator-seed): the same cases each time.
    std::vector<std::uint64_t> all{1, UINT64_MAX, UINT64_MAX - 1024, INT64_MAX, 1ULL << 63};
    for (int i = 0; i < 2000; ++i)
        all.push_back(random() >> i % 16 | 1);
    for (const std::uint64_t bits : all) {
        const auto as_signed = static_cast<std::int64_t>(bits);
        CHECK(Number(bits).digits() == std::to_string(bits));
        CHECK(Number(as_signed).digits() == std::to_string(as_signed));
        CHECK(static_cast<std::int64_t>(Number(as_signed)) == as_signed);
        CHECK(Number(bits - 1) < Number(bits));
        CHECK(Number(bits) - 1 == Number(bits - 1));
        CHECK(fits(bits, Scalar::i64) == (as_signed >= 0));
    }
    CHECK_FALSE(fits(Number(UINT64_MAX) + 1, Scalar::u64));
    CHECK_FALSE(fits(Number(UINT64_MAX) - 0.5, Scalar::u64));
    CHECK(Number(NAN) != Number(NAN));
    CHECK(Number(HUGE_VAL) + 1 == HUGE_VAL);
}

} // namespace
} // namespace clfilter::test
