// A worker's reply, which a kernel's stray write may have changed.

#include "base/wire.hpp"

#include "fuzz/fuzz.hpp"

#include <map>
#include <optional>
#include <set>

namespace clfilter::fuzz {
namespace {

struct Reply {
    std::vector<std::string> texts;
    std::optional<std::vector<double>> numbers;
    std::variant<int, std::string, std::set<int>> choice;
    std::map<std::string, bool> flags;
};

} // namespace

void run(std::string_view input) {
    const std::string bytes = to_wire(from_wire<Reply>(input));
    require(bytes.size() <= input.size(), "a reply holds no more than was sent");
    require(to_wire(from_wire<Reply>(bytes)) == bytes, "a value survives the wire");
}

} // namespace clfilter::fuzz
