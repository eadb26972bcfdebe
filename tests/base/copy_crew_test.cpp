#include "base/copy_crew.hpp"

#include "base/random.hpp"
#include "base/side_by_side.hpp"
#include "base/sizes.hpp"
#include "support/check.hpp"

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <condition_variable>
#include <mutex>
#include <set>
#include <thread>

namespace clfilter::test {
namespace {

TEST_CASE("a shared copy takes each row once, also when several threads ask") {
    std::atomic<std::uint64_t> seed = 0;
    std::atomic<int> wrong = 0;
    run_side_by_side(3, [&] {
        Random random(++seed);
        for (int i = 0; i < 500; ++i) {
            std::vector<int> taken(random.between(0, 700));
            share_copy(static_cast<int>(taken.size()), std::size_t{1} << random.between(0, 20),
                       random.between(1, 20), [&](int first, int end) {
                           std::this_thread::yield();
                           for (int row = first; row < end; ++row)
                               ++taken.at(row);
                       });
            wrong += std::ranges::count(taken, 1) == std::ssize(taken) ? 0 : 1;
        }
    });
    CHECK(wrong == 0);
}

TEST_CASE("a large copy is shared by as many threads as it may have, and they round alike") {
    for (const auto& [count, rounding] :
         {std::pair{4, FE_UPWARD}, {2, FE_DOWNWARD}, {1, FE_TONEAREST}}) {
        const std::size_t threads = count;
        std::fesetround(rounding);
        std::set<int> roundings;
        std::mutex mutex;
        std::condition_variable joined;
        std::set<std::thread::id> seen;
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
        share_copy(100, mebibyte, count, [&](int, int) {
            std::unique_lock lock(mutex);
            seen.insert(std::this_thread::get_id());
            roundings.insert(std::fegetround());
            joined.notify_all();
            joined.wait_until(lock, deadline, [&] { return seen.size() >= threads; });
        });
        CHECK(seen.size() == threads);
        CHECK(roundings.size() == 1);
    }
}

} // namespace
} // namespace clfilter::test
