// A file of the program cache: once as it is, and once behind a right checksum.

#include "base/hash.hpp"
#include "fuzz/fuzz.hpp"
#include "opencl/program_cache.hpp"
#include "opencl/signature.hpp"

#include <filesystem>
#include <fstream>

namespace clfilter::fuzz {
namespace {

std::optional<ProgramCache::Entry> load(std::string_view body, bool with_checksum) {
    const MemoryFile file("");
    const std::filesystem::path path = file.path();
    const std::string key = path.filename();
    std::ofstream(path, std::ios::binary)
        << (with_checksum ? digest(key + std::string(body)) : "") << body;
    return ProgramCache(path.parent_path()).load(key);
}

} // namespace

void run(std::string_view input) {
    require(!load(input, false), "an entry without its checksum is a miss");
    for (const std::string& item : load(input, true).value_or(ProgramCache::Entry())) {
        const std::string packed = pack_signature(unpack_signature(item));
        require(pack_signature(unpack_signature(packed)) == packed,
                "a signature survives the cache");
    }
}

} // namespace clfilter::fuzz
