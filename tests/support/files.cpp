#include "support/files.hpp"

#include "base/os/descriptor.hpp"

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <limits>

namespace clfilter::test {

namespace fs = std::filesystem;

std::string source_path(const std::string& relative) {
    return CLFILTER_SOURCE_DIR "/" + relative;
}

std::string build_path(const std::string& relative) {
    return CLFILTER_BINARY_DIR "/" + relative;
}

bool stb_only() {
#ifdef CLFILTER_STB_ONLY
    return true;
#else
    return false;
#endif
}

std::string read_bytes(const std::string& path) {
    return read_file(path, std::numeric_limits<std::size_t>::max(), Fault::file);
}

TempFolder::TempFolder() : path_(fs::temp_directory_path() / "clfilter-test-XXXXXX") {
    if (!::mkdtemp(path_.data()))
        throw std::runtime_error("cannot make a temporary folder");
}

TempFolder::~TempFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

std::string TempFolder::write(const std::string& name, std::string_view bytes) const {
    std::string path = *this / name;
    fs::create_directories(fs::path(path).parent_path());
    std::ofstream file(path, std::ios::binary);
    if (!file.write(bytes.data(), std::ssize(bytes)).flush())
        throw std::runtime_error("cannot write " + path);
    return path;
}

std::vector<std::string> TempFolder::files() const {
    std::vector<std::string> names;
    for (const auto& entry : fs::recursive_directory_iterator(path_))
        if (!fs::is_directory(entry.symlink_status()))
            names.push_back(entry.path().lexically_relative(path_));
    std::sort(names.begin(), names.end());
    return names;
}

} // namespace clfilter::test
