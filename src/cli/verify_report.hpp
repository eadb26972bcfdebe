#pragma once

#include "cli/console.hpp"
#include "cli/json.hpp"
#include "verify/verification.hpp"

namespace clfilter {

struct ReportOptions {
    bool json = false;
    std::string junit_file; ///< Empty for no report.
};

/// Prints what `verify` finds, as it finds it.
class VerifyReport : public VerdictListener {
public:
    /// Gives the command that runs one case of a subject again.
    using Repeat = std::function<std::string(const std::string& subject, int device, const Case&)>;

    VerifyReport(Console& console, ReportOptions options, std::uint64_t seed, Repeat repeat)
        : console_(console), options_(std::move(options)), seed_(seed), repeat_(std::move(repeat)) {
    }

    void begin(const TestedDevice& device) override;
    void judged(const std::string& subject, const Verdict& verdict) override;
    /// Prints the totals and writes the JUnit file. True if all passed.
    bool finish();

private:
    void print(const std::string& text);
    [[nodiscard]] std::string junit() const;

    Console& console_;
    ReportOptions options_;
    std::uint64_t seed_;
    Repeat repeat_;
    TestedDevice device_;
    Json entries_ = Json::array();
    std::string junit_cases_; ///< One for each subject.
    std::size_t failed_subjects_ = 0;
    std::size_t cases_ = 0;
    std::size_t failed_ = 0;
};

} // namespace clfilter
