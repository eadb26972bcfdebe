#include "opencl/texture.hpp"

#include "base/text.hpp"
#include "opencl/api.hpp"

#include <array>

namespace clfilter {

Texture::Texture(const Context& context, const TextureFormat& format) : format_(format) {
    constexpr std::array<cl_channel_type, 4> types{CL_UNORM_INT8, CL_UNSIGNED_INT8, CL_SIGNED_INT32,
                                                   CL_FLOAT};
    image_ = checked(Fault::kernel, "create an image2d_t", [&] {
        const std::size_t widest = context.device().getInfo<CL_DEVICE_IMAGE2D_MAX_WIDTH>();
        const std::size_t tallest = context.device().getInfo<CL_DEVICE_IMAGE2D_MAX_HEIGHT>();
        if (static_cast<std::size_t>(format.width) > widest ||
            static_cast<std::size_t>(format.height) > tallest)
            throw Error(
                Fault::file, "this needs an image2d_t of {}x{}, and the largest on {} is {}x{}",
                format.width, format.height, printable(context.info().name), widest, tallest);
        return std::make_shared<cl::Image2D>(
            context.handle(), CL_MEM_READ_WRITE,
            format.stated ? cl::ImageFormat(format.stated->order, format.stated->type)
                          : cl::ImageFormat(format.channels == 1 ? CL_R : CL_RGBA,
                                            types.at(static_cast<int>(format.texel))),
            format.width, format.height);
    });
}

Sampler::Sampler(const Context& context, const SamplerMode& mode) {
    constexpr std::array<cl_addressing_mode, 5> addresses{
        CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT,
        CL_ADDRESS_NONE};
    sampler_ = checked(Fault::kernel, "create a sampler", [&] {
        return std::make_shared<cl::Sampler>(context.handle(), mode.normalized ? CL_TRUE : CL_FALSE,
                                             addresses.at(static_cast<int>(mode.address)),
                                             mode.linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST);
    });
}

} // namespace clfilter
