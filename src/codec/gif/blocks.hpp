#pragma once

#include "codec/codec.hpp"

// The blocks of a GIF, apart from their compressed pixels.

namespace clfilter {

struct GifFrame {
    enum class Disposal { keep, clear, restore };

    int left = 0;
    int top = 0;
    int width = 0;
    int height = 0;
    bool interlaced = false;
    int transparent = -1; ///< The index that draws nothing, if any.
    Disposal disposal = Disposal::keep;
    Timing timing{0, 100};
    std::string palette;    ///< Its own or else the file's: red, green and blue.
    std::uint64_t data = 0; ///< The offset of its compressed pixels.
};

/// Walks through a file from its start.
class GifBlocks {
public:
    /// Carries or accounts for all but the frames in `metadata`, unless that is null.
    GifBlocks(InputFile& file, Metadata* metadata);

    /// The size that the file claims.
    [[nodiscard]] const Extent& screen() const { return screen_; }
    /// As in Timing, by what has been read so far.
    [[nodiscard]] std::uint32_t plays() const { return plays_; }
    /// Nothing at the end. A first frame that is cut short fails only when it is decoded.
    std::optional<GifFrame> next_frame();

private:
    std::string read_palette(int flags);
    void read_frame(GifFrame& frame);
    void read_control(GifFrame& frame);
    void read_extension(int label);
    void read_application();
    /// Joins a chain of blocks, or gives nothing if that has more than `limit` bytes.
    std::optional<std::string> read_chain(std::size_t limit, bool with_sizes = false);
    void lose(Loss::Kind kind, std::string what);
    void check_open_end(bool frame_announced);

    InputFile& file_;
    Cursor cursor_;
    Metadata* metadata_;
    Extent screen_;
    std::string palette_;
    int frames_ = 0;
    std::uint32_t plays_ = 1;
    bool cut_in_frame_ = false;
};

} // namespace clfilter
