#include "user_kernel/run/built_kernel.hpp"

#include "base/numbers.hpp"
#include "base/text.hpp"
#include "opencl/quirks.hpp"
#include "source/build_log.hpp"
#include "source/hints.hpp"

#include <algorithm>

namespace clfilter {
namespace {

bool is_error(const LogEntry& entry) {
    return entry.diagnostic.severity == Severity::error;
}

/// A program builds as a whole, so an error in one kernel stops all the others.
std::string other_kernel_note(const std::vector<LogEntry>& entries, const KernelSource& source,
                              const Outline& outline) {
    std::set<std::string> failing;
    for (const LogEntry& entry : entries) {
        if (!is_error(entry))
            continue;
        const auto kernel =
            outline.kernel_at(entry.file.value_or(-1), entry.diagnostic.position.line);
        if (!kernel || source.program.restore(*kernel) == source.kernel)
            return "";
        failing.insert(quote(source.program.restore(*kernel)));
    }
    if (failing.empty() || (!source.kernel && failing.size() >= outline.kernels().size()))
        return "";
    return fmt::format("note: what fails to compile is {}kernel {}{}; a file builds as a whole, so "
                       "mend it or put it under #if 0\n",
                       source.kernel ? "a different " : "",
                       join({failing.begin(), failing.end()}, " and "),
                       source.kernel ? ", not " + quote(*source.kernel) : "");
}

/// CUDA rounds quotients and roots correctly, which NVIDIA's OpenCL does only if it is asked to.
std::string options_for(const Executor& executor, const KernelSource& source) {
    const bool needs_rounding =
        source.program.is_cuda && executor.engine().device().nvidia_capability > 0;
    return source.build_options + (needs_rounding ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
}

const Program& build(Executor& executor, const KernelSource& source, const Outline& outline) {
    const ProgramText& text = source.program;
    try {
        const Program& program =
            executor.user_program(source.path, text.text, options_for(executor, source));
        executor.reporter().diagnostic(
            render_build_log(parse_build_log(program.log(), text), text));
        return program;
    } catch (const BuildError& error) {
        executor.reporter().detail("raw build log:\n" + printable_lines(trim(error.log())));
        const auto entries = parse_build_log(error.log(), text);
        std::string log = render_build_log(entries, text);
        // A linker's complaint has no form that is common to drivers.
        if (std::none_of(entries.begin(), entries.end(), is_error))
            log +=
                printable_lines(text.restore(trim(error.log()))) + "\n" + hint_for(error.log(), "");
        throw Error(Fault::kernel, About{printable(source.path)}, "{} on {}\n{}{}", error.what(),
                    printable(executor.engine().device().name), log,
                    other_kernel_note(entries, source, outline));
    }
}

const Signature& choose_kernel(const Program& program, const KernelSource& source) {
    std::vector<std::string> names;
    for (const Signature& kernel : program.kernels()) {
        names.push_back(source.program.restore(as_written(kernel.name)));
        if (source.kernel ? as_written(*source.kernel) == names.back()
                          : program.kernels().size() == 1)
            return kernel;
    }
    const std::string path = printable(source.path);
    if (names.empty())
        throw Error(Fault::kernel, "{} has no kernel; one begins with '__kernel void'", path);
    std::sort(names.begin(), names.end());
    for (std::string& name : names)
        name.insert(0, "@kernel=");
    throw Error(Fault::kernel, "{} has {}", path,
                source.kernel ? "no kernel " + quote(*source.kernel)
                              : counted(names.size(), "kernel"))
        .with_hint("add {}", one_of(names));
}

bool any_kernel_takes(const Program& program, const ProgramText& text, const std::string& name) {
    for (const Signature& kernel : program.kernels())
        for (const ParameterInfo& parameter : kernel.parameters)
            if (text.restore(parameter.name) == name)
                return true;
    return false;
}

/// An argument may be given by its position. Stored suites and comments may name one as PoCL spells
/// it.
Words with_written_names(const BuiltKernel& kernel, const Words& words) {
    Words renamed;
    for (const Word& word : words)
        renamed.set({parse_integer(word.name) ? kernel.parameters[kernel.index_of(word.name)].name()
                                              : as_written(word.name),
                     word.value, word.folder});
    return renamed;
}

} // namespace

int BuiltKernel::index_of(const std::string& name) const {
    std::vector<std::string> names;
    for (const KernelParameter& parameter : parameters) {
        if (parameter.name() == name || parse_integer(name) == std::ssize(names) + 1)
            return static_cast<int>(names.size());
        names.push_back(parameter.name());
    }
    const std::string nearest = suggestion(name, names);
    throw Error(Fault::kernel, "{} has no argument {} (it takes {}){}", entry.label, quote(name),
                names.empty() ? "none" : join(names, ", "),
                nearest.empty() ? "; an option of the binding begins with @" : nearest);
}

std::vector<Number> BuiltKernel::evaluate(const Word& word, Scalar type,
                                          const std::optional<ImageSize>& size) const {
    try {
        return evaluate_list(word.value, type, size);
    } catch (const Error& error) {
        throw Error(Fault::kernel, "{}: {} {}", entry.label, printable(word.name), error.what());
    }
}

BuiltKernel build_kernel(Executor& executor, const KernelSource& source, Types types) {
    const Outline outline(source.program);
    const Program& program = build(executor, source, outline);
    const Signature& signature = choose_kernel(program, source);
    const std::string name = source.program.restore(as_written(signature.name));
    const Kernel& compiled = executor.kernel(program, signature.name);
    BuiltKernel kernel{.entry = {std::make_shared<const std::string>(source.program.text),
                                 signature.name,
                                 fmt::format("{}: kernel {}", printable(source.path), quote(name)),
                                 options_for(executor, source)},
                       .usage = scan_usage(outline, as_written(signature.name)),
                       .largest_group = compiled.utmost_group(),
                       .own_local_bytes = compiled.own_local_bytes(),
                       .context = source.context};
    kernel.parameters = type_parameters(executor, kernel.entry, signature, source.program, outline);
    for (const KernelParameter& parameter : kernel.parameters)
        if (parameter.is_opaque && types == Types::known)
            throw unknown_type(kernel.entry, parameter);
    if (const auto& group = compiled.required_group(); group[0] != 0) {
        kernel.required_group = {group.begin(), group.end()};
        kernel.usage.needs_groups = true;
        kernel.usage.may_split = false;
    }

    if (program.kernels().size() > 1)
        kernel.words.set({"@kernel", name});
    for (const Word& word : with_written_names(kernel, source.defaults))
        if (kernel.has_parameter(word.name) ||
            !any_kernel_takes(program, source.program, word.name))
            kernel.words.set(word);
    kernel.words = kernel.words.with(with_written_names(kernel, source.given));
    for (const Word& word : kernel.words)
        if (!word.is_option())
            std::ignore = kernel.index_of(word.name);
    return kernel;
}

} // namespace clfilter
