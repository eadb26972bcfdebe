#pragma once

#include "engine/arguments.hpp"
#include "engine/executor.hpp"
#include "engine/storage.h"
#include "user_kernel/run/user_kernel.hpp"

namespace clfilter {

/// Pixels on the device, in a plane or as a user's kernel has them.
struct PixelView {
    Buffer buffer;
    PlaneInfo info{};
    Storage form;

    static PixelView of_plane(const Operand& plane, Border border);
    /// To read the picture of `size` that begins inside `pad`, in memory for `told` pixels. The
    /// memory begins with row `top`.
    static PixelView to_read(const Buffer& buffer, const Storage& storage, ImageSize told, Pad pad,
                             ImageSize size, int top, Border border);
    /// To write all of such memory.
    static PixelView to_write(const Buffer& buffer, const Storage& storage, ImageSize told,
                              Pad pad);
};

/// Pixel (x, y) of `to` is pixel (left + x, top + y) of `from`, under its border rule.
struct Conversion {
    PixelView from;
    PixelView to;
    int left = 0;
    int top = 0;
    /// Unless it is carried, alpha is that of `alpha`, or else opaque.
    bool carries_alpha = true;
    std::optional<PixelView> alpha;
    /// The tally of a conversion that has read `alpha`, and so knows whether it is opaque.
    std::optional<Buffer> alpha_tally;
    std::optional<Buffer> twin; ///< It gets the same bytes as `to`.
    bool examines = false;      ///< Whether the tally must tell of NaN and of clipping.
};

using Tally = std::array<std::uint32_t, TALLY_COUNT>;

/// Converts pixels on the device, and keeps a tally of what it meets.
class PixelConverter {
public:
    PixelConverter(Executor& executor, Shape shape);

    void run(const Conversion& conversion);
    [[nodiscard]] const Buffer& tally_buffer() const { return *tally_; }
    [[nodiscard]] Tally tally() const;

private:
    void move_words(const Conversion& conversion);
    void convert_pixels(const Conversion& conversion);
    /// Adds the arguments that both kernels take to those that `add` sets.
    void launch(const std::string& name, std::vector<std::string> defines,
                const Conversion& conversion, int columns,
                const std::function<void(Arguments&)>& add);

    Executor& executor_;
    bool on_gpu_;
    std::shared_ptr<const Buffer> tally_;
};

} // namespace clfilter
