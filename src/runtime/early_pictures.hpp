#pragma once

#include "batch/listing.hpp"
#include "runtime/job_settings.hpp"

#include <future>
#include <map>
#include <thread>

namespace clfilter {

/// Decodes the first files of a folder while a GPU starts. It reports nothing: each file is opened
/// again in its turn, and one that gave any cause for a message is decoded again too.
class EarlyPictures {
public:
    /// It holds up to `most_bytes`. The arguments must outlive it.
    EarlyPictures(const std::vector<Entry>& entries, const JobSettings& settings, int threads,
                  std::size_t most_bytes);
    ~EarlyPictures() { stop(); }

    /// No further file is begun.
    void stop();
    /// What `ImageReader::read_early` gave for it, if anything. Any thread may call it.
    std::optional<Image> take(const Entry& entry);

private:
    void work();
    std::optional<Image> decode(const Entry& entry);
    bool reserve(std::size_t bytes);

    const std::vector<Entry>& entries_;
    const JobSettings& settings_;
    std::mutex mutex_;
    std::size_t next_ = 0;
    std::size_t room_;
    std::map<const Entry*, std::future<std::optional<Image>>> begun_;
    std::vector<std::jthread> threads_;
};

} // namespace clfilter
