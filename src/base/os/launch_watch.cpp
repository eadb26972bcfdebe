#include "base/os/launch_watch.hpp"

#include "base/error.hpp"

#include <csignal>

namespace clfilter {
namespace {

std::recursive_mutex launch_mutex;
LaunchBoard unwatched;
LaunchBoard* current = &unwatched;

template <std::size_t N>
void post(std::array<char, N>& field, const std::string& text) {
    field.at(text.copy(field.data(), N - 1)) = '\0';
}

} // namespace

void show_launches_on(LaunchBoard& board) {
    current = &board;
}

void enter_stage(const std::string& stage) {
    if (current != &unwatched)
        post(current->stage, stage);
}

std::atomic<std::size_t>& shown_files_done() {
    return current->files_done;
}

LaunchWatch::LaunchWatch(const std::string& kernel)
    : one_at_a_time_(launch_mutex), kernel_(kernel) {
    post(current->kernel, kernel);
    current->launching = true;
}

LaunchWatch::~LaunchWatch() {
    stop_clock();
    current->launching = false;
}

void LaunchWatch::start_clock() {
    current->clock |= 1U;
}

void LaunchWatch::stop_clock() {
    current->clock += current->clock % 2;
}

void LaunchWatch::fault(const std::string& status) {
    if (current == &unwatched)
        throw Error(Fault::kernel, "{}", fault_message(kernel_, status));
    post(current->fault, status);
    // Nothing more can be done with the context, not even to release it.
    exit_at_once(1);
}

void LaunchWatch::let_launch_end() {
    const std::lock_guard lock(launch_mutex);
}

std::string LaunchWatch::fault_message(const std::string& kernel, const std::string& status) {
    return fmt::format("{} faulted on the device ({}); the usual cause is an index far outside a "
                       "buffer",
                       kernel, status);
}

std::string LaunchWatch::crash_message(const std::string& kernel, const Ending& ending) {
    return fmt::format(
        "{} crashed ({}); the usual cause is {}", kernel, ending.words,
        ending.signal == SIGFPE ? "a division by zero"
        : ending.is_bad_access()
            ? "an index far outside a buffer, such as an unsigned one below 0"
            : "undefined behaviour, such as a null pointer or a loop that cannot end");
}

} // namespace clfilter
