#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN
#include <clfilter.hpp>
#include <doctest/doctest.h>

#include <array>
#include <cstdint>
#include <future>
#include <random>

namespace {

using Bytes = std::vector<std::uint8_t>;
using Call = std::unique_ptr<clfilter_call, void (*)(clfilter_call*)>;

Call new_call() {
    return {clfilter_new(), clfilter_delete};
}

clfilter_array grey(Bytes& pixels, std::size_t width) {
    return {pixels.data(), CLFILTER_UINT8, 2, {pixels.size() / width, width}};
}

Bytes bytes_of(const clfilter_array& array) {
    const auto* first = static_cast<const std::uint8_t*>(array.data);
    return {first, first + array.shape[0] * array.strides[0]};
}

TEST_CASE("a picture with a pitch goes into another that runs backward") {
    Bytes in{1, 2, 3, 99, 4, 5, 6, 99};
    Bytes out(10, 7);
    clfilter::Chain{"invert"}(clfilter_array{in.data(), CLFILTER_UINT8, 2, {2, 3}, {4, 1}},
                              clfilter_array{&out[7], CLFILTER_UINT8, 2, {2, 3}, {-5, -1}});
    CHECK(out == Bytes{249, 250, 251, 7, 7, 252, 253, 254, 7, 7});
}

TEST_CASE("each failure has its status and its cause") {
    const std::string file = "P5 2 2 255 abc";
    Bytes pixels(4);
    const auto failure = [](const clfilter::Chain& chain, const clfilter::Picture& input) {
        try {
            chain(input);
        } catch (const clfilter::Error& error) {
            return std::to_string(error.status()) + " " + error.what();
        }
        return std::string();
    };
    CHECK(failure({}, {file.data(), file.size()})
              .starts_with("1 the bytes: cannot read: the file is truncated"));
    CHECK(failure({"blurr"}, grey(pixels, 2)).starts_with("2 there is no filter 'blurr'"));
    CHECK(failure({"--boder=zero"}, grey(pixels, 2)).ends_with("'--border'?"));
    CHECK(failure({"--border"}, grey(pixels, 2)).starts_with("2 --border needs a value"));
    CHECK(failure({"--in-place"}, grey(pixels, 2)).starts_with("2 this call has no option"));
    CHECK(failure({"expr:v +"}, grey(pixels, 2)).starts_with("3 'expr:v +' does not compile"));
    CHECK(failure({"--device=no such"}, grey(pixels, 2)).starts_with("4 "));
    CHECK(failure({}, clfilter_array{}).starts_with("2 an input needs"));
    CHECK(failure({}, clfilter_array{pixels.data(), CLFILTER_UINT16, 2, {1, 2}, {4, 1}})
              .starts_with("2 the array: its strides"));
    CHECK(failure({}, clfilter_array{pixels.data(), CLFILTER_UINT8, 9})
              .starts_with("2 the array: it must have"));
    CHECK(clfilter_apply(new_call().get(), nullptr, nullptr, nullptr) == CLFILTER_USAGE_ERROR);
    CHECK(clfilter_apply(nullptr, nullptr, nullptr, nullptr) == CLFILTER_USAGE_ERROR);
}

TEST_CASE("any words give a result or a usage error") {
    const std::array parts{"-",    "--", "=",    "--border", "--seed", "-D", "--lenient",
                           "zero", "9",  "\xff", " ",        "copy",   ":"};
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed, cert-msc51-cpp)
    std::array<int, 2> counts{};
    const Call call = new_call();
    for (int round = 0; round < 2000; ++round) {
        std::string word;
        for (auto left = random() % 3 + 1; left > 0; --left)
            word += parts[random() % parts.size()];
        int pixels = -2;
        const clfilter_status status =
            clfilter_reach(call.get(), std::array<const char*, 2>{word.c_str()}.data(), &pixels);
        CAPTURE(word);
        REQUIRE(pixels == (status == CLFILTER_OK ? 0 : -2));
        REQUIRE((status == CLFILTER_OK) !=
                (status == CLFILTER_USAGE_ERROR && *clfilter_error(call.get()) != 0));
        ++counts[status == CLFILTER_OK ? 0 : 1];
    }
    CHECK(std::min(counts[0], counts[1]) > 50);
}

TEST_CASE("batches come in order, on several threads at once, without the bad inputs") {
    std::vector<std::string> files(150);
    std::vector<clfilter::Picture> inputs;
    for (std::string& file : files) {
        const std::size_t index = inputs.size();
        file = index % 7 == 3 ? "no picture" : "P2 2 1 255 " + std::to_string(index) + " 0\n";
        inputs.emplace_back(file.data(), file.size());
    }
    const auto work = [&](std::size_t size) {
        int warnings = 0;
        std::vector<std::size_t> seen;
        const clfilter::Chain chain({"flip", "--errors=skip"}, [&](const char*) { ++warnings; });
        chain.batches(inputs, size, [&](const clfilter::Batch& batch) {
            Bytes expected;
            for (const std::size_t index : batch.indices)
                expected.insert(expected.end(),
                                {0, static_cast<std::uint8_t>(seen.emplace_back(index))});
            CHECK(bytes_of(batch.array) == expected);
        });
        CHECK(std::is_sorted(seen.begin(), seen.end()));
        CHECK(seen.size() == 129);
        CHECK(warnings == 21);
    };
    std::vector<std::future<void>> threads;
    for (const std::size_t size : {1, 4, 1000})
        threads.push_back(std::async(std::launch::async, work, size));
    for (auto& thread : threads)
        thread.get();
}

TEST_CASE("batches can be cancelled or left, and their arrays outlive them") {
    Bytes pixels{1, 2};
    const std::vector<clfilter_picture> inputs(5000, clfilter::Picture(grey(pixels, 2)));
    for (const bool cancels : {false, true}) {
        clfilter::Array first;
        Call call = new_call();
        REQUIRE(clfilter_batches(call.get(), nullptr, inputs.data(), inputs.size(), 2) ==
                CLFILTER_OK);
        REQUIRE(clfilter_next(call.get(), &first, nullptr) == CLFILTER_OK);
        if (clfilter::Array second; cancels) {
            clfilter_cancel(call.get());
            CHECK(clfilter_next(call.get(), &second, nullptr) == CLFILTER_CANCELLED);
        }
        call.reset();
        CHECK(bytes_of(first) == Bytes{1, 2, 1, 2});
    }
}

TEST_CASE("a large array that is filtered in place has no seams") {
    constexpr std::size_t width = 2500;
    Bytes pixels(width * 2000);
    for (std::size_t i = 0; i < pixels.size(); ++i)
        pixels[i] = static_cast<std::uint8_t>(i / width * 37 + i % 5);
    const clfilter::Chain chain{"dilate:2"};
    CHECK(chain.reach() == 2);
    const Bytes whole = bytes_of(clfilter::Chain{"dilate:2", "--axes=yx"}(grey(pixels, width)));
    chain(grey(pixels, width), grey(pixels, width));
    CHECK((pixels == whole));
}

} // namespace
