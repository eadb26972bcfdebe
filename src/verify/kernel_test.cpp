#include "verify/kernel_test.hpp"

#include "base/controls.hpp"
#include "base/os/filesystem.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "filters/reference.hpp"
#include "image/convert.hpp"
#include "user_kernel/check/bounds_guard.hpp"
#include "user_kernel/run/range.hpp"
#include "verify/picture_match.hpp"

#include <cmath>

namespace clfilter {
namespace {

constexpr int usual_cases = 40;
constexpr int full_cases = 400;
/// OpenCL promises no image2d_t that is wider.
constexpr int widest_texture = 8192;
/// Suites that people have stored pass on these, so a content that is added later stays out.
constexpr std::array kernel_contents{Content::noise, Content::extremes, Content::smooth,
                                     Content::patches};
/// One case in this many is so small that the ignored border may be all of it.
constexpr int bare_case_period = 4;

bool takes_reals(const BoundChain& chain) {
    return !chain.kernels.empty() && is_real(chain.kernels.front().kernel->in.sample);
}

class Tester {
public:
    Tester(Executor& executor, const ChainRequest& subject, const ChainRequest* other,
           const KernelTest& test)
        : executor_(executor), test_(test), subject_(subject.bind_in_memory(executor)),
          step_(std::get_if<SendableStep>(&test.reference)),
          command_(std::get_if<ReferenceCommand>(&test.reference)) {
        if (other)
            other_ = other->bind_in_memory(executor);
    }

    Verdict run() {
        const auto hush = executor_.reporter().hush(Chatter::trial);
        Verdict verdict = test_cases();
        // No picture shows this, since no case has a range that is rounded up.
        for (const Binding& binding : subject_.kernels) {
            if (const BoundsGuard guard = test_bounds_guard(executor_, binding);
                guard.kind == BoundsGuard::Kind::wrong) {
                ++verdict.cases;
                verdict.add(
                    single_failure(test_.name, "a range of whole work-groups", guard.message)
                        .failures[0]);
            }
        }
        return verdict;
    }

    std::vector<Image> pictures() {
        const auto hush = executor_.reporter().hush(Chatter::trial);
        for (const Binding& binding : subject_.kernels)
            if (const BoundsGuard guard = test_bounds_guard(executor_, binding);
                guard.kind == BoundsGuard::Kind::wrong)
                throw Error(Fault::kernel, "{}", guard.message);
        std::vector<Image> drawn;
        for (const Case& each : cases())
            drawn.push_back(make_kernel_test_image(each.extent, each.content, each.seed));
        return drawn;
    }

private:
    Verdict test_cases() {
        if (const auto* golden = std::get_if<Golden>(&test_.reference))
            return test_golden(*golden);
        Verdict verdict{test_.name};
        for (const Case& each : cases())
            test_case(each, make_kernel_test_image(each.extent, each.content, each.seed), "",
                      verdict);
        int number = case_count();
        for (const std::string& path : test_.inputs)
            if (++number; test_.sweep.only_case.value_or(number) == number)
                test_case(own_case(number), own_picture(path), path, verdict);
        if (verdict.cases == 0)
            throw Error(Fault::usage, "{} has no such case", printable(test_.name));
        return verdict;
    }

    [[nodiscard]] int case_count() const { return test_.sweep.full ? full_cases : usual_cases; }

    /// Floats must be asked for in some way, since stored tests of such kernels expect 8 bits.
    [[nodiscard]] bool wants_floats() const {
        const double absolute = test_.tolerance.absolute.value_or(0);
        return takes_reals(subject_) &&
               (other_ ? takes_reals(*other_)
                       : (command_ && command_->reads_arrays()) || test_.tolerance.relative ||
                             absolute != std::floor(absolute));
    }

    /// What the kernel sees of a picture, so that a reference is not given more.
    [[nodiscard]] PixelFormat natural_format() const {
        const UserKernel* first =
            subject_.kernels.empty() ? nullptr : subject_.kernels.front().kernel.get();
        const bool has_own_alpha = first && (first->alpha == AlphaSource::kernel ||
                                             (first->alpha == AlphaSource::filtered && !command_));
        const int channels =
            !first                                                                       ? 3
            : first->in.layout == Layout::gray && !subject_.kernels.front().options.each ? 1
            : has_own_alpha                                                              ? 4
                                                                                         : 3;
        return test_.sweep.format.value_or(
            PixelFormat{channels, wants_floats() ? Sample::f32 : Sample::u8});
    }

    [[nodiscard]] Image own_picture(const std::string& path) const {
        const Image image = load_image(path);
        PixelFormat format = natural_format();
        if (!test_.sweep.format && image.format().has_alpha() && !format.has_alpha())
            ++format.channels;
        if (!test_.sweep.format && takes_reals(subject_) && image.format().bits() > format.bits())
            format.sample = image.format().sample;
        return format == image.format() ? image : converted(image, format);
    }

    /// A picture must be large enough for the kernels that shrink it.
    [[nodiscard]] ImageSize fitted(ImageSize size) const {
        for (const Binding& binding : subject_.kernels) {
            if (binding.only_size)
                return *binding.only_size;
            if (binding.kernel->in.texel || binding.kernel->out.texel)
                size.width =
                    std::min(size.width, widest_texture / 2 + 1 + 2 * test_.ignored_border);
        }
        const auto leaves_pixels = [&](ImageSize shrunk) {
            try {
                for (const Binding& binding : subject_.kernels)
                    shrunk = result_size(*binding.built, binding.options, shrunk);
                return true;
            } catch (const Error&) {
                return false;
            }
        };
        for (int more = 1; more <= 1024 && !leaves_pixels(size); more *= 2)
            size = {size.width + more, size.height + more};
        return size;
    }

    [[nodiscard]] Case own_case(int number) const {
        const Sweep& sweep = test_.sweep;
        return {
            .number = number,
            .run = {{sweep.border.value_or(Border::clamp), sweep.alpha.value_or(Alpha::weighted)},
                    sweep.shape,
                    sweep.strip_rows.value_or(0)}};
    }

    [[nodiscard]] std::vector<Case> cases() const {
        const Sweep& sweep = test_.sweep;
        Random random(sweep.seed);
        std::vector<Case> cases;
        for (int number = 1; number <= case_count(); ++number) {
            const auto [width, height] = awkward_size(random);
            // Most pictures must have something inside the border that is ignored.
            const int added = number % bare_case_period == 0 ? 0 : 2 * test_.ignored_border;
            const ImageSize size = fitted({width + added, height + added});
            Case each = own_case(number);
            each.extent = {size.width, size.height, natural_format()};
            each.run.strip_rows = sweep.strip_rows.value_or(random.pick(std::array{0, 1, 3, 8}));
            each.run.guard_seed = each.seed = random.next();
            // The contents move on with each period, so that the bare cases have them all.
            each.content =
                kernel_contents[(number + number / bare_case_period) % kernel_contents.size()];
            if (sweep.only_case.value_or(number) == number)
                cases.push_back(each);
        }
        return cases;
    }

    /// With a unit, what a kernel writes as reals or signed numbers stays so. With `Unit::own` that
    /// is what `apply` would make of an `.npy`, and write to one.
    Image result_of(const BoundChain& chain, const Image& input, RunOptions run,
                    std::optional<Unit> unit) {
        run.rules.keeps_floats = unit.has_value();
        const auto plan = [&](Graph& graph, Plane in) {
            if (unit == Unit::own && in.format.is_float())
                in.meaning = Meaning::counts;
            const Plane out = chain.plan(graph, in);
            return unit == Unit::own ? graph.unrounded(out, Unit::own) : out;
        };
        return executor_.run(plan, input, run, chain.files);
    }

    Match match(const Case& test, const Image& input, Image expected) {
        MatchRules rules{test_.tolerance, test_.ignored_border};
        const bool has_floats = expected.format().is_float();
        if (step_ && !has_floats && !rules.tolerance.absolute)
            rules.tolerance.absolute = step_->filter->tolerance;
        if (input.format().is_float() && has_floats)
            rules.least_size = largest_size(input);
        const bool is_file = !step_ && !other_;
        if (!is_file)
            rules.unit = 1 / input.format().white();
        const auto unit =
            has_floats || other_ ? std::optional(is_file ? Unit::own : Unit::white) : std::nullopt;
        Image actual = result_of(subject_, input, test.run, unit);
        if (unit == Unit::own && !actual.format().is_float())
            actual = reference::in_type(actual, Sample::f32, true);

        // A NaN is black by now, which may even be right. Only floats show where it was.
        std::optional<std::string> not_number;
        for (const Doubt& doubt : std::vector(executor_.doubts())) {
            if (doubt.kind != Doubt::Kind::not_numbers || actual.format().is_float() || not_number)
                continue;
            const Image floats = result_of(subject_, input, test.run, Unit::white);
            not_number = floats.format().is_float() ? first_not_number(floats, test_.ignored_border)
                                                    : doubt.text;
        }
        Match found = match_pictures(std::move(expected), std::move(actual), rules);
        if (not_number)
            found.cause = not_number;
        return found;
    }

    void test_case(const Case& test, const Image& input, const std::string& conditions,
                   Verdict& verdict) {
        ++verdict.cases;
        Image expected = step_      ? step_->reference(input, test.run.rules)
                         : command_ ? (*command_)(input)
                                    : result_of(other_.value(), input, test.run, Unit::white);
        try {
            if (Match found = match(test, input, std::move(expected)); found.cause)
                verdict.add({test, *found.cause,
                             Pictures{input, std::move(found.expected), std::move(found.actual)},
                             conditions});
        } catch (const Error& error) {
            verdict.add({test, error.what(), std::nullopt, conditions});
        }
    }

    Verdict test_golden(const Golden& golden) {
        const Image input = load_image(golden.input);
        if (2 * test_.ignored_border >= std::min(input.width(), input.height()))
            throw Error(Fault::file, About{printable(golden.input)},
                        "ignore-border leaves nothing of it to compare");
        const Case only = own_case(1);
        Failure failure{.failed = only, .conditions = golden.input};
        std::optional<Image> expected;
        try {
            expected = load_image(golden.expected);
        } catch (const Error& error) {
            failure.cause = fmt::format("{}; {} writes it", error.what(), Control::update);
        }
        if (expected) {
            Match found = match(only, input, std::move(*expected));
            if (!found.cause)
                return {test_.name, 1};
            failure.cause = *found.cause;
            failure.pictures = {input, std::move(found.expected), std::move(found.actual)};
        }
        if (!golden.update)
            return {test_.name, 1, {failure}};
        const bool is_array = extension_of(golden.expected) == "npy";
        const Image actual = result_of(subject_, input, only.run,
                                       is_array ? std::optional(Unit::own) : std::nullopt);
        std::error_code reported_by_saving;
        fs::create_directories(fs::path(golden.expected).parent_path(), reported_by_saving);
        save_image(golden.expected, actual);
        executor_.reporter().diagnostic("updated " + printable(golden.expected) + "\n");
        return {test_.name, 1};
    }

    Executor& executor_;
    const KernelTest& test_;
    BoundChain subject_;
    // At most one of these is set.
    const Step* step_;
    const ReferenceCommand* command_;
    std::optional<BoundChain> other_;
};

} // namespace

Verdict single_failure(const std::string& name, const std::string& conditions,
                       const std::string& cause) {
    Failure failure;
    failure.failed.number = 1;
    failure.conditions = conditions;
    failure.cause = cause;
    return {name, 1, {failure}};
}

void set_reference(KernelTest& test, const FilterText& against) {
    if (kernel_path(against.text) || is_recipe(against))
        test.reference = against;
    else
        test.reference = SendableStep(against.text);
}

std::vector<Image> test_pictures(Executor& executor, const ChainRequest& subject,
                                 const KernelTest& test) {
    return Tester(executor, subject, nullptr, test).pictures();
}

Verdict run_kernel_test(Executor& executor, const ChainRequest& subject, const ChainRequest* other,
                        const KernelTest& test) {
    const auto* launch = std::get_if<LaunchRequest>(&test.reference);
    if (!launch)
        return Tester(executor, subject, other, test).run();
    if (launch->expected.size() <= launch->varying.size())
        executor.reporter().warning(fmt::format("the case {} has no output that is compared, so "
                                                "only a crash or a stray access fails it",
                                                quote(test.name)));
    const auto hush = executor.reporter().hush(Chatter::trial);
    const auto mismatches =
        run_plain_launch(executor, subject.kernels().at(0)->source(), *launch, true).mismatches;
    if (mismatches.empty())
        return {test.name, 1};
    return single_failure(test.name, "its launch", join(mismatches, "; "));
}

} // namespace clfilter
