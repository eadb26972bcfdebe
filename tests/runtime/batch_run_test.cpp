#include "runtime/batch_run.hpp"

#include "runtime/memory_budget.hpp"
#include "support/check.hpp"

#include <atomic>
#include <future>
#include <thread>

namespace clfilter::test {
namespace {

struct Log : BatchListener {
    std::string text;

    void progress() override {}
    void finished(const Entry& entry, const FileOutcome& outcome) override {
        text += (outcome.error.empty() ? entry.path : outcome.error) + ";";
    }
};

Reporter silent;
const std::vector<Entry> entries{{"a"}, {"b"}, {"c"}, {"d"}};

TEST_CASE("outcomes come in order even if the work does not") {
    std::promise<void> last_done;
    const Work work = [&](const Entry& entry, FileOutcome&) {
        if (entry.path == "a")
            last_done.get_future().wait();
        if (entry.path == "b")
            throw Error(Fault::usage, "the crop lies outside");
        if (entry.path == "d")
            last_done.set_value();
    };
    Log log;
    InOrder ordered(entries, log);
    run_batch(
        entries, 2, [&]() -> const Work& { return work; }, ordered, silent);
    CHECK(log.text == "a;b: the crop lies outside;c;d;");
}

TEST_CASE("a failure of the device or a kernel stops the run and blames no file") {
    for (const Fault fault : {Fault::device, Fault::kernel}) {
        const Work work = [&](const Entry& entry, FileOutcome&) {
            if (entry.path == "b")
                throw Error(fault, "lost");
        };
        Log log;
        CHECK(error_from(fault, [&] {
                  run_batch(
                      entries, 1, [&]() -> const Work& { return work; }, log, silent);
              }) == "lost");
        CHECK(log.text == "a;");
    }
}

TEST_CASE("shares never add up to more than the budget") {
    MemoryBudget budget(10);
    std::atomic<int> held = 0;
    std::atomic<bool> exceeded = false;
    {
        std::vector<std::jthread> threads;
        for (const int bytes : {3, 4, 5, 99}) {
            threads.emplace_back([&, bytes] {
                MemoryBudget::Share share(budget);
                for (int i = 0; i < 100; ++i) {
                    if (!share.try_hold(bytes))
                        share.wait_for(bytes);
                    const int together = held += std::min(bytes, 10);
                    if (together > 10)
                        exceeded = true;
                    std::this_thread::yield();
                    held -= std::min(bytes, 10);
                }
            });
        }
    }
    CHECK(!exceeded);
}

TEST_CASE("what is set aside is kept from the shares and a wait can be stopped") {
    MemoryBudget budget(10);
    MemoryBudget::Share first(budget);
    MemoryBudget::Share second(budget);
    auto aside = budget.set_aside(4);
    CHECK(!first.try_hold(7));
    first.wait_for(99);
    CHECK(!second.try_hold(1));
    const std::stop_source source;
    source.request_stop();
    CHECK_THROWS_AS(second.wait_for(1, source.get_token()), Cancelled);
    aside.reset();
    CHECK(second.try_hold(4));
    CHECK(!second.try_hold(5));
}

} // namespace
} // namespace clfilter::test
