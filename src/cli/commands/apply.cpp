#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "batch/file_job.hpp"
#include "binding/chain_request.hpp"
#include "cli/command.hpp"
#include "cli/json.hpp"
#include "cli/shared_options.hpp"
#include "codec/formats.hpp"

#include <filesystem>

namespace clfilter {
namespace {

class Apply : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"apply",
                "INPUT -f FILTER... -o OUTPUT",
                "Run a chain of filters over an image",
                {"apply photo.jpg -f laplacian -o edges.png",
                 "apply photo.png -f my.cl -f laplacian:output=abs -o out.jpg --quality 85"}};
    }

    Options options() override {
        return Options{filter_option(filters_),
                       text_option("-o,--output", "OUTPUT",
                                   "The file to write; its extension sets the format", job_.output),
                       integer_option("--quality", "JPEG quality, from 1 to 100 (default 90)", 1,
                                      100, job_.write.quality),
                       json_option(json_)} +
               run_options(job_.run) + source_options(source_) + engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        expect_operands(operands, 1, 1, "an input image");
        expect_filters(filters_);
        job_.input = operands[0];
        check_output();
        const ChainRequest request(filters_, source_, console);
        const std::shared_future workshop = std::async(std::launch::async, [&] {
            auto engine = std::make_unique<Engine>(engine_, console);
            Chain chain = request.bind(*engine);
            return Workshop{std::move(engine), std::move(chain)};
        });

        const Stopwatch watch;
        const auto report = [&](const char* status, const Json& error) {
            if (json_)
                console.result(json_line({{"input", job_.input},
                                          {"output", job_.output},
                                          {"status", status},
                                          {"error", error},
                                          {"ms", watch.ms()}}));
        };
        try {
            run_file_job(job_, workshop, console);
        } catch (const Error& error) {
            report("failed", error.what());
            throw;
        }
        report("ok", nullptr);
        return true;
    }

private:
    void check_output() {
        if (job_.output.empty())
            throw Error(Fault::usage, "an output is needed, such as -o edges.png");
        job_.format = &output_format(job_.output);
        std::error_code absent;
        if (std::filesystem::equivalent(job_.input, job_.output, absent))
            throw Error(Fault::usage, "{}: the output is the input; write to another name",
                        printable(job_.output));
    }

    std::vector<std::string> filters_;
    FileJob job_;
    SourceOptions source_;
    EngineOptions engine_ = default_engine_options();
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> apply_command() {
    return std::make_unique<Apply>();
}

} // namespace clfilter
