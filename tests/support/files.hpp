#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace clfilter::test {

/// A path in the source tree, such as "images/coffee.png".
std::string source_path(const std::string& relative);
std::string build_path(const std::string& relative);
/// Whether this is a build with CLFILTER_STB_ONLY.
bool stb_only();

std::string read_bytes(const std::string& path);

/// A fresh folder that goes with this object.
class TempFolder {
public:
    TempFolder();
    TempFolder(const TempFolder&) = delete;
    TempFolder& operator=(const TempFolder&) = delete;
    ~TempFolder();

    [[nodiscard]] const std::string& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ + "/" + name; }
    /// Creates a file, and any folders on the way to it. Returns its path.
    std::string write(const std::string& name, std::string_view bytes) const;
    /// Every file below it, hidden ones too, relative and sorted.
    [[nodiscard]] std::vector<std::string> files() const;

private:
    std::string path_;
};

} // namespace clfilter::test
