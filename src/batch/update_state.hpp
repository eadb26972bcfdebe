#pragma once

#include "base/os/descriptor.hpp"

#include <optional>
#include <unordered_map>
#include <vector>

namespace clfilter {

/// What an output was made from. Each number is a hash, so the state tells no name.
struct OutputRecord {
    std::uint64_t recipe = 0; ///< Of the chain, its files and the options.
    /// Of the inputs' sizes, dates and places on the disk; 0 if those prove nothing.
    std::uint64_t stamp = 0;
    std::uint64_t content = 0; ///< Of the inputs' bytes.
    std::uint64_t output = 0;  ///< Of the output's own size and date.
    std::uint64_t pages = 0;   ///< No hash: into how many the input was split.

    friend bool operator==(const OutputRecord&, const OutputRecord&) = default;
};

/// By the hash of the output's name.
using OutputRecords = std::unordered_map<std::uint64_t, OutputRecord>;

/// After a first line with the version, the state has a line for each record, with a checksum. A
/// later line replaces an earlier one, and one that is damaged is passed over. Nothing for another
/// version.
std::optional<OutputRecords> parse_update_state(std::string_view text);
std::string update_state_text(const OutputRecords& records, bool with_version);

/// The file in which runs with `--update` keep their records. Several may use it at once.
class UpdateState {
public:
    /// It reads what is there, and writes nothing yet.
    explicit UpdateState(std::string folder);

    [[nodiscard]] const OutputRecord* find(const std::string& output) const;
    /// They are not found before the next run. An Error if they cannot be stored.
    void store(const std::vector<std::pair<std::string, OutputRecord>>& outputs);

private:
    [[nodiscard]] std::uint64_t key_of(const std::string& output) const;
    /// Opens the file, and rewrites it if most of it is outdated or damaged.
    void open();
    void write_at(std::uint64_t offset, const std::string& text) const;

    std::string folder_; ///< As the outputs' names begin.
    std::string path_;
    OutputRecords records_;
    Descriptor file_;
};

} // namespace clfilter
