#include "base/text.hpp"
#include "codec/exif.hpp"
#include "codec/fit_metadata.hpp"
#include "codec/heif/builder.hpp"
#include "codec/heif/contents.hpp"
#include "codec/heif/heif.hpp"
#include "codec/heif/map_xmp.hpp"
#include "codec/trailing_data.hpp"
#include "codec/xmp/xmp.hpp"

#include <set>

// The copy is built from nothing, out of what is known to hold no place.

namespace clfilter::heif {
namespace {

/// Those that tell of still pictures.
std::string still_brands(std::string_view brands) {
    std::string kept;
    for (std::size_t at = 0; at + 4 <= brands.size(); at += at == 0 ? 8 : 4)
        if (const std::string_view brand = brands.substr(at, 4);
            is_among(brand, {"avif", "avio", "heic", "heix", "heim", "heis", "mif1",
                             "mif2", "miaf", "MA1A", "MA1B", "MiHA", "MiHB", "MiHE",
                             "MiPr", "MiCm", "tmap", "unif", "1pic", "pred"}) &&
            kept.find(brand) == std::string::npos)
            kept += brand;
    return kept;
}

class Copier {
public:
    Copier(InputFile& input, const Metadata& read, const WriteOptions& options)
        : container_(input, {.memory = SIZE_MAX}), read_(read), options_(options) {
        for (const Loss& loss : container_.losses())
            if (loss != camera_records_loss || !options.strips_location)
                add_loss(lacking_, loss);
    }

    std::vector<Loss> copy_to(AtomicFile& output) {
        choose_pictures();
        for (const Item& item : container_.items()) {
            if (pictures_.contains(item.id))
                copy_picture(item);
            else if (!item.is_picture())
                copy_block(item);
        }
        for (const Item& group : container_.groups())
            copy_group(group);
        const std::string bytes = builder_.file(brands(), container_.primary().id);
        if (bytes.empty())
            output.fail("its pictures have more than 32,767 different properties");
        output.write(bytes);
        return std::move(lacking_.losses);
    }

private:
    void lose_metadata(std::string what) {
        add_loss(lacking_, {Loss::Kind::metadata, std::move(what)});
    }

    [[nodiscard]] std::string brands() const {
        const std::string own =
            std::ranges::count(container_.items(), "av01", &Item::type) > 0 ? "avif" : "heic";
        std::string kept = still_brands(container_.brands());
        if (!container_.brands().starts_with(kept.substr(0, 4)) || kept.empty()) // A sequence's
            kept = still_brands(own + field(0, 4) + "mif1" + kept);
        return kept.substr(0, 4) + field(0, 4) + kept;
    }

    /// Adds `item` and all that it is made of to `found`. False if one of them cannot be copied.
    bool gather(const Item& item, std::set<ItemId>& found) const {
        for (std::vector<const Item*> open{&item}; !open.empty();) {
            const Item& next = *open.back();
            open.pop_back();
            if (pictures_.contains(next.id) || !found.insert(next.id).second)
                continue;
            if (next.is_out_of_reach || refused_.contains(next.id) ||
                std::ranges::any_of(next.properties, &Property::is_unknown_need) ||
                (!next.is_derived() && !next.is_hevc_or_av1() && next.type != "lhv1"))
                return false;
            for (const char* link : {"dimg", "pred", "exbl"})
                for (const ItemId id : next.linked(link))
                    open.push_back(&container_.item(id));
        }
        return true;
    }

    void choose_pictures() {
        // A thumbnail's tiles and alpha go where it goes.
        std::set<ItemId> of_thumbnails;
        for (const Item& item : container_.items()) {
            if (item.linked("thmb").empty() || &item == &container_.primary())
                continue;
            of_thumbnails.insert(item.id);
            std::vector<const Item*> wholes = container_.linked_to(item, "auxl");
            std::erase_if(wholes, [](const Item* map) { return map->linked("auxl").size() > 1; });
            wholes.push_back(&item);
            for (const Item* whole : wholes) {
                of_thumbnails.insert(whole->id);
                for (const ItemId tile : whole->linked("dimg"))
                    if (container_.item(tile).is_hidden)
                        of_thumbnails.insert(tile);
            }
        }
        for (const Item& item : container_.items()) {
            const bool is_thumbnail = of_thumbnails.contains(item.id);
            if (!item.is_picture() || (is_thumbnail && options_.strip))
                continue;
            if (std::set<ItemId> found; gather(item, found))
                pictures_.merge(found);
            else if (refused_.insert(item.id); !is_thumbnail)
                add_loss(lacking_, {.what = "a picture whose coding is not supported"});
        }
        if (!pictures_.contains(container_.primary().id))
            fail_unsupported(container_.file(), fmt::format("copying a picture of the type {}",
                                                            quote(container_.primary().type)));
    }

    /// Without its data, and with only its known properties and its links to what is kept.
    Item kept_of(const Item& item) {
        Item kept{.id = item.id,
                  .type = item.type,
                  .content_type = item.is_xmp() ? item.content_type : "",
                  .is_hidden = item.is_hidden,
                  .is_inline = item.is_inline};
        for (const Property& each : item.properties) {
            const auto body = each.defined_part();
            if (!body)
                lose_metadata(is_among(each.type, {"udes", "altt"})
                                  ? "the picture's description"
                                  : "the property " + quote(each.type));
            else if (!options_.strip || !is_among(each.type, {"crtt", "mdft"}))
                kept.properties.push_back({{each.type, *body}, each.is_essential});
        }
        for (const auto& [link, targets] : item.links) {
            if (!is_among(link, {"dimg", "auxl", "thmb", "cdsc", "prem", "base", "pred", "exbl"})) {
                lose_metadata("the link " + quote(link));
                continue;
            }
            for (const ItemId target : targets)
                if (pictures_.contains(target))
                    kept.links[link].push_back(target);
        }
        return kept;
    }

    /// The fields that say how a derived picture is made.
    static std::string_view recipe_of(const Item& item, std::string_view data) {
        constexpr std::size_t longest_tone_map = 142; // By ISO 21496-1, with three channels.
        const std::size_t size = 4 << (big_endian(data, 1, 1) & 1);
        return data.substr(0, item.type == "grid"   ? 4 + size
                              : item.type == "iovl" ? 10 + size * (1 + item.linked("dimg").size())
                              : item.type == "tmap" ? longest_tone_map
                                                    : 0);
    }

    void copy_picture(const Item& item) {
        Item kept = kept_of(item);
        const std::string data = container_.data(item);
        const std::string_view own = item.type == "av01"   ? "av1C"
                                     : item.type == "hvc1" ? "hvcC"
                                     : item.type == "lhv1" ? "lhvC"
                                                           : "";
        std::erase_if(kept.properties, [&](const Property& each) {
            return is_among(each.type, {"av1C", "hvcC", "lhvC"}) &&
                   (each.type != own || each.body.data() != item.property(own)->body.data());
        });
        if (item.is_derived()) {
            builder_.add(kept, builder_.keep(std::string(recipe_of(item, data))));
            return;
        }
        const std::string_view settings = item.property(own) ? item.property(own)->body : "";
        Cleaned stream =
            own == "av1C" ? cleaned_av1(container_.file(), settings, data)
                          : cleaned_hevc(container_.file(), settings,
                                         own == "hvcC" ? hvcc_header_size : lhvc_header_size, data);
        if (stream.lacks_something)
            lose_metadata("the private data inside its coded picture");
        // That gives the sizes of the layers, as an aid to showing the first ones early.
        if (stream.data.size() != data.size())
            std::erase_if(kept.properties, [](const auto& each) { return each.type == "a1lx"; });
        for (Property& each : kept.properties)
            if (each.type == own)
                each.body = *settings_.insert(stream.settings).first;
        builder_.add(kept, builder_.keep(std::move(stream.data)));
    }

    void copy_block(const Item& item) {
        const std::span<const ItemId> subjects = item.linked("cdsc");
        const auto is_kept = [&](ItemId id) { return pictures_.contains(id); };
        if (item.is_out_of_reach || (item.type != "Exif" && !item.is_xmp())) {
            if (item.content_type.starts_with("video/"))
                add_loss(lacking_, video_loss);
            else
                lose_metadata(item.is_xmp() ? "the XMP, which is compressed"
                                            : "a block of the camera's own data");
            return;
        }
        if (!subjects.empty() && std::ranges::none_of(subjects, is_kept))
            return;
        const std::string data = container_.data(item);
        std::string left = item.is_xmp() ? stripped_xmp(data, subjects) : stripped_exif(data);
        if (!left.empty())
            builder_.add(kept_of(item), builder_.keep(std::move(left)));
    }

    Metadata stripped(Metadata block) {
        strip_metadata(block, options_);
        const bool lacks_video =
            std::ranges::count(container_.losses(), Loss::Kind::content, &Loss::kind) > 0;
        fit_xmp(block, {.keeps_further_pictures = !lacks_video});
        for (const Loss& loss : block.losses)
            add_loss(lacking_, loss);
        return block;
    }

    std::string stripped_exif(std::string_view data) {
        Metadata block{.xmp = read_.xmp};
        take_exif(block, exif_in(data));
        const std::string exif = stripped(std::move(block)).exif;
        // Apple's programs look for the prefix that a JPEG has.
        const std::string_view prefix =
            data.substr(0, 10).ends_with(exif_prefix) ? exif_prefix : "";
        return exif.empty() ? "" : field(prefix.size(), 4).append(prefix).append(exif);
    }

    std::string stripped_xmp(const std::string& data, std::span<const ItemId> subjects) {
        const auto is_map = [&](ItemId id) {
            if (!pictures_.contains(id) || id == container_.primary().id)
                return false;
            const Item& subject = container_.item(id);
            return subject.is_hidden || subject.type == "tmap" || !subject.linked("auxl").empty();
        };
        if (subjects.empty() || !std::ranges::all_of(subjects, is_map))
            return stripped({.exif = read_.exif, .xmp = data}).xmp;
        MapXmp kept = map_xmp_of(data);
        if (kept.lacks_something)
            lose_metadata("a part of the XMP of its gain map, depth map or mattes");
        return std::move(kept.packet);
    }

    void copy_group(const Item& group) {
        if (!is_among(group.type, {"altr", "ster", "brst", "tsyn", "albc", "favc", "eqiv", "iaug",
                                   "aebr", "wbbr", "fobr", "afbr", "dobr", "pano"})) {
            lose_metadata("the group " + quote(group.type));
            return;
        }
        Item kept = kept_of(group);
        std::ranges::copy_if(group.members, std::back_inserter(kept.members),
                             [&](ItemId id) { return pictures_.contains(id); });
        if (kept.members.size() >= std::clamp<std::size_t>(group.members.size(), 1, 2))
            builder_.add_group(std::move(kept));
    }

    Container container_;
    const Metadata& read_; ///< One of its blocks may name a place that a caption in another has.
    const WriteOptions& options_;
    std::set<ItemId> pictures_; ///< Those that are kept.
    std::set<ItemId> refused_;
    std::set<std::string> settings_;
    Builder builder_;
    Metadata lacking_;
};

} // namespace
} // namespace clfilter::heif

namespace clfilter {

std::vector<Loss> copy_heif(InputFile& input, const Metadata& read, AtomicFile& output,
                            const WriteOptions& options) {
    return heif::Copier(input, read, options).copy_to(output);
}

} // namespace clfilter
