#include "base/text.hpp"
#include "cli/command.hpp"
#include "cli/own_process.hpp"
#include "frontend/shared_options.hpp"
#include "runtime/assessment.hpp"
#include "runtime/host_request.hpp"

namespace clfilter {
namespace {

class Host : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"host",
                "FILE.cl[:...]",
                "Print a program that runs a kernel under its binding",
                {"host my.cl > host.cpp", "host my.cl:gain=2 --language python > host.py"}};
    }

    Options options() override {
        return Options{choice_option<HostLanguage>("--language", "Of the program (default c++)",
                                                   host_language_names, language_),
                       timeout_option(timeout_)} +
               source_options(source_) + engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        expect_operands(operands, 1, 1, "a kernel source");
        console.drops_kernel_printf = true;
        KernelRequest kernel(operands[0], source_, console);
        Runtime runtime = make_runtime(engine_);
        settle_kernel(runtime, kernel, timeout_, console);
        console.result(runtime.ask(WriteHost{kernel, language_},
                                   {printable(kernel.source().path), timeout_}, console));
        return true;
    }

private:
    HostLanguage language_ = HostLanguage::cpp;
    SourceOptions source_;
    EngineOptions engine_ = default_engine_options();
    double timeout_ = default_timeout;
};

} // namespace

std::unique_ptr<Command> host_command() {
    return std::make_unique<Host>();
}

} // namespace clfilter
