#include "verify/tuning.hpp"

#include "base/text.hpp"
#include "source/build_log.hpp"
#include "verify/timing.hpp"

#include <algorithm>

namespace clfilter {
namespace {

class Tuner {
public:
    Tuner(Runtime& runtime, const TuningRequest& request, const Image& picture, const Call& call)
        : runtime_(runtime), request_(request), call_(call), given_(request.chain.at(request.step)),
          measuring_{{}, 0, picture, request.run, request.tolerance},
          source_(load_kernel_source(given_.text, request.source, given_.folder)),
          outline_(source_.program), timeout_(request.timeout) {
        for (std::size_t step = 0; step < request.step; ++step)
            measuring_.kernel += kernel_path(request.chain[step].text) ? 1 : 0;
    }

    Tuning run() && {
        const Variant given{.kernel = given_.text, .source = request_.source};
        std::vector<Variant> variants{given};
        for (const Knob& knob : request_.knobs)
            variants = turned(variants, knob, false);
        measure(given);
        // A kernel that needs a macro builds only in its variants.
        if (!request_.knobs.empty())
            for (const Variant& variant : variants)
                measure(variant);
        if (!reference_)
            throw first_error_ ? Error(*first_error_)
                               : Error(Fault::kernel, About{printable(source_.path)},
                                       "it fails its case: {}", tuning_.variants[0].cause);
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
        if (is_macro(knob.name) && !outline_.defines(knob.name) && !contains(text, knob.name))
            throw Error(Fault::usage, About{printable(source_.path)},
                        "it has no macro and no argument {}", quote(knob.name));
        if (!may_cut && variants.size() * knob.values.size() > most_variants)
            throw Error(Fault::usage, "the values make more than {} variants, which is the limit",
                        most_variants);
        const bool is_fixed =
            outline_.defines(knob.name) && !contains(text, "#ifndef " + knob.name + "\n");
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
        Knob groups{"@local",
                    {"8x8", "16x8", "16x16", "32x4", "32x8", "32x16", "64x4", "128x1", "256x1"}};
        if (reference_measurement_.dimensions == 1)
            groups.values = {"32", "64", "128", "256", "512"};
        // A case's range is as it is.
        std::erase_if(groups.values, [&](const std::string& group) {
            const auto sides = parse_sizes(group, 1);
            return request_.launch &&
                   !std::equal(
                       sides.begin(), sides.end(), request_.launch->global.begin(),
                       [](std::size_t side, std::size_t items) { return items % side == 0; });
        });
        return groups;
    }

    /// The words that are tried count over those of the case.
    [[nodiscard]] SpelledLaunch spelled(const Variant& variant, LaunchRequest launch) const {
        KernelSource source = load_kernel_source(variant.kernel, variant.source, given_.folder);
        launch.values = launch.values.without([&](const Word& word) {
            return source.given.value(word.name) != source_.given.value(word.name);
        });
        if (const auto group = source.given.value("@local")) {
            launch.local = *group == "driver" ? std::vector<std::size_t>() : parse_sizes(*group, 1);
            if (!launch.local.empty() && launch.local.size() < launch.global.size())
                launch.local.resize(launch.global.size(), 1);
            launch.require_valid_range();
        }
        return {std::move(source), std::move(launch)};
    }

    Measurement measurement_of(const Variant& variant, const Call& call) {
        if (request_.launch)
            return runtime_.ask(MeasureLaunch{spelled(variant, *request_.launch)},
                                {printable(source_.path), timeout_}, call);
        measuring_.chain = settled(variant, call);
        return runtime_.ask(measuring_, measuring_.chain.supervision(timeout_), call);
    }

    ChainRequest settled(const Variant& variant, const Call& call) const {
        std::vector<FilterText> filters = request_.chain;
        filters[request_.step].text = variant.kernel;
        ChainRequest chain(filters, variant.source, call.reporter);
        chain.settle(runtime_, timeout_, call);
        return chain;
    }

    void measure(Variant variant) {
        const auto notice = call_.reporter.busy(
            "trying " + (variant.settings.empty() ? "it as given" : printable(variant.settings)));
        // What is doubtful about the reference is doubtful about them all.
        const Call& call = reference_ ? hushed_ : call_;
        try {
            Measurement found = measurement_of(variant, call);
            variant.status =
                found.mismatch.empty() ? Variant::Status::timed : Variant::Status::wrong;
            variant.cause = found.mismatch;
            variant.time = found.time;
            variant.pass = found.pass;
            if (!reference_ && found.mismatch.empty())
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
        measuring_.expected = std::exchange(found.results, {});
        // One that is a hundred times slower is of no interest, and may never end.
        timeout_ = std::min(timeout_, std::max(5.0, found.time.command.ms / 10));
        tuning_.device = found.device;
        tuning_.reference = variant.settings;
        reference_ = variant;
        reference_measurement_ = std::move(found);
    }

    /// Times from different processes could differ by chance, so the best is timed again.
    double speedup_of(const Variant& best) {
        const Variant& reference = reference_.value();
        const Supervision supervision{printable(source_.path), timeout_};
        const auto& launch = request_.launch;
        const auto results =
            (launch
                 ? runtime_.ask(TimeLaunches{{spelled(best, *launch), spelled(reference, *launch)}},
                                supervision, hushed_)
                 : runtime_.ask(TimeChains{{settled(best, hushed_), settled(reference, hushed_)},
                                           measuring_.picture,
                                           request_.run},
                                supervision, hushed_))
                .results;
        return results.at(1).passes.at(reference.pass).command.ms /
               results[0].passes.at(best.pass).command.ms;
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

    Runtime& runtime_;
    const TuningRequest& request_;
    Call call_;
    Reporter silent_; ///< Many variants are expected to fail, and their one line tells why.
    Call hushed_{silent_, call_.stop};
    const FilterText& given_;
    MeasureKernel measuring_;
    KernelSource source_;
    Outline outline_;
    double timeout_;
    std::optional<Variant> reference_;
    Measurement reference_measurement_;
    std::optional<Error::Parts> first_error_;
    Tuning tuning_;
};

} // namespace

Tuning tune_kernel(Runtime& runtime, const TuningRequest& request, const Image& picture,
                   const Call& call) {
    return Tuner(runtime, request, picture, call).run();
}

} // namespace clfilter
