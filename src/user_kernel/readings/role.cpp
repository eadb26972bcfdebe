#include "base/os/launch_watch.hpp"
#include "user_kernel/readings/readings.hpp"

namespace clfilter {
namespace {

/// The only integer that has neither a value nor a role, if the kernel writes to a buffer.
std::optional<int> only_unknown(const Binder& binder) {
    const BuiltKernel& built = binder.kernel();
    const auto output = binder.pixels().output;
    std::optional<int> found;
    for (int index = 0; index < std::ssize(built.parameters); ++index) {
        const KernelParameter& each = built.parameters[index];
        if (each.kind != UserArgument::Kind::value || role_of(each) != Role::unknown ||
            built.words.find(each.name()))
            continue;
        if (found || is_real(each.element.scalar) || each.element.values > 1)
            return std::nullopt;
        found = index;
    }
    return output && built.parameters[*output].kind == UserArgument::Kind::buffer ? found
                                                                                  : std::nullopt;
}

Coverage coverage_with(Executor& executor, Binder& binder, Words words, const Word& word) {
    words.set(word);
    return PixelTrial(executor, binder.bind(words)).coverage();
}

std::optional<Choice> try_role(Executor& executor, BuiltKernel built, int index, Role role,
                               const FatalStages& fatal) {
    const std::string name = built.parameters[index].name();
    const std::string stage = fmt::format("role {}", static_cast<int>(role));
    built.parameters[index].supposed = role;
    Binder binder(std::move(built));
    if (fatal.contains(stage))
        return std::nullopt;
    enter_stage(stage);
    // A radius or a count of rounds fails this, before a large value could make the kernel hang.
    const Words first = list_candidates(binder.kernel(), binder.pixels())[0].words;
    if (const Coverage least = coverage_with(executor, binder, first, {name, "1"});
        2 * least.count > least.size.pixels())
        return std::nullopt;

    Choice choice = probe(executor, binder, fatal, stage);
    enter_stage(stage);
    const Binding binding = binder.bind(choice.words);
    const std::string value = binding.words.value(name).value_or("");
    PixelTrial trial(executor, binding);
    const Coverage own = trial.coverage();
    const Coverage less =
        coverage_with(executor, binder, choice.words, {name, "(" + value + ")*3/4"});
    if (value == "1" || !own.is_balanced() || own.count == 0 || less.is_balanced() ||
        trial.overrun())
        return std::nullopt;
    choice.words.set({name, value});
    return choice;
}

} // namespace

std::optional<Choice> find_role(Executor& executor, const Binder& binder,
                                const FatalStages& fatal) {
    const auto index = only_unknown(binder);
    if (!index)
        return std::nullopt;
    std::optional<Choice> found;
    for (const Role role : {Role::channels, Role::height, Role::width, Role::count}) {
        try {
            found = try_role(executor, binder.kernel(), *index, role, fatal);
        } catch (const Error& error) {
            // A tie, or a value that its type cannot hold.
            if (error.fault() != Fault::kernel)
                throw;
        }
        if (found)
            break;
    }
    enter_stage("");
    return found;
}

} // namespace clfilter
