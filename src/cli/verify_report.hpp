#pragma once

#include "cli/console.hpp"
#include "cli/result_table.hpp"
#include "frontend/json.hpp"
#include "verify/verification.hpp"

namespace clfilter {

/// Prints what `verify` finds, as it finds it.
class VerifyReport : public VerdictListener {
public:
    /// Gives the command that runs one case of a subject again.
    using Repeat = std::function<std::string(const std::string& subject, int device, const Case&)>;

    VerifyReport(Console& console, bool as_json, ResultTable& table, std::uint64_t seed,
                 Repeat repeat)
        : console_(console), as_json_(as_json), table_(table), seed_(seed),
          repeat_(std::move(repeat)) {}

    void begin(const TestedDevice& device) override;
    void judged(const std::string& subject, const Verdict& verdict) override;
    /// Prints the totals and writes the table's files. True if all passed.
    bool finish(bool with_table);

private:
    void print(const std::string& text);

    Console& console_;
    bool as_json_;
    ResultTable& table_;
    std::uint64_t seed_;
    Repeat repeat_;
    TestedDevice device_;
    Json entries_ = Json::array();
    std::size_t cases_ = 0;
    std::size_t failed_ = 0;
};

} // namespace clfilter
