#pragma once

#include "codec/heif/container.hpp"
#include "codec/heif/layout.hpp"
#include "codec/metadata_size.hpp"

// Which items of a file are its pages, and what the others mean for one of them.

namespace clfilter::heif {

struct Contents {
    /// The pictures that are meant to be shown, the main one first.
    std::vector<const Item*> pages;
    /// The boxes and the pictures that belong to none of them.
    std::vector<Loss> losses;
};

Contents contents_of(const Container& container);

/// The metadata of a page with this `layout`. Its losses are only the page's own.
Metadata metadata_of(const Container& container, const Item& page, const Layout& layout,
                     const Limits& limits);

/// The data of an item `Exif`, from its byte-order mark on.
std::string_view exif_in(std::string_view data);

} // namespace clfilter::heif
