#include "base/os/limits.hpp"

#include "base/sizes.hpp"

// Windows has none of these. A job's limit on memory is part of `usable_memory`.

namespace clfilter {

std::string limit_on_processes() {
    return "the limit on processes of the job that clfilter runs in";
}

std::string limit_on_open_files() {
    return "the limit on open files";
}

std::string limit_on_address_space() {
    return "the size of the paging file";
}

int startable_threads(int wanted) {
    return wanted;
}

int free_descriptors(int wanted) {
    return wanted;
}

void reserve_descriptors() {}

void allow_most_open_files() {}

std::optional<std::size_t> limit_on_file_size() {
    return std::nullopt;
}

std::optional<std::size_t> free_address_space() {
    return std::nullopt;
}

std::size_t thread_stack_bytes() {
    return 8 * mebibyte; // As the linker is told.
}

} // namespace clfilter
