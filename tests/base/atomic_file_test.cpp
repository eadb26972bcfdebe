#include "base/os/atomic_file.hpp"

#include "support/check.hpp"
#include "support/files.hpp"

#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <filesystem>

namespace clfilter::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
constexpr std::array stagings{AtomicFile::Staging::unnamed, AtomicFile::Staging::named};

void replace(const std::string& path, std::string_view text, AtomicFile::Staging staging = {}) {
    AtomicFile file(path, staging);
    file.write(text.data(), text.size());
    file.commit();
}

TEST_CASE("a name holds the old content until the commit") {
    for (const auto staging : stagings) {
        const TempFolder folder;
        const std::string path = folder.write("a", "old");
        AtomicFile file(path, staging);
        file.write("new", 3);
        CHECK(read_bytes(path) == "old");
        file.commit();
        CHECK(read_bytes(path) == "new");
        CHECK(folder.files() == Names{"a"});
    }
}

TEST_CASE("without a commit nothing is left") {
    for (const auto staging : stagings) {
        const TempFolder folder;
        AtomicFile(folder / "a", staging).write("new", 3);
        CHECK(folder.files().empty());
    }
}

TEST_CASE("a replaced file keeps its mode and a link stays a link") {
    const TempFolder folder;
    const auto mode = fs::perms::owner_all | fs::perms::group_read;
    fs::permissions(folder.write("sub/real", "old"), mode);
    fs::create_symlink("sub/real", folder / "link");
    replace(folder / "link", "new");
    CHECK(fs::is_symlink(folder / "link"));
    CHECK(read_bytes(folder / "sub/real") == "new");
    CHECK(fs::status(folder / "sub/real").permissions() == mode);
}

TEST_CASE("two writers of one name do not disturb each other") {
    const TempFolder folder;
    AtomicFile first(folder / "a", AtomicFile::Staging::named);
    first.write("first", 5);
    replace(folder / "a", "second", AtomicFile::Staging::named);
    first.commit();
    CHECK(read_bytes(folder / "a") == "first");
    CHECK(folder.files() == Names{"a"});
}

TEST_CASE("what a crash left is cleared by the next writer or on request") {
    const TempFolder folder;
    for (const char* name : {"a", "b"}) {
        const pid_t child = ::fork();
        if (child == 0) {
            const AtomicFile file(folder / name, AtomicFile::Staging::named);
            ::_exit(0);
        }
        ::waitpid(child, nullptr, 0);
    }
    REQUIRE(folder.files().size() == 2);
    replace(folder / "a", "new", AtomicFile::Staging::named);
    AtomicFile::clear_abandoned(folder / "b");
    CHECK(folder.files() == Names{"a"});
}

TEST_CASE("the longest name can be replaced") {
    const TempFolder folder;
    const std::string path = folder.write(std::string(255, 'n'), "old");
    replace(path, "new");
    CHECK(read_bytes(path) == "new");
}

TEST_CASE("a failed write names the file and the cause") {
    CHECK_HAS(error_from(Fault::file, [] { replace("/dev/full", "x"); }),
              "/dev/full: cannot write: No space");
    const TempFolder folder;
    CHECK_HAS(error_from(Fault::file, [&] { replace(folder / "no/a", "x"); }),
              "folder does not exist");
}

} // namespace
} // namespace clfilter::test
