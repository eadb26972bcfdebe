#include "codec/heif/av1_headers.hpp"

// An AV1 item is a row of open bitstream units, OBUs. Its settings may hold more of them.

namespace clfilter::heif {
namespace {

constexpr std::size_t av1c_header_size = 4;

struct Obu {
    static constexpr int sequence = 1, delimiter = 2, frame_header = 3, tiles = 4, metadata = 5,
                         frame = 6, repeated_header = 7, padding = 15;

    std::string_view bytes;
    std::string_view payload;
    int type = 0;
    bool has_layer = false;
    int temporal_layer = 0;
    int spatial_layer = 0;

    [[nodiscard]] bool is_of_the_picture() const {
        return type >= sequence && type <= repeated_header && type != metadata;
    }
};

/// Calls `visit` with each one. Returns false if the framing is damaged.
template <typename Visit>
bool each_obu(std::string_view data, Visit visit) {
    const std::size_t zeros = trailing_zeros(data);
    while (data.size() > zeros) {
        const int header = static_cast<int>(big_endian(data, 0, 1));
        Obu obu{.type = header >> 3, .has_layer = (header & 4) != 0};
        std::size_t at = 1;
        if (obu.has_layer) {
            const int layer = static_cast<int>(big_endian(data, at++, 1));
            obu.temporal_layer = layer >> 5;
            obu.spatial_layer = layer >> 3 & 3;
        }
        const bool has_size = (header & 2) != 0;
        std::uint64_t size = has_size ? 0 : data.size() - at;
        for (int shift = 0; has_size && shift < 56; shift += 7) {
            const std::uint64_t byte = big_endian(data, at++, 1);
            size |= (byte & 0x7F) << shift;
            if (byte < 0x80)
                break;
        }
        if (obu.type > Obu::padding || at > data.size() || size > data.size() - at)
            return false;
        obu.bytes = data.substr(0, at + size);
        obu.payload = obu.bytes.substr(at);
        visit(obu);
        data.remove_prefix(obu.bytes.size());
    }
    return true;
}

template <typename Visit>
void each_obu(const InputFile& file, std::string_view data, Visit visit) {
    if (!each_obu(data, visit))
        fail_damaged(file, "a part of its image data has a wrong length");
}

/// Of type 0 if there is none.
Obu first_sequence_header(std::string_view data) {
    Obu found;
    each_obu(data, [&](const Obu& obu) {
        if (obu.type == Obu::sequence && found.type == 0)
            found = obu;
    });
    return found;
}

std::string_view obus_of(std::string_view settings) {
    return settings.substr(std::min(av1c_header_size, settings.size()));
}

/// Whether it belongs to the item's operating point, and to no later layer than the item shows.
bool is_chosen(const Obu& obu, const Av1Sequence& sequence, const Item& item) {
    const Property* point = item.property("a1op");
    const Property* last = item.property("lsel");
    const std::size_t index = point ? big_endian(point->body, 0, 1) : 0;
    const int layers = index < sequence.points.size() ? sequence.points[index].layers : 0;
    const int own = 1 << obu.temporal_layer | 0x100 << obu.spatial_layer;
    return !obu.has_layer ||
           ((layers == 0 || (layers & own) == own) &&
            (!last || obu.spatial_layer <= static_cast<int>(big_endian(last->body, 0, 2))));
}

} // namespace

Playable playable_av1(const InputFile& file, const Item& item, std::string_view data, int width,
                      int height) {
    Obu header = first_sequence_header(data);
    if (const Property* av1c = item.property("av1C"); av1c && header.type == 0)
        header = first_sequence_header(obus_of(av1c->body));
    const std::optional<Av1Sequence> sequence = parse_av1_sequence(header.payload);
    if (!sequence)
        fail_damaged(file, "the header of its image data cannot be parsed");

    Playable stream{{sequence->settings, std::string(header.bytes)}, sequence->coding};
    Coding& coding = stream.coding;
    stream.data.reserve(data.size());
    int frames = 0;
    bool is_over = false; // What follows the first temporal unit belongs to a video.
    std::optional<Av1KeyFrame> key;
    each_obu(file, data, [&](const Obu& obu) {
        is_over |= obu.type == Obu::delimiter && frames > 0;
        if (is_over || !obu.is_of_the_picture() || obu.type <= Obu::delimiter ||
            !is_chosen(obu, *sequence, item))
            return;
        if ((obu.type == Obu::frame || obu.type == Obu::frame_header) && frames++ == 0)
            key = parse_av1_key_frame(*sequence, obu.payload);
        stream.data += obu.bytes;
        stream.zero_tail =
            obu.type == Obu::frame || obu.type == Obu::tiles ? trailing_zeros(obu.payload) : 0;
    });
    if (frames == 0)
        fail_damaged(file, "its image data holds no picture");
    if (key && (key->width > coding.frame_width || key->height > coding.frame_height))
        fail_damaged(file, "its image data has another size than its header says");
    // The size of a later layer's frame is not parsed, since the item must state it.
    if (key && frames == 1) {
        coding.sampling.width = key->width;
        coding.sampling.height = key->height;
    } else if (width > 0) {
        coding.sampling.width = std::min(width, coding.frame_width);
        coding.sampling.height = std::min(height, coding.frame_height);
    }
    constexpr int most_references = 8;
    coding.frames = std::min(frames, most_references + 1);
    if (key)
        coding.quantizer = key->quantizer;
    return stream;
}

Cleaned cleaned_av1(const InputFile& file, std::string_view settings, std::string_view data) {
    Cleaned stream;
    const auto filter = [&](std::string_view obus, std::string& kept) {
        each_obu(file, obus, [&](const Obu& obu) {
            // Light levels, the mastering display, and the structure of layers.
            const std::uint32_t kind = big_endian(obu.payload, 0, 1);
            if (obu.is_of_the_picture() || (obu.type == Obu::metadata && kind >= 1 && kind <= 3))
                kept += obu.bytes;
            else
                stream.lacks_something |= obu.type != Obu::padding;
        });
    };
    stream.settings = settings.substr(0, av1c_header_size);
    // Some programs leave other bytes there, which no decoder needs.
    if (each_obu(obus_of(settings), [](const Obu&) {}))
        filter(obus_of(settings), stream.settings);
    else
        stream.lacks_something = true;
    stream.data.reserve(data.size());
    filter(data, stream.data);
    return stream;
}

std::string av1_settings(std::string_view data) {
    const auto sequence = parse_av1_sequence(first_sequence_header(data).payload);
    return sequence ? sequence->settings : "";
}

} // namespace clfilter::heif
