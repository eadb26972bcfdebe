#include "cli/own_process.hpp"

#include "base/os/machine.hpp"
#include "base/os/signals.hpp"
#include "base/os/subprocess.hpp"

namespace clfilter {
namespace {

class CommandLineProcess : public ProcessOwner {
    void tune_heap(Heap wish) override {
        (wish == Heap::frugal ? allocate_frugally : keep_freed_memory)();
    }
    std::unique_ptr<SoleDriver> narrow_drivers(const std::string& library,
                                               SoleDriver::Purpose purpose) override {
        return std::make_unique<SoleDriver>(library, purpose);
    }
    std::shared_ptr<void> around_start() override { return nullptr; }
    void before_closing_journals() override { ignore_interrupts(); }
};

} // namespace

Runtime make_runtime(const EngineOptions& engine, std::size_t memory, bool is_lasting) {
    return Runtime({engine, memory, own_program(), is_lasting},
                   std::make_unique<CommandLineProcess>());
}

} // namespace clfilter
