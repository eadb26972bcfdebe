#pragma once

#include "engine/executor.hpp"
#include "frontend/option.hpp"
#include "image/measure/tolerance.hpp"

// The options that several commands have, each spelled and explained once.

namespace clfilter {

constexpr double default_timeout = 60;

/// What the environment asks for: `CLFILTER_DEVICE` and the cache folder.
EngineOptions default_engine_options();

Option device_option(EngineOptions& target);
/// --device and --no-cache
Options engine_options(EngineOptions& target);
/// --border, --alpha, --shape and --strip-rows
Options run_options(RunOptions& target);
/// -I, -D and --encoding
Options source_options(SourceOptions& target);
/// The arguments that give `options` again.
std::vector<std::string> source_arguments(const SourceOptions& options);
/// --tolerance and --relative-tolerance
Options tolerance_options(Tolerance& target);

Option timeout_option(double& target);
Option shape_option(std::optional<Shape>& target);
Option pixels_option(std::optional<PixelFormat>& target);
Option encoding_option(std::string& target);
Option json_option(bool& target);

/// A usage Error unless there are from `fewest` to `most` operands. `what` names a missing one.
void expect_operands(const std::vector<std::string>& operands, std::size_t fewest, std::size_t most,
                     std::string_view what = "");
/// A usage Error if `output`, which `option` names, is the file `input`.
void protect_input(const std::string& input, const std::string& output, std::string_view option);

} // namespace clfilter
