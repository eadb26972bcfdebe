#pragma once

#include "runtime/batch_run.hpp"

#include <nlohmann/json.hpp>

namespace clfilter {

using Json = nlohmann::ordered_json;

/// `value` on one line of pure ASCII, with its line end. A byte that is not UTF-8, as a file's name
/// may have, becomes the lone surrogate U+DC00 plus its value, from which it can be had again.
std::string json_line(const Json& value);

/// Null for an empty text.
Json text_or_null(const std::string& text);

/// A number of a picture: an integer if it is whole and `is_float` is not set. JSON has null for
/// one that is not finite.
Json sample_json(double value, bool is_float);

/// What `apply` reports of a file.
Json outcome_json(const Entry& entry, const FileOutcome& outcome, bool is_dry_run);

} // namespace clfilter
