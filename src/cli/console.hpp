#pragma once

#include "base/os/descriptor.hpp"
#include "base/reporter.hpp"

#include <mutex>
#include <set>

namespace clfilter {

/// All printing: results to stdout and messages to stderr. Any thread may call it. No message can
/// steer the terminal, whatever text it quotes.
class Console : public Reporter {
public:
    Console();

    bool quiet = false;               ///< Only errors.
    bool verbose = false;             ///< Details too.
    bool drops_kernel_printf = false; ///< It would spoil the data on stdout.

    /// Writes to stdout. A file Error if that fails, unless the reader has merely had enough.
    void result(std::string_view text);
    void error(const std::string& text);
    /// A message that is neither good nor bad, such as a summary.
    void note(const std::string& text);

    /// The error of an interrupted run. It takes no lock, since a thread that has one may be stuck.
    void last_words(const std::string& text) const;

    /// The columns of the terminal that shows a status line, or 0 if there is none.
    [[nodiscard]] int status_width() const;
    /// Keeps `text` on the terminal's last line, below all other output. Empty removes it.
    void status(const std::string& text);

    void warning(const std::string& text) override;
    void diagnostic(const std::string& text) override;
    void detail(const std::string& text) override;
    std::shared_ptr<void> busy(const std::string& text) override;
    [[nodiscard]] bool shows_kernel_printf() const override { return !drops_kernel_printf; }
    std::shared_ptr<void> hush(Chatter kind) override;

private:
    void message(std::string_view label, std::string_view colour, std::string_view text);

    /// Writes to stderr. The caller holds the lock.
    void put(std::string_view text) const;
    void erase_status() const;
    [[nodiscard]] const std::string& last_line() const {
        return business_.empty() ? status_ : business_;
    }
    void set(std::string& line, const std::string& text);

    std::mutex mutex_;
    std::string status_;
    std::string business_; ///< It stands in place of the status.
    Descriptor messages_; ///< A duplicate of stderr, which is itself muted while a driver compiles.
    bool coloured_ = false;
    std::set<std::string> warned_;
};

} // namespace clfilter
