#include "user_kernel/infer/names.hpp"

#include "base/text.hpp"
#include "support/check.hpp"
#include "user_kernel/infer/expression.hpp"

namespace clfilter::test {
namespace {

TEST_CASE("names have the roles that people mean") {
    const std::pair<Role, const char*> table[] = {
        {Role::width, "width w cols nCols IMG_W image_width iImageWidth imgwidth srcW W"},
        {Role::height, "height h rows numRows uiImageHeight"},
        {Role::channels, "channels nchannels numOfChannels pixelPitch"},
        {Role::stride, "stride step inStep pitch BPL widthStep"},
        {Role::count, "size count n numPixels"},
        {Role::mask_side, "windowSize kernel_size ksize"},
        {Role::mask_width, "filterWidth maskCols"},
        {Role::mask_radius, "radius halfFilterSize"},
        {Role::tile_width, "localWidth TILE_W"},
        {Role::unknown, "lineWidth gain bandwidth stepSize a threshold"}};
    for (const auto& [role, names] : table)
        for (const std::string_view name : split(names, ' '))
            CHECK_MESSAGE(meaning_of(std::string(name)).role == role, std::string(name));
}

TEST_CASE("expressions follow their type") {
    const ImageSize size{10, 3};
    CHECK(evaluate_list("(w+3)/4*4, -h%2, w*.25", Scalar::i32, size) ==
          std::vector<Number>{12, -1, 2});
    CHECK(evaluate_list("1/4,1e1,2.5f", Scalar::f32, size) == std::vector<Number>{0.25, 10, 2.5});
    CHECK(evaluate_list("3037000499*3037000499, -9223372036854775807/-3, -9223372036854775807%10",
                        Scalar::i64,
                        {}) == std::vector<Number>{9223372030926249001, 3074457345618258602, -7});
    CHECK(evaluate_list("18446744073709551615", Scalar::u64, {})[0] == UINT64_MAX);
    for (const std::string& text : std::vector<std::string>{"256", "-1", "1/0", "", "1 2", "(1",
                                                            "w", "nan", std::string(9999, '(')})
        CHECK_FALSE(error_from(Fault::usage, [&] { evaluate_list(text, Scalar::u8, {}); }).empty());
}

} // namespace
} // namespace clfilter::test
