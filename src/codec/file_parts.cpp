#include "codec/file_parts.hpp"

#include "base/bytes.hpp"
#include "base/text.hpp"
#include "codec/bmp/header.hpp"
#include "codec/npy/npy.hpp"
#include "codec/pfm.hpp"
#include "codec/pnm/pnm.hpp"

#include <algorithm>

namespace clfilter {
namespace {

using namespace std::string_view_literals;

void account_for_gap(InputFile& file, std::uint64_t begin, std::uint64_t end, Metadata& metadata) {
    if (begin >= end || past_padding(file, begin).value_or(end) >= end)
        return;
    if (begins_again(file, begin, end))
        refuse_several_pictures(file);
    add_loss(metadata, {.what = counted(end - begin, "byte") + " of unknown data inside it"});
}

} // namespace

void FileParts::account_for_rest(InputFile& file, Metadata& metadata) {
    std::ranges::sort(parts_);
    std::uint64_t covered = 0;
    for (const auto& [offset, size] : parts_) {
        if (size == 0 || offset >= file.size())
            continue;
        account_for_gap(file, covered, offset, metadata);
        covered = std::max(covered, offset + size);
    }
    account_for_trailer(file, covered, metadata);
}

void account_for_trailer(InputFile& file, std::uint64_t end, Metadata& metadata) {
    if (const auto loss = check_trailing_data(file, end))
        add_loss(metadata, *loss);
}

bool has_image_signature(std::string_view bytes) {
    return begins_picture(bytes) || is_pnm(bytes) || is_pfm(bytes) || is_npy(bytes) ||
           bytes.starts_with("II*\0"sv) || bytes.starts_with("MM\0*"sv) ||
           (bytes.starts_with("BM") && is_bmp_header_size(little_endian(bytes, 14, 4)));
}

void add_comment(Metadata& metadata, std::string_view text) {
    constexpr std::size_t most_comments = 1000;
    constexpr std::string_view padding = "\0\t\n\r "sv;
    const std::size_t first = text.find_first_not_of(padding);
    if (first == std::string_view::npos)
        return;
    text = text.substr(first, text.find_last_not_of(padding) + 1 - first);
    std::size_t total = text.size();
    if (metadata.comments.size() < most_comments)
        for (const std::string& comment : metadata.comments)
            total += comment.size();
    if (metadata.comments.size() < most_comments && total <= largest_carried_part)
        metadata.comments.emplace_back(text);
    else
        add_loss(metadata, {Loss::Kind::metadata, "the comments past the first 1,000 or 16 MiB"});
}

} // namespace clfilter
