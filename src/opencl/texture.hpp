#pragma once

#include "base/scalar.hpp"
#include "opencl/context.hpp"

#include <optional>

namespace clfilter {

/// What one sample of an `image2d_t` is. Each suits one family of read and write functions.
enum class Texel {
    unorm8,  ///< read_imagef
    uint8,   ///< read_imageui
    int32,   ///< read_imagei
    float32, ///< read_imagef, neither rounded nor clipped
};

// The formats that a program may ask for, with the names and the codes that OpenCL gives them.

struct ChannelOrder {
    const char* name;
    unsigned code;
    int channels;
};

inline constexpr std::array<ChannelOrder, 11> channel_orders{{{"r", 0x10B0, 1},
                                                              {"a", 0x10B1, 1},
                                                              {"rg", 0x10B2, 2},
                                                              {"ra", 0x10B3, 2},
                                                              {"rgba", 0x10B5, 4},
                                                              {"bgra", 0x10B6, 4},
                                                              {"argb", 0x10B7, 4},
                                                              {"intensity", 0x10B8, 1},
                                                              {"luminance", 0x10B9, 1},
                                                              {"srgba", 0x10C1, 4},
                                                              {"abgr", 0x10C3, 4}}};

struct ChannelType {
    const char* name;
    unsigned code;
    Scalar sample;
};

inline constexpr std::array<ChannelType, 12> channel_types{{{"snorm_int8", 0x10D0, Scalar::i8},
                                                            {"snorm_int16", 0x10D1, Scalar::i16},
                                                            {"unorm_int8", 0x10D2, Scalar::u8},
                                                            {"unorm_int16", 0x10D3, Scalar::u16},
                                                            {"signed_int8", 0x10D7, Scalar::i8},
                                                            {"signed_int16", 0x10D8, Scalar::i16},
                                                            {"signed_int32", 0x10D9, Scalar::i32},
                                                            {"unsigned_int8", 0x10DA, Scalar::u8},
                                                            {"unsigned_int16", 0x10DB, Scalar::u16},
                                                            {"unsigned_int32", 0x10DC, Scalar::u32},
                                                            {"half_float", 0x10DD, Scalar::f16},
                                                            {"float", 0x10DE, Scalar::f32}}};

struct StatedTexel {
    unsigned order = 0;
    unsigned type = 0;
    Scalar sample = Scalar::u8;
};

struct TextureFormat {
    int width = 0;
    int height = 0;
    int channels = 4; ///< 1 or 4, unless it is stated.
    Texel texel = Texel::unorm8;
    std::optional<StatedTexel> stated; ///< In place of `texel`.

    [[nodiscard]] std::size_t bytes() const {
        const std::size_t sample = stated ? size_of(stated->sample) : texel < Texel::int32 ? 1 : 4;
        return sample * width * height * channels;
    }
};

inline TextureFormat stated_texture(int width, int height, const ChannelOrder& order,
                                    const ChannelType& type) {
    return {width, height, order.channels, Texel::unorm8, {{order.code, type.code, type.sample}}};
}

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
