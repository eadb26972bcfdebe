#include "user_kernel/run/plain_launch.hpp"

#include "base/controls.hpp"
#include "base/os/file_status.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "user_kernel/run/arguments.hpp"

#include <algorithm>
#include <cmath>

namespace clfilter {
namespace {

/// How far the reals of a replay may be from the recorded ones, if no tolerance is given. It goes
/// by what the kernel has done to each, so that neither a huge mark for "none" nor a large number
/// that it has changed a little hides a fault.
class ReplayTolerance {
public:
    explicit ReplayTolerance(Scalar type) : share_(type == Scalar::f64 ? 1e-10 : 1e-5) {}

    void add(Number before, Number after) {
        if (std::isfinite(after.real()) && after != before)
            effects_.push_back(effect(before, after));
    }
    /// Call after the last `add`. A value that stands many times counts once.
    void settle() {
        std::ranges::sort(effects_);
        const auto distinct = std::unique(effects_.begin(), effects_.end()) - effects_.begin();
        usual_ = distinct == 0 ? 0 : effects_[(distinct - 1) * 9 / 10];
    }
    [[nodiscard]] double of(Number before, Number after) const {
        return share_ * (std::max(effect(before, after), usual_) +
                         std::abs(static_cast<double>(after)) / 10);
    }

private:
    static double effect(Number before, Number after) {
        return std::fmin(after.size().real(), (after - before).size().real());
    }

    double share_;
    std::vector<double> effects_;
    double usual_ = 0;
};

std::string text_of(const Bytes& bytes) {
    std::string text(bytes.begin(), bytes.end());
    return text.erase(text.find_last_not_of('\0') + 1);
}

/// What follows the name in the sentence, if the numbers differ. Both have whole elements.
std::optional<std::string> differing_numbers(const BoundLaunch& bound, int index,
                                             const Bytes& found, const Bytes& wanted) {
    const LaunchRequest& request = bound.request();
    const ElementType element = bound.element_of(index);
    const Bytes& before = bound.launch().arguments[index].bytes;
    const std::size_t size = size_of(element.scalar);
    const auto count_in = [&](const Bytes& bytes) {
        return bytes.size() / element.size() * element.values;
    };
    const auto number_in = [&](const Bytes& bytes, std::size_t at) {
        const std::size_t lane = at / element.values * element.lanes + at % element.values;
        return (lane + 1) * size <= bytes.size() ? scalar_at(bytes, lane, element.type_at(lane))
                                                 : 0;
    };
    const std::size_t count = count_in(found);
    if (count != count_in(wanted))
        return fmt::format(" has {}, not {}", counted(count, "number"), count_in(wanted));
    if (found == wanted)
        return std::nullopt;

    const Tolerance& allowed = request.tolerance;
    std::optional<ReplayTolerance> replay;
    if (request.is_recorded && is_real(element.scalar) && !allowed.absolute && !allowed.relative) {
        replay.emplace(element.scalar);
        for (std::size_t at = 0; at < count; ++at)
            replay->add(number_in(before, at), number_in(wanted, at));
        replay->settle();
    }
    Number largest = 0;
    for (std::size_t at = 0; allowed.relative && at < count; ++at)
        if (const Number number = number_in(wanted, at);
            std::isfinite(number.real()) &&
            !(request.is_recorded && number == number_in(before, at)))
            largest = std::max(largest, number.size());
    const double common = allowed.for_numbers_up_to(static_cast<double>(largest));
    std::size_t first = 0;
    std::size_t wrong = 0;
    for (std::size_t at = 0; at < count; ++at) {
        const Number got = number_in(found, at);
        const Number expected = number_in(wanted, at);
        const double tolerance = replay && std::isfinite(expected.real())
                                     ? replay->of(number_in(before, at), expected)
                                     : common;
        if (got != expected && !(std::isnan(got.real()) && std::isnan(expected.real())) &&
            !((got - expected).size() <= tolerance) && wrong++ == 0)
            first = at;
    }
    if (wrong == 0)
        return std::nullopt;
    return fmt::format("[{}] is {}, not {}; {} of {} differ", first,
                       format_number(number_in(found, first), element.scalar),
                       format_number(number_in(wanted, first), element.scalar), wrong, count);
}

std::optional<std::string> mismatch(const BoundLaunch& bound, int index, const Bytes& bytes,
                                    const Word& word) {
    const BuiltKernel& kernel = bound.kernel();
    const ElementType element = bound.element_of(index);
    const auto text = after(word, "text:");
    const bool is_file = !text && word.names_array_file();
    if (is_file && bound.request().is_recorded && !status_of(word.path()))
        return fmt::format(" has nothing to be compared with, since there is no {}; {} writes it",
                           printable(word.path()), Control::update);
    const Bytes file = is_file ? load_elements(kernel, word, element).bytes : Bytes{};
    if (text || (bound.holds_text(index) &&
                 (is_file || !is_number_list(word.value) || word.value == text_of(bytes)))) {
        const std::string wanted = is_file ? text_of(file) : text.value_or(word).value;
        if (text_of(bytes) == wanted)
            return std::nullopt;
        return fmt::format(" is {}, not {}", quote(text_of(bytes)), quote(wanted));
    }
    if (is_file)
        return differing_numbers(bound, index, bytes, file);
    const std::vector<Number> wanted = kernel.evaluate(word, element.scalar, std::nullopt);
    if (const std::size_t count = bytes.size() / element.size() * element.values;
        count != wanted.size())
        return fmt::format(" has {}, not {}", counted(count, "number"), wanted.size());
    return differing_numbers(bound, index, bytes, element.encode(wanted));
}

} // namespace

std::string format_number(Number value, Scalar type) {
    if (!is_real(type))
        return value.digits();
    return type == Scalar::f64 ? fmt::format("{}", static_cast<double>(value))
                               : fmt::format("{}", static_cast<float>(value));
}

std::map<std::string, std::string> mismatches_of(const BoundLaunch& bound,
                                                 const RunResult& result) {
    std::map<std::string, std::string> sentences;
    for (const Word& expected : bound.request().expected) {
        const int index = bound.kernel().index_of(expected.name);
        const std::string& name = bound.launch().arguments[index].name;
        if (std::ranges::count(bound.request().varying, expected.name) == 0)
            if (const auto sentence = mismatch(bound, index, result.memory[index], expected))
                sentences[name] = printable(name) + *sentence;
    }
    return sentences;
}

RunResult run_checked(Executor& executor, const BoundLaunch& bound) {
    const EntryPoint& entry = bound.kernel().entry;
    RunResult first = run_once(executor, entry, bound.launch());
    const auto hush = executor.reporter().hush(Chatter::trial);
    const MemoryFaults faults = find_memory_faults(executor, entry, bound.launch(), first);
    if (const auto sentences = faults.describe(entry, bound.launch()); !sentences.empty())
        throw Error(Fault::kernel, "{}", join(sentences, "\n"));
    if (faults.varies && bound.request().varying.empty())
        executor.reporter().warning(entry.label + " gives results that vary between runs");
    return first;
}

LaunchResult run_plain_launch(Executor& executor, const KernelSource& source,
                              const LaunchRequest& request, bool is_test) {
    const BoundLaunch bound(executor, source, request);
    const RunResult run = run_checked(executor, bound);
    const auto mismatches = mismatches_of(bound, run);
    LaunchResult result;
    for (int index = 0; index < std::ssize(run.memory); ++index) {
        const UserArgument& given = bound.launch().arguments[index];
        const Bytes& bytes = run.memory[index];
        const Word* expected = request.expected.find(given.name);
        if (const auto wrong = mismatches.find(given.name); wrong != mismatches.end()) {
            if (request.updates && expected && extension_of(expected->value) == "npy") {
                save_array(expected->path(), bound.array_of(index, bytes));
                executor.reporter().diagnostic("updated " + printable(expected->path()) + "\n");
            } else {
                result.mismatches.push_back(wrong->second);
            }
        }
        if (!given.writable || is_test)
            continue;
        if (request.gives_arrays) {
            result.arrays.emplace_back(given.name, bound.array_of(index, bytes));
        } else if (const Word* saved = request.saved.find(given.name)) {
            save_array(saved->path(), bound.array_of(index, bytes));
        } else if (const ElementType element = bound.element_of(index); bytes != given.bytes) {
            result.outputs.push_back(
                {given.name, element.scalar, element.decode(bytes),
                 bound.holds_text(index) ? std::optional(text_of(bytes)) : std::nullopt});
        }
    }
    return result;
}

} // namespace clfilter
