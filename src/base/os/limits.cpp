#include "base/os/limits.hpp"

#include "base/controls.hpp"

#include <fmt/core.h>

#include <system_error>

namespace clfilter {

std::string cause_of(const std::exception& error) {
    const auto space = free_address_space();
    if (dynamic_cast<const std::bad_alloc*>(&error))
        return "out of memory; " +
               (space ? "raise " + limit_on_address_space()
                      : fmt::format("lower {} or {}", Control::jobs, Control::max_memory));
    const auto* system = dynamic_cast<const std::system_error*>(&error);
    if (system && system->code() == std::errc::resource_unavailable_try_again)
        return "cannot start a thread or a process; raise " + (space && startable_threads(1) == 1
                                                                   ? limit_on_address_space()
                                                                   : limit_on_processes());
    return error.what();
}

} // namespace clfilter
