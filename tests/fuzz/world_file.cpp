// The text file that places a picture on a map.

#include "image/world_file.hpp"
#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    if (const std::optional<Placement> on_map = WorldFile::parse(std::string(input)))
        require(WorldFile::parse(WorldFile{*on_map}.text_for({})) == on_map,
                "a world file is written as it was read");
}

} // namespace clfilter::fuzz
