#include "source/sanitize.hpp"

#include "cli/command.hpp"
#include "frontend/shared_options.hpp"

namespace clfilter {
namespace {

class Sanitize : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"sanitize",
                "FILE.cl",
                "Print the pure-ASCII form of a source, line for line",
                {"sanitize my.cl", "sanitize old.cl --encoding CP932"}};
    }

    Options options() override { return {encoding_option(encoding_)}; }

    bool run(const Operands& operands, Console& console) override {
        expect_operands(operands, 1, 1, "a kernel source");
        const std::string& path = operands[0];
        const SourceFile file =
            sanitize(path, read_file(path, largest_source, Fault::kernel), encoding_);
        file.require_no_errors();
        console.diagnostic(file.render_diagnostics());
        console.result(file.ascii());
        return true;
    }

private:
    std::string encoding_;
};

} // namespace

std::unique_ptr<Command> sanitize_command() {
    return std::make_unique<Sanitize>();
}

} // namespace clfilter
