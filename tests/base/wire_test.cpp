#include "base/wire.hpp"

#include "base/random.hpp"
#include "support/check.hpp"

#include <map>

namespace clfilter::test {
namespace {

struct Parcel {
    int number = 0;
    std::vector<std::string> texts;
    std::optional<std::vector<double>> values;
    std::map<std::string, bool> flags;
    std::variant<int, std::string> choice;
    friend bool operator==(const Parcel&, const Parcel&) = default;
};

TEST_CASE("a value crosses between processes whole and a part of one is refused") {
    Random random(1);
    for (int round = 0; round < 200; ++round) {
        Parcel sent{random.between(-5, 5)};
        for (int texts = random.between(0, 3); texts > 0; --texts)
            sent.texts.emplace_back(random.between(0, 12),
                                    random.pick(std::array{':', '1', '\0', '\n'}));
        if (round % 2 == 0)
            sent.values.emplace(random.between(0, 3), 0.1);
        if (round % 3 == 0) {
            sent.flags = {{"a", true}, {"b", false}};
            sent.choice = "text";
        }
        const std::string bytes = to_wire(sent);
        CHECK(from_wire<Parcel>(bytes) == sent);
        const std::string part =
            bytes.substr(0, random.between(0, static_cast<int>(bytes.size()) - 1));
        CHECK_HAS(error_from(Fault::kernel, [&] { from_wire<Parcel>(part); }), "garbled");
        CHECK_HAS(error_from(Fault::kernel, [&] { from_wire<Parcel>(bytes + "."); }), "garbled");
    }
}

TEST_CASE("a pointer does not cross between processes") {
    struct Pointing {
        const int* number;
    };
    const int number = 1;
    CHECK(from_wire<Pointing>(to_wire(Pointing{nullptr})).number == nullptr);
    CHECK_THROWS_AS(to_wire(Pointing{&number}), std::logic_error);
}

TEST_CASE("an error shows its path and its message and its hint") {
    const Error error =
        Error(Fault::file, About{"a.png"}, "it is {}", "large").with_hint("crop it");
    CHECK(std::string(error.what()) == "a.png: it is large; crop it");
    const auto parts = from_wire<Error::Parts>(to_wire(error.parts()));
    CHECK(parts.path == "a.png");
    CHECK(parts.hint == "crop it");
}

} // namespace
} // namespace clfilter::test
