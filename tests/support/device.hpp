#pragma once

#include "engine/executor.hpp"
#include "filters/chain.hpp"

namespace clfilter::test {

/// Keeps what is reported.
struct Recorder : Reporter {
    std::mutex mutex;
    std::string warnings; ///< Diagnostics too.

    void warning(const std::string& text) override { diagnostic(text + "\n"); }
    void diagnostic(const std::string& text) override {
        const std::lock_guard lock(mutex);
        warnings += text;
    }
};

/// The device that `CLFILTER_DEVICE` names, or the best. Without one a test fails.
struct Device {
    /// Off halves the time to build a program that is used once.
    enum class Cache { on, off };

    explicit Device(const SourceTree& kernels = builtin_kernels(), Cache cache = Cache::on);

    /// Runs built-in filters inside guard bands.
    Image run(const std::vector<std::string>& filters, const Image& image, RunOptions options = {});

    Recorder reporter;
    Engine engine;
    Executor executor{engine, reporter};
};

/// Runs built-in filters through their CPU references.
Image run_references(const std::vector<std::string>& filters, Image image,
                     const PixelRules& rules = {});

} // namespace clfilter::test
