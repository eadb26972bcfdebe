#include "runtime/early_pictures.hpp"

#include "device_codec/device_codec.hpp"

namespace clfilter {

EarlyPictures::EarlyPictures(const std::vector<Entry>& entries, const JobSettings& settings,
                             int threads, std::size_t most_bytes)
    : entries_(entries), settings_(settings), room_(most_bytes) {
    try {
        while (std::ssize(threads_) < threads)
            threads_.emplace_back(&EarlyPictures::work, this);
    } catch (const std::system_error&) {
        stop();
    }
}

void EarlyPictures::stop() {
    const std::lock_guard lock(mutex_);
    next_ = entries_.size();
}

std::optional<Image> EarlyPictures::take(const Entry& entry) {
    std::unique_lock lock(mutex_);
    auto found = begun_.extract(&entry);
    lock.unlock();
    return found ? found.mapped().get() : std::nullopt;
}

void EarlyPictures::work() {
    for (std::unique_lock lock(mutex_); next_ < entries_.size();) {
        const Entry& entry = entries_[next_++];
        if (!entry.is_wanted() || entry.is_pipe())
            continue;
        std::promise<std::optional<Image>> result;
        begun_.emplace(&entry, result.get_future());
        lock.unlock();
        result.set_value(decode(entry));
        lock.lock();
    }
}

bool EarlyPictures::reserve(std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    const bool fits = bytes <= room_;
    room_ -= fits ? bytes : 0;
    return fits;
}

std::optional<Image> EarlyPictures::decode(const Entry& entry) {
    try {
        Reporter silent;
        ReadOptions options = settings_.read_for(entry);
        options.limits.memory = std::min<std::size_t>(options.limits.memory, 64 * mebibyte);
        options.threads = 1;
        ImageReader reader(entry.path, options, silent);
        const std::size_t bytes = reader.extent().row_bytes() * reader.extent().height;
        if (!device_decoder_for(reader) && reserve(bytes + reader.memory()))
            return reader.read_early();
        stop(); // Its neighbours will be alike.
    } catch (const std::exception&) {
        stop();
    }
    return std::nullopt;
}

} // namespace clfilter
