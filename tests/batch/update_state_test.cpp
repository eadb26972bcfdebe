#include "batch/update_state.hpp"

#include "base/random.hpp"
#include "support/check.hpp"

namespace clfilter::test {
namespace {

TEST_CASE("the state of an update has each whole line and no other") {
    Random random(5);
    const auto any = [&](int most) { return static_cast<std::uint64_t>(random.between(0, most)); };
    for (int round = 0; round < 200; ++round) {
        std::string text = update_state_text({}, true);
        OutputRecords expected;
        for (int count = random.between(0, 30); count > 0; --count) {
            const std::uint64_t key = any(8) << 60;
            const OutputRecord record{any(999), any(999), ~any(999), any(999), any(3)};
            std::string line = update_state_text({{key, record}}, false);
            const int last = static_cast<int>(line.size()) - 1;
            if (const int fate = random.between(0, 3); fate == 0)
                line.resize(any(last));
            else if (fate == 1)
                line[any(last / 2)] = '#';
            else
                expected[key] = record;
            text += line;
        }
        CHECK(parse_update_state(text) == expected);
        CHECK_FALSE(parse_update_state(text.substr(1)));
    }
}

TEST_CASE("the state of an update keeps its first version's form") {
    const OutputRecords records{{1, {2, 3, 4, 5, 6}}};
    CHECK(update_state_text(records, true) ==
          "clfilter update 1\n0000000000000001 0000000000000002 0000000000000003 "
          "0000000000000004 0000000000000005 0000000000000006 efa62b4fe210ffd0\n");
}

} // namespace
} // namespace clfilter::test
