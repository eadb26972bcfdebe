#include "codec/background_writes.hpp"

#include "base/sizes.hpp"

namespace clfilter {
namespace {

constexpr std::size_t stretch_bytes = mebibyte;
constexpr std::size_t most_waiting = 6;
/// With the one that is being filled, and the one that is being written.
constexpr std::size_t most_stretches = most_waiting + 2;

} // namespace

const std::size_t BackgroundWrites::most_held = most_stretches * stretch_bytes;

BackgroundWrites::BackgroundWrites(AtomicFile& file) : full_(most_waiting), spare_(most_stretches) {
    thread_ = std::async(std::launch::async, [this, &file] {
        try {
            while (std::optional<Stretch> stretch = full_.pop()) {
                file.write_at(stretch->offset, stretch->bytes);
                stretch->bytes.clear();
                spare_.push(std::move(*stretch));
            }
        } catch (...) {
            full_.close();
            throw;
        }
    });
}

void BackgroundWrites::write_at(std::uint64_t offset, std::string_view bytes) {
    while (!bytes.empty()) {
        const std::size_t held = filling_.bytes.size();
        if (held == stretch_bytes || (held > 0 && offset != filling_.offset + held))
            pass_on();
        if (filling_.bytes.empty()) {
            filling_.offset = offset;
            filling_.bytes.reserve(stretch_bytes);
        }
        const std::string_view part = bytes.substr(0, stretch_bytes - filling_.bytes.size());
        filling_.bytes += part;
        offset += part.size();
        bytes.remove_prefix(part.size());
    }
}

void BackgroundWrites::pass_on() {
    if (!full_.push(std::move(filling_)))
        thread_.get();
    filling_ = spare_.try_pop().value_or(Stretch());
}

void BackgroundWrites::finish() {
    pass_on();
    full_.close();
    thread_.get();
}

} // namespace clfilter
