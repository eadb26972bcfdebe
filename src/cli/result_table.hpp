#pragma once

#include "filters/recipe.hpp"
#include "frontend/option.hpp"
#include "verify/kernel_test.hpp"

#include <array>
#include <vector>

namespace clfilter {

/// How each subject of `check` or `verify` has fared, for a terminal, a spreadsheet or a CI system.
class ResultTable {
public:
    struct Row {
        std::string subject;
        bool passed = false;
        std::array<std::size_t, 2> counts{};
        std::string cause;   ///< The first finding, if there is any.
        std::string details; ///< All of them.
    };

    /// `counted` names a row's two counts.
    ResultTable(std::string command, std::array<const char*, 2> counted)
        : command_(std::move(command)), counted_(counted) {}

    /// --csv and --junit
    Options options();
    /// A usage Error if one of those files is `input`.
    void protect(const std::string& input) const;
    /// The same for each file that a chain of filters, kernels and recipes reads.
    void protect(const std::vector<FilterText>& chain, SourceOptions options) const;
    void protect(const KernelTest& test) const;

    void add(Row row) { rows_.push_back(std::move(row)); }
    void add_property(const std::string& name, const std::string& value);
    [[nodiscard]] std::size_t failures() const;
    [[nodiscard]] std::string text() const;
    void write_files() const;

private:
    [[nodiscard]] std::string csv() const;
    [[nodiscard]] std::string junit() const;

    std::string command_;
    std::array<const char*, 2> counted_;
    std::string csv_file_;
    std::string junit_file_;
    std::string properties_;
    std::vector<Row> rows_;
};

} // namespace clfilter
