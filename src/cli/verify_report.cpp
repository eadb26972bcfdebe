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

std::string describe_failures(const Json& entry, std::uint64_t seed, std::size_t most) {
    const std::string subject = entry.at("filter");
    std::string text;
    for (const Json& failure : entry.at("failures")) {
        if (most-- == 0)
            break;
        const auto field = [&](const char* name) { return failure.at(name).get<std::string>(); };
        const bool states_settings =
            field("settings").empty() || subject.find(':') != std::string::npos;
        text += fmt::format("  {}{} on {}, seed {}\n    {}\n    repeat: {}\n", printable(subject),
                            states_settings ? "" : ":" + printable(field("settings")),
                            printable(field("conditions")), seed,
                            printable_lines(trim(field("cause"))), printable(field("repeat")));
    }
    return text;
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
    for (const Failure& failure : verdict.failures) {
        const Case& test = failure.failed;
        failures.push_back(
            {{"case", test.number},
             {"settings", test.settings},
             {"conditions", failure.conditions.empty() ? test.describe() : failure.conditions},
             {"cause", failure.cause},
             {"repeat", repeat_(subject, device_.index, test)}});
    }
    const Json entry{{"filter", subject}, {"cases", verdict.cases}, {"failures", failures}};
    const auto cases = static_cast<std::size_t>(verdict.cases);
    const std::size_t failed = failures.size();
    cases_ += cases;
    failed_ += failed;
    entries_.push_back(entry);
    print(fmt::format("{:20} {}\n{}", printable(subject),
                      failed == 0 ? "ok, " + counted(cases, "case")
                                  : fmt::format("FAILED {} of {}", failed, cases),
                      describe_failures(entry, seed_, Verdict::failures_shown)));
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
        const std::string text = junit();
        AtomicFile file(options_.junit_file);
        file.write(text.data(), text.size());
        file.commit();
    }
    return failed_ == 0;
}

std::string VerifyReport::junit() const {
    std::string tests;
    std::size_t failed = 0;
    for (const Json& entry : entries_) {
        tests += fmt::format(R"(    <testcase classname="clfilter.verify" name="{}">)",
                             xml(entry.at("filter").get<std::string>()));
        if (const Json& failures = entry.at("failures"); !failures.empty()) {
            ++failed;
            tests += fmt::format(R"(<failure message="{}">{}</failure>)",
                                 xml(failures.front().at("cause").get<std::string>()),
                                 xml(describe_failures(entry, seed_, failures.size())));
        }
        tests += "</testcase>\n";
    }
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{0}" failures="{1}">
  <testsuite name="clfilter verify" tests="{0}" failures="{1}" errors="0">
    <properties><property name="device" value="{2}"/><property name="seed" value="{3}"/></properties>
{4}  </testsuite>
</testsuites>
)",
                       entries_.size(), failed, xml(device_.name), seed_, tests);
}

} // namespace clfilter
