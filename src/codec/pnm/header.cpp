#include "codec/pnm/header.hpp"

#include "base/sizes.hpp"
#include "base/text.hpp"
#include "codec/file_parts.hpp"
#include "codec/pnm/pnm.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr int most_planes = 64;
constexpr std::size_t longest_line = 64 * kibibyte;
constexpr std::size_t longest_name = 64;

/// The channels that a PAM's first planes are.
int pam_channels(const InputFile& file, std::string_view type, PnmHeader& header) {
    constexpr std::array<std::pair<std::string_view, int>, 7> known{{{"BLACKANDWHITE", 1},
                                                                     {"GRAYSCALE", 1},
                                                                     {"BLACKANDWHITE_ALPHA", 2},
                                                                     {"GRAYSCALE_ALPHA", 2},
                                                                     {"RGB", 3},
                                                                     {"RGB_ALPHA", 4},
                                                                     {"RGBA", 4}}};
    if (type.starts_with("CMYK"))
        file.fail("CMYK PAM files are not supported", "convert it to RGB first");
    for (const auto& [name, channels] : known) {
        if (type != name || channels > header.planes)
            continue;
        if (channels < header.planes)
            add_loss(header.metadata,
                     {.what = counted(header.planes - channels, "further channel")});
        return channels;
    }
    if (header.planes > 4)
        file.fail(fmt::format("PAM files with {} channels are not supported", header.planes));
    if (!type.empty())
        add_loss(header.metadata,
                 {.what = fmt::format("its tuple type {}{}", quote(type),
                                      header.planes % 2 == 0 ? ", whose last channel became alpha"
                                                             : "")});
    return header.planes;
}

} // namespace

bool is_pnm(std::string_view head) {
    return head.size() > 2 && head[0] == 'P' && head[1] >= '1' && head[1] <= '7' &&
           (is_blank(head[2]) || head[2] == '#');
}

std::size_t PnmHeader::stored_row_bytes() const {
    const std::size_t width = extent.width;
    return kind == '4' ? divide_up<std::size_t>(width, 8)
                       : width * planes * extent.format.sample_bytes();
}

PnmHeader PnmScanner::header() {
    header_ = {.kind = cursor_.bytes(2)[1]};
    in_header_ = true;
    Metadata& metadata = header_.metadata;
    metadata.bilevel = header_.kind == '1' || header_.kind == '4';
    if (header_.kind == '7') {
        read_pam_fields();
    } else {
        header_.planes = header_.extent.format.channels =
            header_.kind == '3' || header_.kind == '6' ? 3 : 1;
        header_.extent.width = number();
        header_.extent.height = number();
        header_.white = metadata.bilevel ? 1 : number();
    }
    if (header_.white < 1 || header_.white > 65535)
        file_->fail("damaged PNM: its maximum value is not from 1 to 65535");
    header_.extent.format.sample = header_.white > 255 ? Sample::u16 : Sample::u8;
    if (header_.white != 1 && header_.white != header_.extent.format.maximum())
        add_loss(metadata,
                 {Loss::Kind::showing,
                  fmt::format("its scale of 0 to {}, since the samples are stretched to {}",
                              header_.white, header_.extent.format.maximum())});
    if (!header_.is_text())
        end_header();
    in_header_ = false;
    return std::move(header_);
}

/// One blank ends a header. A program that wrote its lines for Windows ends it with two, which only
/// the file's length can tell from a first sample of 10.
void PnmScanner::end_header() {
    if (cursor_.peek() == '#')
        add_comment(header_.metadata, rest_of_line().substr(1));
    const int blank = cursor_.byte();
    if (!is_blank(blank))
        file_->fail("damaged PNM: no white space ends its header");
    if (blank == '\r' && cursor_.peek() == '\n' &&
        file_->size() == cursor_.offset() + 1 + header_.stored_row_bytes() * header_.extent.height)
        cursor_.skip(1);
}

void PnmScanner::read_pam_fields() {
    const std::array<std::pair<std::string_view, int*>, 4> fields{
        {{"WIDTH", &header_.extent.width},
         {"HEIGHT", &header_.extent.height},
         {"DEPTH", &header_.planes},
         {"MAXVAL", &header_.white}}};
    std::string type;
    for (;;) {
        skip_blanks();
        std::string name;
        while (!is_blank(cursor_.peek()) && name.size() < longest_name)
            name += static_cast<char>(cursor_.byte());
        if (name == "ENDHDR")
            break;
        const auto* const field =
            std::ranges::find_if(fields, [&](const auto& known) { return known.first == name; });
        if (field != fields.end())
            *field->second = number();
        else if (const std::string value = rest_of_line(); name == "TUPLTYPE")
            type = trim(fmt::format("{} {}", type, trim(value))).substr(0, longest_name);
        else
            add_loss(header_.metadata, {.what = "the header line " + quote(name)});
    }
    if (header_.planes < 1 || header_.planes > most_planes)
        file_->fail(fmt::format("a PAM must have from 1 to {} channels", most_planes));
    header_.extent.format.channels = pam_channels(*file_, type, header_);
}

std::string PnmScanner::rest_of_line() {
    std::string line;
    while (cursor_.peek() >= 0 && cursor_.peek() != '\n' && cursor_.peek() != '\r') {
        if (line.size() == longest_line)
            file_->fail("a PNM's comments and header lines may have at most 64 KiB each");
        line += static_cast<char>(cursor_.byte());
    }
    return line;
}

void PnmScanner::skip_blanks() {
    for (int c = cursor_.peek(); is_blank(c) || c == '#'; c = cursor_.peek()) {
        cursor_.skip(1);
        if (c != '#')
            continue;
        const std::string comment = rest_of_line();
        if (in_header_)
            add_comment(header_.metadata, comment);
        else
            passed_comment_ = true;
    }
}

int PnmScanner::number(int most_digits) {
    skip_blanks();
    if (cursor_.peek() < 0)
        file_->fail_truncated();
    int value = 0;
    int digits = 0;
    for (; digits < most_digits && cursor_.peek() >= '0' && cursor_.peek() <= '9'; ++digits)
        value = side_from_header(value * std::uint64_t{10} + (cursor_.byte() - '0'));
    if (digits == 0)
        file_->fail("damaged PNM: something else stands where a number should");
    return value;
}

} // namespace clfilter
