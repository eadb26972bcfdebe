// Pictures that follow one another.

#include "codec/frames.hpp"

#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    const MemoryFile file(input);
    Reporter silent;
    FrameReader frames(file.path(), {}, silent);
    while (std::optional<InputFile> frame = frames.next()) {
        const std::string bytes = frame->bytes_at(0, frame->size());
        const std::size_t at = input.find(bytes);
        require(at != std::string_view::npos, "the frames lie in the input, in their order");
        require(!bytes.empty() || input.empty(), "a frame is not empty");
        // A JPEG may be cut short within its signature, whose last byte begins the next one's.
        require(frames.number() <= 1 || begins_frame(bytes) || bytes == "\xFF\xD8",
                "each further frame has a signature");
        input.remove_prefix(at + bytes.size());
    }
}

} // namespace clfilter::fuzz
