// paths COUNT: compares our paths with std::filesystem's on so many random ones, and prints the
// first that differ. Servers' shares are left out, since MinGW's library knows none.

#include "base/os/windows/path.hpp"

#include <array>
#include <cstdio>
#include <filesystem>
#include <random>

namespace {

std::string random_path(std::mt19937& random) {
    constexpr std::array roots{"", "", "", "C:/", "C:\\", "D:/"};
    constexpr std::array names{"a", "b.png", ".c", "d.tar.gz", ".", ".."};
    std::string text = roots.at(random() % roots.size());
    for (auto left = random() % 5; left > 0; --left)
        text.append(names.at(random() % names.size()))
            .append(left > 1 || random() % 3 == 0 ? "/" : "");
    return text;
}

template <typename Path>
std::string facts_of(const Path& a, const Path& b) {
    std::string facts;
    for (const Path& fact :
         {a.parent_path(), a.filename(), a.stem(), a.extension(), a.relative_path(), a / b,
          a.lexically_normal(), a.lexically_relative(b), Path(a).replace_extension("x")})
        facts += clfilter::fs::path(fact.string()).native() + " | ";
    return facts;
}

} // namespace

// NOLINTNEXTLINE(bugprone-exception-escape): that fails the test too.
int main(int /*argc*/, char** argv) {
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same cases each time.
    for (int left = std::stoi(argv[1]); left > 0; --left) {
        const std::string a = random_path(random);
        const std::string b = random_path(random);
        const std::string ours = facts_of<clfilter::fs::path>(a, b);
        const std::string theirs = facts_of<std::filesystem::path>(a, b);
        if (ours != theirs) {
            std::printf("%s and %s:\n%s\n%s\n", a.c_str(), b.c_str(), ours.c_str(), theirs.c_str());
            return 1;
        }
    }
    std::puts("alike");
}
