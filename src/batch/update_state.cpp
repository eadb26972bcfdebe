#include "batch/update_state.hpp"

#include "base/hash.hpp"
#include "base/os/file_status.hpp"
#include "base/os/shared_file.hpp"
#include "base/sizes.hpp"
#include "base/text.hpp"

#include <array>
#include <charconv>

namespace clfilter {
namespace {

constexpr std::string_view version_line = "clfilter update 1\n";
constexpr std::size_t field_size = 17;
constexpr std::size_t fields = 7;
constexpr std::size_t line_size = fields * field_size;
/// Enough for 18 million outputs. A larger one counts as damaged.
constexpr std::size_t largest_state = 2048 * mebibyte;

std::string content_of(const Descriptor& file) {
    const auto status = status_of(file.get());
    std::string text(
        status && status->is_regular && status->size <= largest_state ? status->size : 0, '\0');
    text.resize(
        std::max<std::ptrdiff_t>(read_fully_at(file.get(), 0, text.data(), text.size()), 0));
    return text;
}

/// For as long as the result lives.
std::shared_ptr<void> locked(const Descriptor& file, Lock lock) {
    await_lock(file, 0, lock);
    return {nullptr, [&file](void*) { await_lock(file, 0, Lock::none); }};
}

} // namespace

std::optional<OutputRecords> parse_update_state(std::string_view text) {
    if (!text.starts_with(version_line))
        return std::nullopt;
    OutputRecords records;
    for (std::size_t end = 0; (end = text.find('\n')) != std::string_view::npos;
         text.remove_prefix(end + 1)) {
        if (end + 1 < line_size)
            continue;
        // What a killed run has left of its last line may stand before it.
        const std::string_view line = text.substr(end + 1 - line_size, line_size);
        std::array<std::uint64_t, fields> numbers{};
        for (std::size_t i = 0; i < fields; ++i)
            std::from_chars(&line[i * field_size], &line[(i + 1) * field_size - 1], numbers[i], 16);
        if (numbers.back() == hash64(line.substr(0, line_size - field_size)))
            records[numbers[0]] = {numbers[1], numbers[2], numbers[3], numbers[4], numbers[5]};
    }
    return records;
}

std::string update_state_text(const OutputRecords& records, bool with_version) {
    std::string text(with_version ? version_line : "");
    for (const auto& [key, record] : records) {
        const std::string line =
            fmt::format("{:016x} {:016x} {:016x} {:016x} {:016x} {:016x} ", key, record.recipe,
                        record.stamp, record.content, record.output, record.pages);
        text += fmt::format("{}{:016x}\n", line, hash64(line));
    }
    return text;
}

UpdateState::UpdateState(std::string folder)
    : folder_(std::move(folder)), path_(folder_ + ".clfilter-update") {
    if (const Descriptor file = open_shared(path_, false)) {
        const auto lock = locked(file, Lock::shared);
        records_ = parse_update_state(content_of(file)).value_or(OutputRecords());
    }
}

std::uint64_t UpdateState::key_of(const std::string& output) const {
    return hash64(
        std::string_view(output).substr(output.starts_with(folder_) ? folder_.size() : 0));
}

const OutputRecord* UpdateState::find(const std::string& output) const {
    const auto found = records_.find(key_of(output));
    return found == records_.end() ? nullptr : &found->second;
}

void UpdateState::write_at(std::uint64_t offset, const std::string& text) const {
    if (!write_fully_at(file_.get(), offset, text.data(), text.size()))
        throw Error(Fault::file, About{printable(path_)}, "cannot write: {}", system_cause());
}

void UpdateState::open() {
    constexpr std::size_t tolerated_lines = 100;
    file_ = open_shared(path_, true);
    if (!file_)
        throw Error(Fault::file, About{printable(path_)}, "cannot write: {}", system_cause());
    const auto lock = locked(file_, Lock::exclusive);
    const std::string text = content_of(file_);
    const auto records = parse_update_state(text);
    // A kill in the middle of this loses records, and so only time.
    if ((!records || text.size() > (2 * records->size() + tolerated_lines) * line_size) &&
        make_empty(file_))
        write_at(0, update_state_text(records.value_or(OutputRecords()), true));
}

void UpdateState::store(const std::vector<std::pair<std::string, OutputRecord>>& outputs) {
    if (!file_)
        open();
    OutputRecords added;
    for (const auto& [output, record] : outputs)
        added[key_of(output)] = record;
    const auto lock = locked(file_, Lock::exclusive);
    write_at(status_of(file_.get()).value_or(FileStatus()).size, update_state_text(added, false));
}

} // namespace clfilter
