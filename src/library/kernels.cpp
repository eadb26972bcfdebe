#include "base/text.hpp"
#include "frontend/apply_options.hpp"
#include "frontend/json.hpp"
#include "frontend/launch_options.hpp"
#include "library/runtimes.hpp"
#include "library/words.hpp"
#include "library/work.hpp"
#include "runtime/launch_request.hpp"
#include "verify/verification.hpp"

#include <deque>

namespace clfilter {
namespace {

class ReadyResults : public ResultSource {
public:
    void add(const ArrayForm& form, std::span<const std::uint8_t> numbers) {
        std::ranges::copy(numbers, arrays_.emplace_back(OwnedArray::of(form)).numbers.get());
    }

    std::optional<Result> next() override {
        if (arrays_.empty())
            return std::nullopt;
        Result result{std::move(arrays_.front())};
        arrays_.pop_front();
        return result;
    }

private:
    std::deque<OwnedArray> arrays_;
};

NumberArray numbers_in(const ArrayView& view) {
    NumberArray array{view.form.number, view.form.shape, Bytes(view.form.bytes())};
    view.copy_to(ArrayView::packed(view.form, array.bytes.data()));
    return array;
}

} // namespace

std::unique_ptr<ResultSource> launch_on_arrays(WordList words, WordList names,
                                               std::span<const clfilter_array> arrays,
                                               const Call& call, std::string& report) {
    LaunchOptions given;
    std::vector<std::string> operands;
    take_words(words, given.options(), [&](const std::string& word) { operands.push_back(word); });
    LaunchRequest& request = given.request;
    request.gives_arrays = true;
    for (std::size_t i = 0; i < arrays.size(); ++i) {
        request.arrays[names[i]] = numbers_in(view_of(arrays[i], printable(names[i])));
        operands.push_back(names[i] + std::string("=array"));
    }
    const KernelSource source = load_kernel_source(given.take_operands(operands), given.source);
    call.reporter.diagnostic(source.program.warnings());
    const auto [device, result] =
        runtime_for(given.engine)
            .ask(LaunchKernel{source, request}, {printable(source.path), given.timeout}, call);
    auto results = std::make_unique<ReadyResults>();
    Json outputs = Json::array();
    for (const auto& [name, array] : result.arrays) {
        outputs.push_back(name);
        results->add({array.type, false, array.shape}, array.bytes);
    }
    report = json_line({{"device", device}, {"outputs", outputs}});
    return results;
}

std::unique_ptr<ResultSource> draw_test_pictures(WordList words, const Call& call) {
    ApplyOptions given;
    DrawTestPictures request;
    KernelTest& test = request.test;
    take_chain(words, given.chain.options() + given.for_pictures() +
                          Options{pixels_option(test.sweep.format),
                                  flag_option("--full", "", test.sweep.full),

                                  integer_option("--ignore-border", "", 0, widest_ignored_border,
                                                 test.ignored_border)});
    given.settle_chain();
    const Job& job = given.job;
    test.reference = FilterText();
    test.tolerance.relative = 0; // So a kernel that takes floats gets floats.
    test.sweep.seed = given.seed.value_or(test.sweep.seed);
    Runtime& runtime = runtime_for(given.engine, job.settings.read.limits.memory);
    request.subject = ChainRequest(job.filters, job.source, call.reporter);
    request.subject.settle(runtime, job.timeout, call);
    auto results = std::make_unique<ReadyResults>();
    for (const Image& picture :
         runtime.ask(request, request.subject.supervision(job.timeout), call)) {
        ArrayForm form{scalar_for(picture.format().sample)};
        for (const int side : {picture.height(), picture.width(), picture.format().channels})
            if (form.shape.size() < 2 || side > 1)
                form.shape.push_back(side);
        results->add(form, picture.bytes());
    }
    return results;
}

} // namespace clfilter
