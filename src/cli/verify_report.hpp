#pragma once

#include "cli/console.hpp"
#include "cli/json.hpp"
#include "verify/harness.hpp"

namespace clfilter {

struct ReportOptions {
    bool json = false;
    std::string diff_folder; ///< Empty for no pictures.
    std::string junit_file;  ///< Empty for no report.
};

/// One subject's entry in the JSON result. It also writes the pictures of the failures that are
/// shown. `repeat` gives the command that runs a case again.
Json verdict_entry(const std::string& subject, const Verdict& verdict,
                   const std::function<std::string(const Case&)>& repeat,
                   const ReportOptions& options);

/// Prints what `verify` finds, as it finds it.
class VerifyReport {
public:
    VerifyReport(Console& console, ReportOptions options, const std::string& device,
                 const std::string& platform, std::uint64_t seed);

    /// Takes a `verdict_entry`.
    void add(const Json& entry);
    /// Prints the totals and writes the JUnit file. True if all passed.
    bool finish();

private:
    void print(const std::string& text);
    [[nodiscard]] std::string junit() const;

    Console& console_;
    ReportOptions options_;
    std::string device_;
    std::uint64_t seed_;
    Json entries_ = Json::array();
    std::size_t cases_ = 0;
    std::size_t failed_ = 0;
};

} // namespace clfilter
