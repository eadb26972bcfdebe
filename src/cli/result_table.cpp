#include "cli/result_table.hpp"

#include "base/os/atomic_file.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "cli/markup.hpp"
#include "frontend/shared_options.hpp"
#include "runtime/chain_request.hpp"
#include "source/build_log.hpp"

#include <algorithm>

namespace clfilter {

Options ResultTable::options() {
    return {text_option("--csv", "FILE", "Write a row for each subject there", csv_file_),
            text_option("--junit", "FILE", "Write a JUnit XML report", junit_file_)};
}

void ResultTable::protect(const std::string& input) const {
    protect_input(input, csv_file_, "--csv");
    protect_input(input, junit_file_, "--junit");
    if (!csv_file_.empty() && csv_file_ == junit_file_)
        throw Error(Fault::usage, "--csv and --junit need a file each");
}

void ResultTable::protect(const std::vector<FilterText>& chain, SourceOptions options) const {
    if (csv_file_.empty() && junit_file_.empty())
        return;
    std::set<std::string> paths;
    for (const FilterText& part : chain)
        paths.insert(fs::path(part.folder) / kernel_path(part.text).value_or(part.text));
    options.on_path = [&](const std::string& path) { paths.insert(path); };
    try {
        Reporter silent;
        const ChainRequest request(filters_in_all(chain), options, silent);
        paths.insert(request.pictures().begin(), request.pictures().end());
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is the finding of the chain's row.
    }
    for (const std::string& path : paths)
        protect(path);
}

void ResultTable::protect(const KernelTest& test) const {
    protect(test.subject, test.source);
    for (const std::string& input : test.inputs)
        protect(input);
    if (const auto* other = std::get_if<FilterText>(&test.reference))
        protect({*other}, test.source);
    if (const auto* golden = std::get_if<Golden>(&test.reference))
        for (const std::string& picture : {golden->input, golden->expected})
            protect(picture);
    if (const auto* launch = std::get_if<LaunchRequest>(&test.reference))
        for (const Words* words : {&launch->values, &launch->expected})
            for (const Word& word : *words)
                if (word.names_array_file())
                    protect(word.path());
}

void ResultTable::add_property(const std::string& name, const std::string& value) {
    properties_ += fmt::format(R"(<property name="{}" value="{}"/>)", name, xml_text(value));
}

std::size_t ResultTable::failures() const {
    return std::ranges::count(rows_, false, &Row::passed);
}

std::string ResultTable::text() const {
    // The name comes after the numbers, so that none can push a column out of line.
    constexpr std::string_view line = "{:6} {:>8} {:>8}  {}\n";
    std::string text =
        fmt::format(line, "result", counted_[0], counted_[1], "kernel, and its first finding");
    for (const Row& row : rows_) {
        // A finding mostly begins with the file's name.
        const std::string subject = printable(row.subject);
        const std::string cause = printable(gist_of(row.cause));
        text += fmt::format(line, row.passed ? "ok" : "FAILED", row.counts[0], row.counts[1],
                            cause.empty()                ? subject
                            : cause.starts_with(subject) ? cause
                                                         : fmt::format("{}: {}", subject, cause));
    }
    return text + fmt::format("{} of {} passed\n", rows_.size() - failures(),
                              counted(rows_.size(), "kernel"));
}

void ResultTable::write_files() const {
    for (const auto& [path, text] :
         {std::pair(csv_file_, csv()), std::pair(junit_file_, junit())}) {
        if (path.empty())
            continue;
        AtomicFile file(path);
        file.write(text);
        file.commit();
    }
}

std::string ResultTable::csv() const {
    std::string text = fmt::format("subject,result,{},{},finding\n", counted_[0], counted_[1]);
    for (const Row& row : rows_)
        text += fmt::format("{},{},{},{},{}\n", csv_text(row.subject), row.passed ? "ok" : "failed",
                            row.counts[0], row.counts[1], csv_text(gist_of(row.cause)));
    return text;
}

std::string ResultTable::junit() const {
    std::string cases;
    for (const Row& row : rows_)
        cases += fmt::format(R"(    <testcase classname="clfilter.{}" name="{}">{}</testcase>)"
                             "\n",
                             command_, xml_text(row.subject),
                             row.passed ? ""
                                        : fmt::format(R"(<failure message="{}">{}</failure>)",
                                                      xml_text(row.cause), xml_text(row.details)));
    return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites tests="{0}" failures="{1}">
  <testsuite name="clfilter {2}" tests="{0}" failures="{1}" errors="0">
    <properties>{3}</properties>
{4}  </testsuite>
</testsuites>
)",
                       rows_.size(), failures(), command_, properties_, cases);
}

} // namespace clfilter
