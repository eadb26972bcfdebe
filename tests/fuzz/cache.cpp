// A file of the program cache: once as it is, and once behind a right checksum.

#include "base/hash.hpp"
#include "fuzz/fuzz.hpp"
#include "opencl/program_cache.hpp"
#include "opencl/signature.hpp"

#include <filesystem>
#include <fstream>

namespace clfilter::fuzz {
namespace {

std::optional<ProgramCache::Entry> load(const std::string& body, bool with_checksum) {
    const MemoryFile file("");
    const std::filesystem::path path = file.path();
    const std::string key = path.filename();
    const std::string bytes = (with_checksum ? digest(key + body) : "") + body;
    std::ofstream(path, std::ios::binary) << bytes;
    auto entry = ProgramCache(path.parent_path()).load(key);
    require(!entry || bytes.starts_with(digest(key + bytes.substr(digest("").size()))),
            "a hit has the right checksum");
    return entry;
}

} // namespace

void run(std::string_view input) {
    const std::string body(input);
    load(body, false);
    for (const std::string& item : load(body, true).value_or(ProgramCache::Entry())) {
        const std::string packed = pack_signature(unpack_signature(item));
        require(pack_signature(unpack_signature(packed)) == packed,
                "a signature survives the cache");
    }
}

} // namespace clfilter::fuzz
