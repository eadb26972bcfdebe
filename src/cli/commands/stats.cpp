#include "base/os/machine.hpp"
#include "base/text.hpp"
#include "cli/batch_report.hpp"
#include "cli/command.hpp"
#include "cli/file_options.hpp"
#include "cli/json.hpp"
#include "cli/shared_options.hpp"
#include "codec/image_reader.hpp"
#include "image/measure/statistics.hpp"
#include "runtime/memory_share.hpp"

#include <cmath>

namespace clfilter {
namespace {

constexpr std::array<std::string_view, 5> all_channels{"gray", "red", "green", "blue", "alpha"};

struct Measured {
    std::string input;
    std::string format;
    Extent extent;
    Statistics statistics;

    [[nodiscard]] std::string_view channel_name(int channel) const {
        if (channel == extent.format.colours())
            return all_channels.back();
        return all_channels.at(extent.format.colours() == 1 ? 0 : 1 + channel);
    }
};

double deviation(const Moments& moments) {
    return std::sqrt(moments.variance());
}

std::string json_row(const Measured& file) {
    const bool is_float = file.extent.format.is_float();
    Json channels = Json::array();
    for (const Moments& channel : file.statistics.channels)
        channels.push_back({{"name", file.channel_name(static_cast<int>(channels.size()))},
                            {"min", sample_json(channel.minimum(), is_float)},
                            {"max", sample_json(channel.maximum(), is_float)},
                            {"mean", channel.mean()},
                            {"deviation", deviation(channel)},
                            {"non_finite", channel.not_finite()},
                            {"missing", channel.missing()}});
    return json_line({{"input", file.input},
                      {"status", "ok"},
                      {"error", nullptr},
                      {"format", file.format},
                      {"width", file.extent.width},
                      {"height", file.extent.height},
                      {"pixels", file.extent.format.name()},
                      {"channels", channels},
                      {"sharpness", file.statistics.sharpness}});
}

/// A user's text as one cell. It is quoted, made `printable`, and given a leading apostrophe if a
/// spreadsheet might take it for a formula, a number or a date.
std::string csv_text(std::string_view text) {
    const std::string_view start = trim(text).substr(0, 1);
    const bool formula = start.find_first_of("=+-@'") == 0;
    const bool number = !text.empty() &&
                        text.find_first_not_of("0123456789.,:/-+eE%$() ") == std::string_view::npos;
    std::string cell = formula || number ? "\"'" : "\"";
    for (const char c : printable(text))
        cell.append(c == '"' ? 2 : 1, c);
    return cell + '"';
}

std::string csv_heading() {
    std::string line = "input,format,width,height,pixels,sharpness";
    for (const std::string_view name : all_channels)
        line += fmt::format(",{0}_min,{0}_max,{0}_mean,{0}_deviation", name);
    return line + "\n";
}

std::string csv_row(const Measured& file) {
    std::string line =
        fmt::format("{},{},{},{},{},{}", csv_text(file.input), file.format, file.extent.width,
                    file.extent.height, file.extent.format.name(), file.statistics.sharpness);
    int next = 0;
    for (const std::string_view name : all_channels) {
        if (next == file.extent.format.channels || file.channel_name(next) != name) {
            line += ",,,,";
            continue;
        }
        const Moments& channel = file.statistics.channels[next++];
        line += fmt::format(",{},{},{},{}", channel.minimum(), channel.maximum(), channel.mean(),
                            deviation(channel));
    }
    return line + "\n";
}

/// The name comes last, so that no name can push a column out of line.
constexpr std::string_view table_line =
    "{:<13} {:<6} {:<7} {:>12}  {:<7} {:>5} {:>5} {:>9} {:>9}  {}";

std::string table_heading() {
    return fmt::format(table_line, "size", "format", "pixels", "sharpness", "channel", "min", "max",
                       "mean", "deviation", "file\n");
}

std::string table_rows(const Measured& file) {
    const auto extreme = [](double value) { return fmt::format("{:.5g}", value); };
    const auto rounded = [&](double value) {
        return file.extent.format.is_float() ? extreme(value) : fmt::format("{:.2f}", value);
    };
    std::string text;
    for (int c = 0; c < file.extent.format.channels; ++c) {
        const Moments& channel = file.statistics.channels[c];
        const auto once = [&](const std::string& cell) { return c == 0 ? cell : ""; };
        text += fmt::format(
            table_line, once(fmt::format("{}x{}", file.extent.width, file.extent.height)),
            once(file.format), once(file.extent.format.name()),
            once(rounded(file.statistics.sharpness)), file.channel_name(c),
            extreme(channel.minimum()), extreme(channel.maximum()), rounded(channel.mean()),
            rounded(deviation(channel)), once(printable(file.input)));
        if (c > 0)
            text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

class Stats : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"stats",
                "INPUT...",
                "Measure the range, mean, deviation and sharpness of images",
                {"stats photo.jpg", "stats photos/ -r --csv > photos.csv"}};
    }

    Options options() override {
        return Options{json_option(json_), flag_option("--csv", "Print the result as CSV", csv_)} +
               selection_options(selection_) + Options{jobs_option(jobs_)} + read_options(read_) +
               Options{nodata_option(read_.nodata)};
    }

    bool run(const Operands& operands, Console& console) override {
        select_paths(selection_, operands);
        if (json_ && csv_)
            throw Error(Fault::usage, "choose either --json or --csv");
        std::vector<Entry> entries = list_entries(selection_);
        keep_shard(entries, selection_.shard);

        if (csv_)
            console.result(csv_heading());
        std::string heading = json_ || csv_ ? "" : table_heading();
        BatchReport report(
            console, "measured", selection_.is_one_file(),
            [&](const Entry& entry, const FileOutcome& outcome) {
                if (!outcome.result.empty())
                    console.result(std::exchange(heading, "") + outcome.result);
                else if (json_ && !outcome.error.empty())
                    console.result(json_line(
                        {{"input", entry.path}, {"status", "failed"}, {"error", outcome.error}}));
            });
        MemoryBudget memory(read_.limits.memory);
        Capacity capacity(read_.limits, memory, most_jobs(jobs_, entries));
        if (capacity.is_tight())
            allocate_frugally();
        const Work work = [&](const Entry& entry, FileOutcome& outcome) {
            const Measured file = measure_file(entry.path, capacity, console);
            outcome.result = json_ ? json_row(file) : csv_ ? csv_row(file) : table_rows(file);
        };
        InOrder listener(entries, report);
        return run_batch(
            entries, capacity.jobs(), [&]() -> const Work& { return work; }, listener, console);
    }

private:
    Measured measure_file(const std::string& path, Capacity& capacity, Reporter& reporter) const {
        MemoryShare share(capacity, {});
        ReadOptions options = read_;
        share.begin_file(options);
        ImageReader reader(path, options, reporter);
        reader.expect_one_page();
        reader.warn_of_unread_bands();
        const std::size_t memory = reader.memory() + measuring_bytes(reader.extent());
        capacity.check(reader.file().name(), {.host = memory});
        share.hold({.host = memory + coder_bytes(reader.extent())}, 1);
        Measured file{path, reader.format().name, reader.extent(),
                      measure(reader, reader.extent(), reader.metadata().missing)};
        std::size_t left_out = 0;
        std::size_t missing = 0;
        for (const Moments& channel : file.statistics.channels) {
            left_out += channel.not_finite();
            missing += channel.missing();
        }
        if (missing > 0 && !json_)
            reporter.warning(fmt::format("{}: the figures leave out {}", reader.file().name(),
                                         counted(missing, "missing sample")));
        if (left_out > 0)
            reporter.warning(fmt::format("{}: the figures leave out {} that {} NaN or infinite",
                                         reader.file().name(), counted(left_out, "sample"),
                                         left_out == 1 ? "is" : "are"));
        return file;
    }

    Selection selection_;
    ReadOptions read_;
    int jobs_ = default_jobs();
    bool json_ = false;
    bool csv_ = false;
};

} // namespace

std::unique_ptr<Command> stats_command() {
    return std::make_unique<Stats>();
}

} // namespace clfilter
