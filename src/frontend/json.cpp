#include "frontend/json.hpp"

#include "base/utf8.hpp"

#include <cmath>
#include <fmt/core.h>

namespace clfilter {
namespace {

std::string ascii_dump(const Json& value) {
    return value.dump(-1, ' ', true);
}

void append_string(std::string& line, std::string_view text) {
    line += '"';
    while (!text.empty()) {
        std::size_t valid = 0;
        while (valid < text.size() && first_utf8(text.substr(valid)).size != 0)
            valid += first_utf8(text.substr(valid)).size;
        const std::string quoted = ascii_dump(std::string(text.substr(0, valid)));
        line.append(quoted, 1, quoted.size() - 2);
        if (valid < text.size())
            line += fmt::format("\\udc{:02x}", static_cast<unsigned char>(text[valid++]));
        text.remove_prefix(valid);
    }
    line += '"';
}

void append(std::string& line, const Json& value) {
    if (value.is_string()) {
        append_string(line, value.get_ref<const std::string&>());
    } else if (!value.is_structured()) {
        line += ascii_dump(value);
    } else {
        line += value.is_object() ? '{' : '[';
        for (auto item = value.begin(); item != value.end(); ++item) {
            if (item != value.begin())
                line += ',';
            if (value.is_object()) {
                append_string(line, item.key());
                line += ':';
            }
            append(line, item.value());
        }
        line += value.is_object() ? '}' : ']';
    }
}

} // namespace

std::string json_line(const Json& value) {
    std::string line;
    append(line, value);
    return line + "\n";
}

Json text_or_null(const std::string& text) {
    return text.empty() ? Json() : Json(text);
}

Json sample_json(double value, bool is_float) {
    return is_float || value != std::floor(value) || std::abs(value) > 1e15
               ? Json(value)
               : Json(static_cast<std::int64_t>(value));
}

Json outcome_json(const Entry& entry, const FileOutcome& outcome, bool is_dry_run) {
    const bool is_done = entry.is_wanted() && outcome.skip == Skip::no && !is_dry_run;
    const auto site = [&](Site coder) {
        return text_or_null(outcome.device.empty() ? "" : site_names.at(static_cast<int>(coder)));
    };
    return {{"input", entry.path},
            {"output", text_or_null(entry.output)},
            {"status", !outcome.error.empty() ? "failed"
                       : is_done              ? "ok"
                                              : "skipped"},
            {"error", text_or_null(outcome.error)},
            {"warnings", outcome.warnings},
            {"device", text_or_null(outcome.device)},
            {"decoder", site(outcome.coders.decoder)},
            {"encoder", site(outcome.coders.encoder)},
            {"saved", outcome.saved},
            {"ms", outcome.ms}};
}

} // namespace clfilter
