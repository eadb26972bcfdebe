#include "cli/verify_report.hpp"

#include "base/text.hpp"

namespace clfilter {

void VerifyReport::begin(const TestedDevice& device) {
    device_ = device;
    table_.add_property("device", device.name);
    table_.add_property("seed", std::to_string(seed_));
    print(fmt::format("device: {} ({})\n", printable(device.name), printable(device.platform)));
}

void VerifyReport::print(const std::string& text) {
    if (!as_json_)
        console_.result(text);
}

void VerifyReport::judged(const std::string& subject, const Verdict& verdict) {
    Json failures = Json::array();
    std::string described;
    std::string shown; // The first few of those.
    for (const Failure& failure : verdict.failures) {
        const Case& test = failure.failed;
        const std::string conditions =
            failure.conditions.empty() ? test.describe() : failure.conditions;
        const std::string repeat = repeat_(subject, device_.index, test);
        failures.push_back({{"case", test.number},
                            {"settings", test.settings},
                            {"conditions", conditions},
                            {"cause", failure.cause},
                            {"repeat", repeat}});
        const bool states_settings = test.settings.empty() || contains(subject, ":");
        described += fmt::format(
            "  {}{} on {}, seed {}\n    {}\n    repeat: {}\n", printable(subject),
            states_settings ? "" : ":" + printable(test.settings), printable(conditions), seed_,
            printable_lines(trim(failure.cause)), printable(repeat));
        if (failures.size() <= Verdict::failures_shown)
            shown = described;
    }
    const auto cases = static_cast<std::size_t>(verdict.cases);
    const std::size_t failed = failures.size();
    cases_ += cases;
    failed_ += failed;
    entries_.push_back({{"filter", subject}, {"cases", cases}, {"failures", failures}});
    table_.add({subject,
                failed == 0,
                {cases, failed},
                failed == 0 ? "" : verdict.failures.front().cause,
                described});
    print(fmt::format("{:20} {}\n{}", printable(subject),
                      failed == 0 ? "ok, " + counted(cases, "case")
                                  : fmt::format("FAILED {} of {}", failed, cases),
                      shown));
}

bool VerifyReport::finish(bool with_table) {
    print(fmt::format("{} passed, {} failed\n", cases_ - failed_, failed_));
    if (with_table)
        print("\n" + table_.text());
    if (as_json_)
        console_.result(json_line({{"device", device_.name},
                                   {"seed", seed_},
                                   {"passed", cases_ - failed_},
                                   {"failed", failed_},
                                   {"filters", entries_}}));
    table_.write_files();
    return failed_ == 0;
}

} // namespace clfilter
