#include "support/pixels.hpp"

namespace clfilter::test {

Image image_of(int width, PixelFormat format, const std::vector<int>& samples) {
    const int count = static_cast<int>(samples.size());
    const int row = width * format.channels;
    Image image({width, count / row, format});
    for (int i = 0; i < count; ++i)
        image.set(i % row / format.channels, i / row, i % format.channels, samples[i]);
    return image;
}

std::string samples_of(const Image& image) {
    std::string text;
    for (int y = 0; y < image.height(); ++y) {
        text += y > 0 ? "/ " : "";
        for (int x = 0; x < image.width(); ++x)
            for (int c = 0; c < image.format().channels; ++c)
                text += std::to_string(image.at(x, y, c)) + " ";
    }
    return text.substr(0, text.size() - 1);
}

} // namespace clfilter::test
