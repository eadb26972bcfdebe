#pragma once

#include "codec/codec.hpp"

namespace clfilter {

/// The format of `file`, by its content. If it cannot be read, an Error that says what it is.
const FileFormat& format_of(InputFile& file);

/// The formats that this build reads, or those that it writes.
std::vector<std::string> format_names(bool written);
/// The format that is written for `extension`, in any letter case and without its dot, or null.
const FileFormat* writable_format(std::string_view extension);
std::vector<std::string> writable_extensions();
bool is_only_read(std::string_view extension);
/// "must be ..., not ...", for an extension that has no `writable_format`. It names a known format.
std::string format_refusal(std::string_view extension);
/// The format that an output's extension asks for. A usage Error if there is none.
const FileFormat& output_format(const std::string& path);

/// In lower case, without the dot.
std::string extension_of(std::string_view path);
/// Whether `path` is named as an image. That includes formats that cannot be read: a folder's HEIC
/// photos must be reported, and not passed over.
bool has_image_extension(std::string_view path);

/// The only page of a file, upright.
Image load_image(const std::string& path);
void save_image(const std::string& path, const Image& image, const Metadata& metadata = {},
                const WriteOptions& options = {});

} // namespace clfilter
