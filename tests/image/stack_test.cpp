#include "base/random.hpp"
#include "image/stack.hpp"
#include "image/world_file.hpp"

#include <doctest/doctest.h>

#include <set>

namespace clfilter {

TEST_CASE("a stack finds the pages of its parts") {
    const Stack stack{{{{'t', 2}}, {{'z', 4}, 'z', {1, 3}}, {{'c', 3}, 'c', {2}}}};
    REQUIRE(stack.pages() == 4);
    CHECK(std::vector{stack.file_page(0), stack.file_page(1), stack.file_page(2),
                      stack.file_page(3)} == std::vector{5, 11, 17, 23});
    CHECK(stack.parts[1].step() == 2);
    CHECK(stack.merged(0).pages() == 2);
}

TEST_CASE("the pages along any part of a stack are each page once") {
    Random random(1);
    for (int round = 0; round < 200; ++round) {
        Stack stack;
        for (int left = random.between(1, 4); left > 0; --left)
            stack.parts.push_back({{.size = random.between(1, 5)}});
        const std::size_t part = random.between(0, static_cast<int>(stack.parts.size()) - 1);
        std::set<int> seen;
        for (int result = 0; result < stack.merged(part).pages(); ++result) {
            for (int place = 0; place < stack.parts[part].size(); ++place) {
                const int page = *seen.insert(stack.page_along(part, result, place)).first;
                CHECK(stack.place_of(page, part) == place);
            }
        }
        CHECK(std::ssize(seen) == stack.pages());
        CHECK(*seen.rbegin() == stack.pages() - 1);
    }
}

TEST_CASE("a world file is written as it was read, and a damaged one is refused or stays whole") {
    Random random(2);
    for (int round = 0; round < 500; ++round) {
        const auto number = [&] { return random.between(1, 2'000'000) / 997.0; };
        const Placement on_map{{number(), -number()}, {number(), number()}, {number(), -number()}};
        std::string text = WorldFile{on_map}.text_for({});
        CHECK(WorldFile::parse(text) == on_map);
        text[random.next() % text.size()] = static_cast<char>(random.next());
        if (const std::optional<Placement> read = WorldFile::parse(text))
            CHECK(WorldFile::parse(WorldFile{*read}.text_for({})) == read);
    }
    for (const char* text : {"", "1 0 0 -1 5", "1 0 0 -1 5 5 5", "0 0 0 0 5 5", "1 0 0 -1 5 nan"})
        CHECK(!WorldFile::parse(text));
}

} // namespace clfilter
