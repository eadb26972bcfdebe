#include "user_kernel/check/responder.hpp"

#include <algorithm>

namespace clfilter {

Responder::Responder(Executor& executor, const Binding& binding, const PixelTrial& trial)
    : executor_(executor),
      kernel_(*binding.kernel), grounds_{trial.stored(trial.pattern(Pattern::noise)),
                                         trial.stored(trial.pattern(Pattern::black)),
                                         trial.stored(trial.pattern(Pattern::white))} {
    const Image other = trial.pattern(Pattern::noise, 3);
    launch_ = trial.launch_on(other, other);
    if (!kernel_.pad.is_none())
        fill_masks(*binding.built);
}

/// The zeros of a lopsided mask would look like a pad that is too narrow.
void Responder::fill_masks(const BuiltKernel& built) {
    for (std::size_t index = 0; index < built.parameters.size(); ++index) {
        const KernelParameter& parameter = built.parameters[index];
        UserArgument& argument = launch_.arguments[index];
        if (argument.kind != UserArgument::Kind::buffer ||
            !is_number_list(built.words.value(parameter.name()).value_or("")) ||
            !(is_real(parameter.element.scalar) || meaning_of(parameter.name()).is_table))
            continue;
        std::vector<Number> numbers = parameter.element.decode(argument.bytes);
        std::ranges::replace(numbers, Number{0}, Number{std::ranges::max(numbers)});
        argument.bytes = parameter.element.encode(numbers);
    }
}

void Responder::give_room(int argument) {
    if (UserArgument& memory = launch_.arguments[argument];
        memory.kind == UserArgument::Kind::buffer && memory.planes.empty())
        memory.size = std::max(memory.size, std::min(256 * memory.size, 64 * mebibyte));
}

Bytes Responder::output_of(const Bytes& input) {
    const int index = kernel_.input.value();
    launch_.arguments[index].bytes = input;
    // Fresh buffers and bands for each of the many runs would take longer than the kernel.
    if (!staged_)
        staged_.emplace(executor_, kernel_.entry, launch_);
    for (int at = 0; at < std::ssize(launch_.arguments); ++at)
        if (at == index || launch_.arguments[at].writable)
            staged_->fill_argument(at, launch_.arguments[at]);
    staged_->run();
    return staged_->read(kernel_.output.value());
}

const Bytes& Responder::output_of_ground(int index) {
    if (outputs_.at(index).empty())
        outputs_.at(index) = output_of(ground(index));
    return outputs_.at(index);
}

} // namespace clfilter
