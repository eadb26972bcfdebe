#pragma once

#include "base/scalar.hpp"
#include "base/sizes.hpp"
#include "graph/rules.hpp"
#include "user_kernel/infer/expression.hpp"
#include "user_kernel/run/split_launch.hpp"

#include <functional>
#include <optional>

// A user's kernel as data: what to build, what to pass it and where its pixels are.

namespace clfilter {

/// The values are those of kernels/engine/forms.cl. `planar` is all red, then all green,
/// then all blue. Only a plane has `gray_alpha`.
enum class Layout { rgba, bgra, rgb, gray, planar, bgr, gray_alpha };
inline constexpr std::array layout_names{"rgba", "bgra", "rgb", "gray", "planar", "bgr"};

/// The columns on each side of a picture, and the rows above and below it.
struct Pad {
    int x = 0;
    int y = 0;

    [[nodiscard]] bool is_none() const { return x == 0 && y == 0; }
    [[nodiscard]] ImageSize around(ImageSize size) const {
        return {size.width + 2 * x, size.height + 2 * y};
    }
    friend auto operator<=>(Pad, Pad) = default;
};

/// How a kernel wants its pixels. Rows are packed.
struct Storage {
    Layout layout = Layout::rgba;
    Scalar sample = Scalar::u8;
    int white = 255;
    int lanes = 1;              ///< Samples to one element of the kernel's pointer.
    std::optional<Texel> texel; ///< Set for an `image2d_t`.

    [[nodiscard]] int channels() const {
        return layout == Layout::gray ? 1 : layout <= Layout::bgra ? 4 : 3;
    }
    /// From one pixel to the next.
    [[nodiscard]] int samples_apart() const { return layout == Layout::planar ? 1 : channels(); }
    /// Whole elements, of which the last may be only partly pixels.
    [[nodiscard]] std::size_t elements(int width, int height) const {
        return divide_up<std::size_t>(std::size_t{1} * width * height * channels(), lanes);
    }
    [[nodiscard]] std::size_t bytes(int width, int height) const {
        return elements(width, height) * lanes * size_of(sample);
    }
    /// Whether it can hold numbers below black or above white.
    [[nodiscard]] bool is_unrounded() const { return sample > Scalar::u16; }
    /// Lets an image that is read or written as floats hold them as they are.
    void use_float_texels() {
        if (texel == Texel::unorm8)
            *this = {layout, Scalar::f32, 1, lanes, Texel::float32};
    }
    friend bool operator==(const Storage&, const Storage&) = default;
};

struct UserArgument {
    enum class Kind { value, buffer, image, sampler, local };

    Kind kind = Kind::value;
    std::string name;     ///< As the user wrote it.
    Bytes bytes;          ///< A value, or the first content of a buffer or image.
    std::size_t size = 0; ///< In bytes, of memory of any kind. Past `bytes` a buffer holds zeros.
    TextureFormat texture;
    SamplerMode sampler;
    bool writable = false;
    /// If its content is three planes, the arguments that get one each. It is itself the first.
    std::vector<int> planes;
    std::optional<int> same_as; ///< An earlier argument, whose memory this value is.

    [[nodiscard]] bool has_memory() const { return kind == Kind::buffer || kind == Kind::image; }
};

struct UserLaunch {
    std::vector<UserArgument> arguments;
    Ids ids;
    /// It may take indexes from its data. Where nothing fences a buffer, that needs far wider
    /// bands.
    bool wide_bands = false;
};

/// A kernel of a user's program.
struct EntryPoint {
    std::shared_ptr<const std::string> text; ///< Sanitized.
    std::string name;
    std::string label;   ///< For messages: "my.cl: kernel 'blur'".
    std::string options; ///< For the compiler.
};

/// A launch over one image or strip, without the pixels.
struct PixelLaunch {
    UserLaunch launch;
    /// The sizes that the kernel is told. `@multiple` and `@round=image` add to the images' own.
    ImageSize in;
    ImageSize out;
    ImageSize result; ///< The part of `out` that is the picture.
};

/// An argument that holds a picture or a buffer which the chain knows by a name.
struct NamedArgument {
    int index = 0;
    std::string name;
    bool is_new = false; ///< The kernel makes it, from zeros. A new picture has the output's size.
    bool is_array = false; ///< It is no picture, and of `storage` only the sample counts.
    bool changes = false;  ///< Afterwards the name stands for what the kernel has left there.
    Storage storage;
    /// The size of what it is really given, if that is an array or an image2d_t. A trial has none.
    std::optional<std::size_t> bytes;
    std::optional<ImageSize> size;
};

/// Whose alpha a kernel's picture has.
enum class AlphaSource {
    input,
    kernel,
    filtered, ///< The kernel's, if the input has any.
};

/// A kernel that filters an image. An output starts as a copy of the input if it `starts_as_input`
/// and has its size, and else as zeros.
struct UserKernel {
    EntryPoint entry;
    /// Which arguments hold the pixels. They are the same one for a kernel that works in place.
    std::optional<int> input;
    std::optional<int> output;
    std::vector<int> input_planes; ///< Empty unless each colour has an argument.
    std::vector<int> output_planes;
    Storage in;
    Storage out;
    std::vector<NamedArgument> named;
    Pad pad; ///< Around the input.
    /// If set, the kernel may be given strips with this many more rows on each side, as if each
    /// were an image.
    std::optional<int> halo;
    AlphaSource alpha = AlphaSource::input;
    int repeat = 1;
    bool starts_as_input = true;
    bool scale_is_stated = false;
    std::optional<int> real_white; ///< Set if its chain has decided the scale of its reals.
    bool precedes_kernel = false;  ///< The next filter is a user's kernel too.
    std::string guess;             ///< The words that clfilter has chosen and that could be wrong.
    /// The launch, but for the arguments that hold the pictures above.
    std::function<PixelLaunch(ImageSize, Border, std::optional<int> white)> values_for;

    [[nodiscard]] PixelLaunch launch_for(ImageSize size, Border border = Border::clamp) const;
    [[nodiscard]] bool in_place() const { return input && input == output; }
    [[nodiscard]] Pad output_pad() const { return in_place() ? pad : Pad(); }
    [[nodiscard]] Pad pad_of(const NamedArgument& other) const {
        return other.is_new || other.storage.texel ? Pad() : pad;
    }
};

/// "under clfilter's guess ..., FAULT", since that may be its cause; or just the fault, if nothing
/// was guessed.
std::string under_guess(const std::string& guess, const std::string& fault);

} // namespace clfilter
