#include "cli/verify_report.hpp"

#include "base/os/atomic_file.hpp"
#include "base/text.hpp"

namespace clfilter {
namespace {

/// Text for an XML element or attribute.
std::string xml(std::string_view text) {
    static const std::pair<std::string_view, std::string_view> escapes[] = {
        {"&", "&amp;"},
        {"<", "&lt;"},
        {">", "&gt;"},
        {"\"", "&quot;"},
        {"\n", "&#10;"},
        {"\xEF\xBF\xBE", "\\uFFFE"}, // XML has no way to hold these two.
        {"\xEF\xBF\xBF", "\\uFFFF"}};
    std::string result = printable_lines(text);
    for (const auto& [from, to] : escapes)
        for (std::size_t at = 0; (at = result.find(from, at)) != std::string::npos; at += to.size())
            result.replace(at, from.size(), to);
    return result;
}

} // namespace

void VerifyReport::begin(const TestedDevice& device) {
    device_ = device;
    print(fmt::format("device: {} ({})\n", printable(device.name), printable(device.platform)));
}

void VerifyReport::print(const std::string& text) {
    if (!options_.json)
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
    junit_cases_ +=
        fmt::format(R"(    <testcase classname="clfilter.verify" name="{}">)", xml(subject));
    if (failed > 0) {
        ++failed_subjects_;
        junit_cases_ += fmt::format(R"(<failure message="{}">{}</failure>)",
                                    xml(verdict.failures.front().cause), xml(described));
    }
    junit_cases_ += "</testcase>\n";
    print(fmt::format("{:20} {}\n{}", printable(subject),
                      failed == 0 ? "ok, " + counted(cases, "case")
                                  : fmt::format("FAILED {} of {}", failed, cases),
                      shown));
}

bool VerifyReport::finish() {
    print(fmt::format("{} passed, {} failed\n", cases_ - failed_, failed_));
    if (options_.json)
        console_.result(json_line({{"device", device_.name},
                                   {"seed", seed_},
                                   {"passed", cases_ - failed_},
                                   {"failed", failed_},
                                   {"filters", entries_}}));
    if (!options_.junit_file.empty()) {
        AtomicFile file(options_.junit_file);
        file.write(junit());
        file.commit();
    }
    return failed_ == 0;
}

std::string VerifyReport::junit() const {
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{0}" failures="{1}">
  <testsuite name="clfilter verify" tests="{0}" failures="{1}" errors="0">
    <properties><property name="device" value="{2}"/><property name="seed" value="{3}"/></properties>
{4}  </testsuite>
</testsuites>
)",
                       entries_.size(), failed_subjects_, xml(device_.name), seed_, junit_cases_);
}

} // namespace clfilter
