#include "batch/journals.hpp"

#include "base/hash.hpp"
#include "base/random.hpp"
#include "batch/replacement.hpp"
#include "support/check.hpp"
#include "support/files.hpp"

namespace clfilter::test {
namespace {

using Mark = JournalRecords::Mark;

TEST_CASE("a journal says the same however it is cut up and a torn line says nothing") {
    Random random(11);
    const auto any_of = [&](int count) { return digest(std::to_string(random.between(1, count))); };
    for (int round = 0; round < 200; ++round) {
        std::string text;
        decltype(JournalRecords::files) expected;
        for (int line = random.between(0, 30); line > 0; --line) {
            const std::string file = any_of(5);
            const std::string value = any_of(3);
            const Mark mark =
                std::array{Mark::asked, Mark::replaced, Mark::released}.at(random.between(0, 2));
            const bool torn = random.between(0, 3) == 0;
            text += JournalRecords::line(mark, file, value)
                        .substr(0, torn ? random.between(0, 66) : 67) +
                    "\n";
            if (torn)
                continue;
            if (mark == Mark::asked)
                expected[file].runs.insert(value);
            else if (mark == Mark::replaced)
                expected[file].content = value;
            else if (expected[file].runs.erase(value); expected[file].runs.empty())
                expected.erase(file);
        }
        JournalRecords records;
        for (std::size_t read = 0, written = 0; read < text.size();) {
            written += random.between(0, 100);
            read += records.take(std::string_view(text).substr(0, written).substr(read));
        }
        CHECK(records.files == expected);
    }
}

/// A run of one job over files that hold the word "new".
class Run {
public:
    explicit Run(const std::vector<std::string>& paths, const std::string& job = "job")
        : journals_(job, entries_of(paths), Journal::Access::write) {}

    Run& replace(const std::string& path) {
        journals_.of(path).record(path, digest("new"));
        return *this;
    }
    bool skips(const std::string& path) { return journals_.of(path).is_done(path); }
    void end_well() { journals_.close(); }

private:
    static std::vector<Entry> entries_of(const std::vector<std::string>& paths) {
        std::vector<Entry> entries;
        entries.reserve(paths.size());
        for (const std::string& path : paths)
            entries.push_back({path, path.rfind('/') + 1});
        return entries;
    }

    Journals journals_;
};

TEST_CASE("a file is done only while it has the recorded content") {
    const TempFolder folder;
    const std::string path = folder.write("a.png", "old");
    // As if the run had been killed between the record and the rename.
    Run({path}).replace(path);
    Run again({path});
    CHECK_FALSE(again.skips(path));
    folder.write("a.png", "new");
    CHECK(again.skips(path));
    CHECK_FALSE(Run({path}, "other job").skips(path));
}

TEST_CASE("a file is remembered until every run that asked for it has ended well") {
    const TempFolder folder;
    const std::string a = folder.write("a.png", "new");
    const std::string b = folder.write("b.png", "new");
    SUBCASE("a run is stopped after another has done all of its files") {
        Run slow({a, b});
        Run({a, b}).replace(a).replace(b).end_well();
        CHECK(slow.skips(a));
    }
    SUBCASE("the file that a run failed on is done alone") {
        Run({a, b}).replace(a);
        Run({b}).replace(b).end_well();
    }
    SUBCASE("a part of what a stopped run has done is asked for alone") {
        Run({a, b}).replace(a).replace(b);
        Run({a}).end_well();
    }
    SUBCASE("the run that resumes is stopped too") {
        Run({a, b}).replace(a);
        Run({a, b}).replace(b);
    }
    {
        Run again({a, b});
        CHECK(again.skips(a));
        CHECK(again.skips(b));
        again.end_well();
    }
    CHECK(folder.files() == std::vector<std::string>{"a.png", "b.png"});
}

TEST_CASE("a job ends without the file that it failed on") {
    const TempFolder folder;
    const std::string a = folder.write("a.png", "new");
    Run({a, folder / "deleted.png"}).replace(a);
    Run({a}).end_well();
    CHECK(folder.files() == std::vector<std::string>{"a.png"});
}

TEST_CASE("a file that changes while it is filtered is not replaced") {
    const TempFolder folder;
    const std::string path = folder.write("a.png", "old");
    Journal journal(folder / "journal", Journal::Access::write);
    const Replacement replacement(journal, path, [] {});
    const AtomicFile result(path);
    folder.write("a.png", "saved by an editor");
    CHECK_HAS(error_from(Fault::file, [&] { replacement.prepare(result); }), "another program");
}

} // namespace
} // namespace clfilter::test
