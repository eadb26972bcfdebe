#include "codec/heif/builder.hpp"
#include "codec/heif/stream.hpp"

// An HEVC item is a row of NAL units, each after its length. Its settings hold more of them.

namespace clfilter::heif {
namespace {

using namespace std::string_view_literals;

struct Nal {
    static constexpr int vps = 32, sps = 33, pps = 34, filler = 38, prefix_sei = 39,
                         suffix_sei = 40;

    std::string_view bytes;

    [[nodiscard]] int type() const { return static_cast<int>(big_endian(bytes, 0, 1) >> 1 & 63); }
    [[nodiscard]] int layer() const { return static_cast<int>(big_endian(bytes, 0, 2) >> 3 & 63); }
    [[nodiscard]] bool is_slice() const { return type() <= 9 || (type() >= 16 && type() <= 21); }
    [[nodiscard]] bool is_parameter_set() const { return type() >= vps && type() <= pps; }
    [[nodiscard]] bool describes_more_layers() const {
        return type() == vps && (big_endian(bytes, 2, 2) >> 4 & 63) > 0;
    }
    /// Without the header, and the bytes that keep it from looking like a start code.
    [[nodiscard]] std::string payload() const {
        std::string plain;
        int zeros = 0;
        for (const char byte : bytes.substr(2)) {
            if (zeros < 2 || byte != 3)
                plain += byte;
            zeros = byte == 0 ? zeros + 1 : 0;
        }
        return plain;
    }
};

std::size_t length_size_of(const InputFile& file, std::string_view settings,
                           std::size_t header_size) {
    if (settings.size() <= header_size)
        fail_damaged(file, "a picture lacks its decoder's settings");
    return (settings[header_size - 1] & 3) + 1;
}

/// Both return the units for which `keeps` holds, framed as before.
template <typename Keeps>
std::string filter_settings(const InputFile& file, std::string_view settings,
                            std::size_t header_size, Keeps keeps) {
    BoxReader reader(file, {"hvcC", settings});
    const std::string_view header = reader.bytes(header_size);
    std::string arrays;
    std::size_t array_count = 0;
    for (std::uint32_t left = reader.number(1); left > 0; --left) {
        const std::string_view kind = reader.bytes(1);
        std::string units;
        std::size_t count = 0;
        for (std::uint32_t more = reader.number(2); more > 0; --more) {
            if (const Nal nal{reader.bytes(reader.number(2))};
                nal.bytes.size() >= 2 && keeps(nal)) {
                units += field(nal.bytes.size(), 2).append(nal.bytes);
                ++count;
            }
        }
        if (count > 0) {
            arrays.append(kind).append(field(count, 2)).append(units);
            ++array_count;
        }
    }
    return std::string(header) + field(array_count, 1) + arrays;
}

template <typename Keeps>
std::string filter_nals(const InputFile& file, std::string_view data, std::size_t length_size,
                        std::size_t new_length_size, Keeps keeps) {
    std::string kept;
    kept.reserve(data.size());
    const std::size_t end = data.size() - trailing_zeros(data);
    for (std::size_t at = 0; at < end;) {
        const std::size_t size = big_endian(data, at, length_size);
        at += length_size;
        if (size < 2 || at > data.size() || size > data.size() - at)
            fail_damaged(file, "a part of its image data has a wrong length");
        if (const Nal nal{data.substr(at, size)}; keeps(nal))
            kept.append(field(size, new_length_size)).append(nal.bytes);
        at += size;
    }
    return kept;
}

/// Whether each message is about timing, checksums, colour, layers or depth, or is x265's list of
/// its options.
bool has_only_known_messages(const Nal& sei) {
    constexpr auto known = std::to_array<std::size_t>(
        {0, 1, 6, 45, 47, 128, 129, 132, 136, 137, 141, 142, 144, 147, 148, 149, 165, 176, 177});
    constexpr auto x265 = "\x2C\xA2\xDE\x09\xB5\x17\x47\xDB\xBB\x55\xA4\xFE\x7F\xC2\xFC\x4Ex265"sv;
    const std::string payload = sei.payload();
    std::string_view rest = payload;
    rest.remove_suffix(trailing_zeros(rest));
    const auto number = [&] {
        std::size_t sum = 0;
        for (std::size_t part = 255; part == 255 && !rest.empty(); rest.remove_prefix(1))
            sum += part = big_endian(rest, 0, 1);
        return sum;
    };
    while (rest.size() > 1) {
        const std::size_t type = number();
        const std::size_t size = number();
        if (size > rest.size() ||
            (std::ranges::count(known, type) == 0 && !(type == 5 && rest.starts_with(x265))))
            return false;
        rest.remove_prefix(size);
    }
    return true;
}

} // namespace

Playable playable_hevc(const InputFile& file, const Item& item, std::string_view data, int width,
                       int height) {
    const Property* hvcc = item.property("hvcC");
    const std::string_view settings = hvcc ? hvcc->body : "";
    const std::size_t length_size = length_size_of(file, settings, hvcc_header_size);
    Playable stream;
    Coding& coding = stream.coding;
    int pictures = 0;
    const auto is_needed = [&](const Nal& nal) {
        if (nal.layer() != 0 || (!nal.is_slice() && !nal.is_parameter_set()))
            return false;
        stream.has_more_layers |= nal.describes_more_layers();
        if (nal.type() == Nal::sps) {
            const std::optional<Coding> found = coding_of_sps(nal.payload());
            if (!found)
                fail_damaged(file, "the header of its image data cannot be parsed");
            const Coding before = coding;
            if (before.sampling.width == 0 ||
                (found->sampling.width == width && found->sampling.height == height))
                coding = *found;
            coding.frame_width = std::max(before.frame_width, found->frame_width);
            coding.frame_height = std::max(before.frame_height, found->frame_height);
        }
        stream.zero_tail = nal.is_slice() ? trailing_zeros(nal.bytes) : 0;
        if (nal.is_slice() && big_endian(nal.bytes, 2, 1) >= 0x80)
            ++pictures;
        // The escapes leave no room for a run of zeros.
        if (nal.bytes.substr(0, nal.bytes.size() - trailing_zeros(nal.bytes))
                .find("\0\0\0\0\0\0\0\0"sv) != std::string_view::npos)
            fail_damaged(file, "a part of its image data is overwritten with zeros");
        return true;
    };
    stream.settings = filter_settings(file, settings, hvcc_header_size, is_needed);
    stream.data = filter_nals(file, data, length_size, 4, is_needed);
    if (pictures == 0 || coding.sampling.width == 0)
        fail_damaged(file, "its image data holds no picture");
    if (pictures > 1)
        fail_unsupported(file, "an item of several coded pictures");
    if (coding.sampling.bits == 0)
        fail_unsupported(file, "chroma of another depth than luma");

    // libheif believes these fields, and some versions take every length to have 4 bytes.
    const Sampling& sampling = coding.sampling;
    const int chroma = sampling.is_grey ? 0 : 3 - sampling.shift_x - sampling.shift_y;
    stream.settings[16] = static_cast<char>(0xFC | chroma);
    stream.settings[17] = stream.settings[18] = static_cast<char>(0xF8 | (sampling.bits - 8));
    stream.settings[hvcc_header_size - 1] |= 3;
    return stream;
}

Cleaned cleaned_hevc(const InputFile& file, std::string_view settings, std::size_t header_size,
                     std::string_view data) {
    const std::size_t length_size = length_size_of(file, settings, header_size);
    Cleaned stream;
    const auto is_known = [&](const Nal& nal) {
        const bool is_sei = nal.type() == Nal::prefix_sei || nal.type() == Nal::suffix_sei;
        const bool keeps = nal.is_slice() || (nal.type() >= Nal::vps && nal.type() < Nal::filler) ||
                           (is_sei && has_only_known_messages(nal));
        stream.lacks_something |= !keeps && nal.type() != Nal::filler;
        return keeps;
    };
    stream.settings = filter_settings(file, settings, header_size, is_known);
    stream.data = filter_nals(file, data, length_size, length_size, is_known);
    return stream;
}

} // namespace clfilter::heif
