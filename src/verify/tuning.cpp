#include "verify/tuning.hpp"

#include "base/text.hpp"
#include "runtime/chain_request.hpp"
#include "verify/picture_match.hpp"
#include "verify/test_image.hpp"

#include <algorithm>

namespace clfilter {
namespace {

constexpr double time_allowed_ms = 300;

/// Many variants are expected to fail, and their one line tells why.
class Hushed : public Reporter {
public:
    explicit Hushed(Reporter& reporter) : reporter_(reporter) {}
    std::shared_ptr<void> hush(Chatter kind) override { return reporter_.hush(kind); }

private:
    Reporter& reporter_;
};

struct SentImage {
    Extent extent;
    Bytes bytes;

    static auto fields(auto& self) { return std::tie(self.extent, self.bytes); }
};

/// What the process of one variant finds.
struct Measurement {
    std::string device;
    std::string mismatch;
    PassTime time;
    std::vector<SentImage> results; ///< Only if it is to be the reference.
    int dimensions = 0;
    bool has_own_group = false; ///< Its source says which work-group it needs.

    static auto fields(auto& self) {
        return std::tie(self.device, self.mismatch, self.time, self.results, self.dimensions,
                        self.has_own_group);
    }
};

/// The line that tells most: the compiler's first error, or else the first.
std::string gist_of(std::string_view message) {
    const auto lines = split(message, '\n');
    const auto error = std::ranges::find_if(
        lines, [](std::string_view line) { return line.find("error: ") != line.npos; });
    return std::string(error == lines.end() ? lines[0] : *error);
}

PassTime own_time(const BenchResult& result) {
    const auto own = std::ranges::find_if(
        result.passes, [](const PassTime& pass) { return pass.command.is_users; });
    if (own == result.passes.end())
        throw Error(Fault::kernel, "its range is empty on this picture");
    return *own;
}

class Tuner {
public:
    Tuner(const TuningRequest& request, const Image& picture, Reporter& reporter)
        : request_(request), picture_(picture), reporter_(reporter), hushed_(reporter),
          source_(load_kernel_source(request.kernel, request.source)), outline_(source_.program),
          timeout_(request.timeout) {}

    Tuning run() && {
        const Variant given{.kernel = request_.kernel, .source = request_.source};
        std::vector<Variant> variants{given};
        for (const Knob& knob : request_.knobs)
            variants = turned(variants, knob, false);
        measure(given);
        // A kernel that needs a macro builds only in its variants.
        if (!request_.knobs.empty())
            for (const Variant& variant : variants)
                measure(variant);
        if (!reference_)
            throw Error(first_error_.value());
        if (const Knob groups = usual_groups(); !groups.values.empty())
            for (const Variant& variant : turned(variants, groups, true))
                measure(variant);
        return finish();
    }

private:
    [[nodiscard]] bool is_macro(const std::string& name) const {
        return !name.starts_with('@') && !outline_.has_parameter(name);
    }

    /// Each of `variants` with each value of `knob`.
    [[nodiscard]] std::vector<Variant> turned(const std::vector<Variant>& variants,
                                              const Knob& knob, bool may_cut) const {
        const std::string& text = source_.program.text;
        if (is_macro(knob.name) && !outline_.defines(knob.name) &&
            text.find(knob.name) == std::string::npos)
            throw Error(Fault::usage, About{printable(source_.path)},
                        "it has no macro and no argument {}", quote(knob.name));
        if (!may_cut && variants.size() * knob.values.size() > most_variants)
            throw Error(Fault::usage, "the values make more than {} variants, which is the limit",
                        most_variants);
        const bool is_fixed = outline_.defines(knob.name) &&
                              text.find("#ifndef " + knob.name + "\n") == std::string::npos;
        std::vector<Variant> result;
        for (const Variant& base : variants) {
            for (const std::string& value : knob.values) {
                Variant& variant = result.emplace_back(base);
                const std::string word = knob.name + "=" + value;
                variant.settings += (variant.settings.empty() ? "" : " ") + word;
                if (is_macro(knob.name)) {
                    const auto is_same = [&](const std::string& other) {
                        return other.substr(0, other.find('=')) == knob.name;
                    };
                    std::erase_if(variant.source.defines, is_same);
                    std::erase_if(variant.source.redefines, is_same);
                    (is_fixed ? variant.source.redefines : variant.source.defines).push_back(word);
                    continue;
                }
                const std::string path = kernel_path(variant.kernel).value();
                Words words = Words::parse(variant.kernel.substr(path.size()));
                words.set({knob.name, value});
                BindingOptions::parse(words);
                variant.kernel = path + words.text();
            }
        }
        result.resize(std::min(result.size(), most_variants));
        return result;
    }

    /// None where the user chooses the group, or where it follows the macros that are tried.
    [[nodiscard]] Knob usual_groups() const {
        const auto is_tried = [&](const Knob& knob) {
            return knob.name == "@local" ||
                   (reference_measurement_.has_own_group && is_macro(knob.name));
        };
        if (std::ranges::any_of(request_.knobs, is_tried) ||
            reference_measurement_.dimensions == 0 ||
            (!request_.knobs.empty() && source_.given.find("@local")))
            return {};
        if (reference_measurement_.dimensions == 1)
            return {"@local", {"32", "64", "128", "256", "512"}};
        return {"@local",
                {"8x8", "16x8", "16x16", "32x4", "32x8", "32x16", "64x4", "128x1", "256x1"}};
    }

    /// A small picture whose sides no tile divides, and the one that is timed.
    std::vector<Image> results_of(Executor& executor, const BoundChain& chain) const {
        const RunOptions& run = request_.run;
        const Image small =
            make_kernel_test_image({211, 157, picture_.format()}, Content::noise, 1);
        std::vector<std::string> made;
        for (const NamedArgument& other : chain.kernels[0].kernel->named)
            if (other.is_new)
                made.push_back("@" + other.name);
        std::vector<Image> results;
        for (const Image* input : {&small, &picture_}) {
            if (input == &small && chain.kernels[0].only_size)
                continue;
            results.push_back(executor.run(chain.plan, *input, run));
            for (const std::string& name : made)
                results.push_back(executor.run(
                    [&](Graph& graph, const Plane& in) {
                        chain.plan(graph, in);
                        return graph.unrounded(graph.picture(name), Unit::own);
                    },
                    *input, run));
        }
        return results;
    }

    Measurement measure_here(const ChainRequest& chain, Reporter& reporter) const {
        Engine engine(request_.engine, reporter);
        const BoundChain bound = chain.bind_in_memory(engine);
        const BuiltKernel& built = *bound.kernels[0].built;
        Measurement found{.device = engine.device().name,
                          .dimensions = built.required_group.empty() ? built.usage.dimensions : 0,
                          .has_own_group = built.usage.needs_groups && !built.usage.tile.empty()};
        {
            const auto hush = reporter.hush(Chatter::trial);
            Executor executor(engine);
            std::vector<Image> results = results_of(executor, bound);
            for (std::size_t i = 0; i < results.size() && found.mismatch.empty(); ++i) {
                if (reference_)
                    found.mismatch =
                        match_pictures(expected_.at(i), std::move(results[i]), {request_.tolerance})
                            .cause.value_or("");
                else
                    found.results.push_back(
                        {results[i].extent(),
                         {results[i].bytes().begin(), results[i].bytes().end()}});
            }
        }
        if (found.mismatch.empty())
            found.time = own_time(
                bench_plans(engine, {{bound.plan}}, picture_, request_.run, time_allowed_ms)[0]);
        return found;
    }

    ChainRequest settled(const Variant& variant, Reporter& reporter) const {
        ChainRequest chain({{variant.kernel}}, variant.source, reporter);
        chain.settle(request_.engine, timeout_, reporter);
        return chain;
    }

    void measure(Variant variant) {
        const auto notice = reporter_.busy(
            "trying " + (variant.settings.empty() ? "it as given" : printable(variant.settings)));
        // What is doubtful about the reference is doubtful about them all.
        Reporter& reporter = reference_ ? hushed_ : reporter_;
        try {
            const ChainRequest chain = settled(variant, reporter);
            Measurement found = run_isolated(chain.supervision(timeout_),
                                             [&] { return measure_here(chain, reporter); });
            variant.status =
                found.mismatch.empty() ? Variant::Status::timed : Variant::Status::wrong;
            variant.cause = found.mismatch;
            variant.time = found.time;
            if (!reference_)
                take_as_reference(variant, std::move(found));
        } catch (const Error& error) {
            if (error.fault() == Fault::device)
                throw;
            variant.cause = gist_of(error.what());
            first_error_ = first_error_.value_or(error.parts());
        }
        tuning_.variants.push_back(std::move(variant));
    }

    void take_as_reference(const Variant& variant, Measurement found) {
        for (const SentImage& sent : std::exchange(found.results, {}))
            std::ranges::copy(sent.bytes, expected_.emplace_back(sent.extent).bytes().begin());
        // One that is a hundred times slower is of no interest, and may never end.
        timeout_ = std::min(timeout_, std::max(5.0, found.time.command.ms / 10));
        tuning_.device = found.device;
        tuning_.reference = variant.settings;
        reference_ = variant;
        reference_measurement_ = std::move(found);
    }

    /// Times from different processes could differ by chance, so the best is timed again.
    double speedup_of(const Variant& best) {
        const std::array chains{settled(best, hushed_), settled(reference_.value(), hushed_)};
        return run_isolated(chains[0].supervision(timeout_), [&] {
            Engine engine(request_.engine, hushed_);
            const auto results = bench_plans(
                engine,
                {{chains[0].bind_in_memory(engine).plan}, {chains[1].bind_in_memory(engine).plan}},
                picture_, request_.run);
            return results[1].user_kernel_ms / results[0].user_kernel_ms;
        });
    }

    Tuning finish() {
        std::vector<Variant>& variants = tuning_.variants;
        std::ranges::stable_sort(variants, {}, [](const Variant& each) {
            return std::pair(each.status, each.time.command.ms);
        });
        if (variants[0].settings != tuning_.reference)
            tuning_.speedup = speedup_of(variants[0]);
        constexpr double least_gain = 1.02;
        if (tuning_.speedup < least_gain) {
            tuning_.speedup = 1;
            tuning_.winner = std::ranges::find(variants, tuning_.reference, &Variant::settings) -
                             variants.begin();
        }
        return std::move(tuning_);
    }

    const TuningRequest& request_;
    const Image& picture_;
    Reporter& reporter_;
    Hushed hushed_;
    KernelSource source_;
    Outline outline_;
    double timeout_;
    std::optional<Variant> reference_;
    Measurement reference_measurement_;
    std::vector<Image> expected_;
    std::optional<Error::Parts> first_error_;
    Tuning tuning_;
};

} // namespace

Tuning tune_kernel(const TuningRequest& request, const Image& picture, Reporter& reporter) {
    return Tuner(request, picture, reporter).run();
}

} // namespace clfilter
