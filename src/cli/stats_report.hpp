#pragma once

#include "cli/console.hpp"
#include "runtime/measuring.hpp"

namespace clfilter {

/// Prints what `stats` has measured.
class StatsReport {
public:
    enum class Form { table, json, csv };

    StatsReport(Console& console, Form form) : console_(console), form_(form) {}

    void add(const std::string& input, const Measured& file);
    void add_failure(const std::string& input, const std::string& error);
    void add_total(const Measured& total, std::size_t files);
    /// A CSV is printed only now, since any file may bring further columns.
    void end();

private:
    void add_csv_row(const std::string& start, const Measured& file, const std::string& end);

    Console& console_;
    Form form_;
    bool has_heading_ = false;
    /// Those of the channels that have columns. The first five always do.
    std::vector<std::string> names_{"gray", "red", "green", "blue", "alpha"};
    std::vector<std::pair<std::string, std::size_t>> csv_rows_; ///< Each with its count of those.
};

} // namespace clfilter
