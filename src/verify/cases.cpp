#include "verify/cases.hpp"

#include "base/hash.hpp"

namespace clfilter {
namespace {

template <typename T>
std::vector<T> choices(const std::optional<T>& fixed, std::vector<T> all) {
    return fixed ? std::vector{*fixed} : all;
}

} // namespace

std::string Case::describe() const {
    return fmt::format("{}, {}, shape {}, border {}, strips of {}", extent.name(),
                       content_names.at(static_cast<int>(content)),
                       run.shape ? shape_names.at(static_cast<int>(*run.shape)) : "auto",
                       border_names.at(static_cast<int>(run.rules.border)),
                       run.strip_rows > 0 ? std::to_string(run.strip_rows) + " rows"
                                          : "the default height");
}

std::vector<Case> make_cases(const Filter& filter, const Sweep& sweep) {
    constexpr std::array strip_heights{0, 0, 1, 2, 3, 5, 8, 13, 32};
    Random random(sweep.seed ^ hash64(filter.name));
    std::vector<Case> cases;
    int number = 0;
    const auto add = [&](const std::string& settings, PixelFormat format, Shape shape,
                         Border border) {
        const auto [width, height] = awkward_size(random);
        const int strip_rows = random.pick(strip_heights);
        const auto content = static_cast<Content>(random.between(0, content_names.size() - 1));
        const std::uint64_t seed = random.next();
        ++number;
        if (sweep.only_case.value_or(number) == number)
            cases.push_back({number,
                             settings,
                             {width, height, format},
                             content,
                             seed,
                             {{border}, shape, sweep.strip_rows.value_or(strip_rows), seed}});
    };
    for (const PixelFormat format : choices(sweep.format, pixel_formats()))
        for (const Shape shape : choices(sweep.shape, {Shape::cpu, Shape::gpu}))
            for (const std::string& settings : choices(sweep.settings, filter.trials))
                for (const Border border :
                     choices(sweep.border, {Border::clamp, Border::mirror, Border::zero}))
                    add(settings, format, shape, border);
    return cases;
}

} // namespace clfilter
