#pragma once

#include "opencl/context.hpp"

namespace clfilter {

/// What one sample of an `image2d_t` is. Each suits one family of read and write functions.
enum class Texel {
    unorm8,  ///< read_imagef
    uint8,   ///< read_imageui
    int32,   ///< read_imagei
    float32, ///< read_imagef, neither rounded nor clipped
};

struct TextureFormat {
    int width = 0;
    int height = 0;
    int channels = 4; ///< 1 or 4.
    Texel texel = Texel::unorm8;

    [[nodiscard]] std::size_t bytes() const {
        return std::size_t{texel < Texel::int32 ? 1U : 4U} * width * height * channels;
    }
};

/// An `image2d_t`. Copies refer to the same memory.
class Texture {
public:
    Texture(const Context& context, const TextureFormat& format);

    [[nodiscard]] const TextureFormat& format() const { return format_; }
    [[nodiscard]] const cl::Image2D& handle() const { return *image_; }

private:
    TextureFormat format_;
    std::shared_ptr<cl::Image2D> image_;
};

struct SamplerMode {
    enum class Address { clamp_to_edge, clamp, repeat, mirror, none };

    bool normalized = false;
    Address address = Address::clamp_to_edge;
    bool linear = false;
};

/// A `sampler_t`.
class Sampler {
public:
    Sampler(const Context& context, const SamplerMode& mode);

    [[nodiscard]] const cl::Sampler& handle() const { return *sampler_; }

private:
    std::shared_ptr<cl::Sampler> sampler_;
};

} // namespace clfilter
