#pragma once

#include "base/loss.hpp"
#include "codec/input_file.hpp"

#include <optional>

// What follows the end of an image in its file.

namespace clfilter {

inline const Loss video_loss{.what = "the video that follows the image"};

/// Whether all the bytes from `begin` to `end` are among the `fillers`.
bool is_padding(InputFile& file, std::uint64_t begin, std::uint64_t end,
                std::string_view fillers = {"\0\xFF", 2});
/// The offset of the first byte from `offset` on that is not padding; nothing if there is none.
std::optional<std::uint64_t> past_padding(InputFile& file, std::uint64_t offset);
/// Whether `bytes` begin a HEIC or AVIF file, which has the form of a video.
bool begins_heif(std::string_view bytes);
/// Whether `bytes` begin with the signature of an image file.
bool begins_picture(std::string_view bytes);
/// Whether the file's own first bytes recur between `from` and `to`. Past stray bytes, only that
/// tells a further frame from a picture inside an archive or a video.
bool begins_again(InputFile& file, std::uint64_t from, std::uint64_t to = UINT64_MAX);
/// The Error for pictures that stand one after another.
[[noreturn]] void refuse_several_pictures(const InputFile& file);
/// Names the bytes from `offset` to the end of the file.
Loss trailing_loss(InputFile& file, std::uint64_t offset);
/// All of the above, for a format whose image says nothing of what follows it.
std::optional<Loss> check_trailing_data(InputFile& file, std::uint64_t offset);

} // namespace clfilter
