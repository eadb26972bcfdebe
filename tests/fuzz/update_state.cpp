// The state of --update, which a kill or a full disk may have damaged.

#include "batch/update_state.hpp"

#include "fuzz/fuzz.hpp"

namespace clfilter::fuzz {

void run(std::string_view input) {
    auto records = parse_update_state(input);
    if (!records)
        return;
    require(parse_update_state(update_state_text(*records, true)) == records,
            "records survive a rewrite");
    const OutputRecords added{{1, {2, 3, 4, 5, input.size()}}};
    (*records)[1] = added.at(1);
    const auto longer = parse_update_state(std::string(input) + update_state_text(added, false));
    require(longer == records, "a record counts, whatever stands before it");
}

} // namespace clfilter::fuzz
