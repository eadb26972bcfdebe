#include "base/random.hpp"
#include "base/text.hpp"
#include "source/program_text.hpp"
#include "support/check.hpp"

namespace clfilter::test {
namespace {

ProgramText translated(const std::string& source) {
    const SourceTree tree{{"k.cu", source}};
    return load_program_text("k.cu", {.tree = &tree});
}

TEST_CASE("the usual sum of CUDA's indices is the global id only where it is a whole term") {
    const auto index = [](const std::string& expression) {
        return translated("__global__ void k(int* p) { *p = " + expression + "; }").text;
    };
    CHECK_HAS(index("1 + threadIdx.y + blockDim.y * blockIdx.y - 2"), "get_global_id(1)");
    for (const char* other :
         {"9 - blockIdx.x * blockDim.x + threadIdx.x", "blockIdx.x * blockDim.x + threadIdx.x * 2",
          "blockIdx.x * blockDim.x + threadIdx.y"})
        CHECK(!contains(index(other), "get_global_id"));
}

TEST_CASE("any soup of CUDA's words is refused or translated line for line") {
    const auto words =
        split("__device__ __shared__ __constant__ extern const int float3 auto struct "
              "using S f k p * & = , ; ( ) [ ] { } < > :: \n return threadIdx . x "
              "static_cast atomicAdd \"C\" 1",
              ' ');
    Random random(1);
    int accepted = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string source;
        for (const char* part :
             {"__device__ int* f(", ") {", "}\n__global__ void k(int* p) { f(p);", "}\n"}) {
            source += part;
            for (std::uint64_t count = random.next() % 7; count > 0; --count)
                source.append(" ").append(words[random.next() % words.size()]);
        }
        try {
            const SourceFile file = translated(source).files[0];
            REQUIRE(file.lines.size() == split(source, '\n').size());
            for (const SourceLine& line : file.lines)
                REQUIRE(std::is_sorted(line.origins.begin(), line.origins.end()));
            ++accepted;
        } catch (const Error& error) {
            REQUIRE(error.fault() == Fault::kernel);
        }
    }
    CHECK(accepted > 100);
}

} // namespace
} // namespace clfilter::test
