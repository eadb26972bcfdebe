#include "verify/diff_pictures.hpp"

#include "base/hash.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "source/directive.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

/// A name that had to be changed gets a hash, so that it stays apart from others.
std::string file_stem(const std::string& name) {
    std::string stem = name.substr(0, 80);
    std::replace_if(
        stem.begin(), stem.end(), [](char c) { return !is_word_char(c) && c != '-'; }, '_');
    return stem == name ? stem : stem + "-" + digest(name).substr(0, 6);
}

/// Black where they agree. Even one level of difference is plainly red; large ones are yellow.
Image difference_picture(const Image& expected, const Image& actual) {
    Image picture(expected.extent().with({3, Sample::u8}));
    for (int y = 0; y < picture.height(); ++y) {
        for (int x = 0; x < picture.width(); ++x) {
            double largest = 0;
            for (int c = 0; c < expected.format().channels; ++c) {
                const double wanted = expected.value(x, y, c);
                const double got = actual.value(x, y, c);
                largest = std::isnan(wanted) != std::isnan(got)
                              ? HUGE_VAL
                              : std::fmax(largest, std::abs(wanted - got));
            }
            picture.set(x, y, 0, largest > 0 ? 255 : 0);
            picture.set(x, y, 1,
                        static_cast<int>(std::min(largest / expected.format().unit(), 255.0)));
        }
    }
    return picture;
}

void write_pictures(const std::string& folder, const std::string& name, const Pictures& pictures) {
    std::error_code failure;
    fs::create_directories(folder, failure);
    if (failure)
        throw Error(Fault::file, About{printable(folder)}, "cannot create the folder: {}",
                    failure.message());
    const std::string stem = fs::path(folder) / file_stem(name);
    for (const auto& [role, image] : {std::pair{"input", &pictures.input},
                                      {"expected", &pictures.expected},
                                      {"actual", &pictures.actual}})
        save_image(fmt::format("{}-{}.{}", stem, role, image->format().is_float() ? "npy" : "png"),
                   *image);
    if (pictures.expected.extent() == pictures.actual.extent())
        save_image(stem + "-diff.png", difference_picture(pictures.expected, pictures.actual));
}

} // namespace

void write_diff_pictures(const std::string& folder, const std::string& subject,
                         const Verdict& verdict) {
    for (const Failure& failure : verdict.failures)
        if (!folder.empty() && failure.pictures)
            write_pictures(folder, fmt::format("{}-{}", subject, failure.failed.number),
                           *failure.pictures);
}

} // namespace clfilter
