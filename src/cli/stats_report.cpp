#include "cli/stats_report.hpp"

#include "base/text.hpp"
#include "cli/markup.hpp"
#include "frontend/json.hpp"

#include <cmath>

namespace clfilter {
namespace {

constexpr std::size_t usual_channels = 5;

double deviation(const Moments& moments) {
    return std::sqrt(moments.variance());
}

Json channels_json(const Measured& file) {
    const bool is_float = file.extent.format.is_float();
    Json channels = Json::array();
    for (const auto& [name, channel] : file.channels)
        channels.push_back({{"name", name},
                            {"min", sample_json(channel.minimum(), is_float)},
                            {"max", sample_json(channel.maximum(), is_float)},
                            {"mean", channel.mean()},
                            {"deviation", deviation(channel)},
                            {"non_finite", channel.not_finite()},
                            {"missing", channel.missing()},
                            {"samples", channel.count()}});
    return channels;
}

/// The name comes last, so that no name can push a column out of line.
constexpr std::string_view table_line =
    "{:<13} {:<6} {:<7} {:>12}  {:<7} {:>5} {:>5} {:>9} {:>9}  {}";

std::string table_rows(const Measured& file, const std::string& name, bool is_total) {
    const auto extreme = [](double value) { return fmt::format("{:.5g}", value); };
    const auto rounded = [&](double value) {
        return file.extent.format.is_float() ? extreme(value) : fmt::format("{:.2f}", value);
    };
    const std::string size = fmt::format("{}x{}{}", file.extent.width, file.extent.height,
                                         file.pages > 1 ? fmt::format("x{}", file.pages) : "");
    std::string text;
    for (const auto& [channel_name, channel] : file.channels) {
        const auto once = [&](const std::string& cell) {
            return text.empty() && !is_total ? cell : "";
        };
        const bool is_first = text.empty();
        text +=
            fmt::format(table_line, once(size), once(file.format), once(file.extent.format.name()),
                        once(rounded(file.laplacian.variance())), channel_name,
                        extreme(channel.minimum()), extreme(channel.maximum()),
                        rounded(channel.mean()), rounded(deviation(channel)), is_first ? name : "");
        if (!is_first)
            text.erase(text.find_last_not_of(' ') + 1);
        text += '\n';
    }
    return text;
}

} // namespace

void StatsReport::add(const std::string& input, const Measured& file) {
    std::size_t missing = 0;
    for (const Measured::Channel& channel : file.channels)
        missing += channel.moments.missing();
    if (missing > 0 && form_ != Form::json)
        console_.warning(fmt::format("{}: the figures leave out {}", printable(input),
                                     counted(missing, "missing sample")));
    if (form_ == Form::json) {
        console_.result(json_line({{"input", input},
                                   {"status", "ok"},
                                   {"error", nullptr},
                                   {"format", file.format},
                                   {"width", file.extent.width},
                                   {"height", file.extent.height},
                                   {"pages", file.pages},
                                   {"pixels", file.extent.format.name()},
                                   {"channels", channels_json(file)},
                                   {"sharpness", file.laplacian.variance()}}));
    } else if (form_ == Form::csv) {
        add_csv_row(fmt::format("{},{},{},{},{},{}", csv_text(input), file.format,
                                file.extent.width, file.extent.height, file.extent.format.name(),
                                file.laplacian.variance()),
                    file, fmt::format("{},ok,", file.pages));
    } else {
        if (!std::exchange(has_heading_, true))
            console_.result(fmt::format(table_line, "size", "format", "pixels", "sharpness",
                                        "channel", "min", "max", "mean", "deviation", "file\n"));
        console_.result(table_rows(file, printable(input), false));
    }
}

void StatsReport::add_failure(const std::string& input, const std::string& error) {
    if (form_ == Form::json)
        console_.result(json_line({{"input", input}, {"status", "failed"}, {"error", error}}));
    else if (form_ == Form::csv)
        add_csv_row(csv_text(input) + ",,,,,", {}, ",failed," + csv_text(error));
}

void StatsReport::add_total(const Measured& total, std::size_t files) {
    if (form_ == Form::json)
        console_.result(json_line({{"input", nullptr},
                                   {"status", "total"},
                                   {"error", nullptr},
                                   {"files", files},
                                   {"pages", total.pages},
                                   {"channels", channels_json(total)}}));
    else if (form_ == Form::csv)
        add_csv_row(",,,,,", total, fmt::format("{},total,", total.pages));
    else
        console_.result(table_rows(total, "(total of " + counted(files, "file") + ")", true));
}

void StatsReport::add_csv_row(const std::string& start, const Measured& file,
                              const std::string& end) {
    std::vector<std::string> cells(names_.size(), ",,,,");
    for (const auto& [name, channel] : file.channels) {
        const auto column =
            static_cast<std::size_t>(std::ranges::find(names_, name) - names_.begin());
        if (column == names_.size()) {
            names_.push_back(name);
            cells.emplace_back();
        }
        cells[column] = fmt::format(",{},{},{},{}", channel.minimum(), channel.maximum(),
                                    channel.mean(), deviation(channel));
    }
    cells[usual_channels - 1] += "," + end;
    csv_rows_.emplace_back(start + join(cells, ""), names_.size());
}

void StatsReport::end() {
    if (form_ != Form::csv)
        return;
    std::string heading = "input,format,width,height,pixels,sharpness";
    for (std::size_t i = 0; i < names_.size(); ++i)
        heading += fmt::format(",{0}_min,{0}_max,{0}_mean,{0}_deviation{1}", names_[i],
                               i + 1 == usual_channels ? ",pages,status,error" : "");
    console_.result(heading + "\n");
    for (const auto& [row, channels] : csv_rows_)
        console_.result(row + std::string(4 * (names_.size() - channels), ',') + "\n");
}

} // namespace clfilter
