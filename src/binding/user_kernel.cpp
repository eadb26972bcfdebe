#include "binding/user_kernel.hpp"

#include "base/text.hpp"
#include "engine/user_pass.hpp"
#include "source/build_log.hpp"

#include <algorithm>

namespace clfilter {
namespace {

const Program& build(Engine& engine, const ProgramText& source) {
    const std::string& path = source.files[0].path;
    try {
        const Program& program = engine.user_program(path, source.text);
        engine.reporter().diagnostic(
            render_build_log(parse_build_log(program.log(), source), source));
        return program;
    } catch (const BuildError& error) {
        engine.reporter().detail("raw build log:\n" + printable_lines(trim(error.log())));
        const auto entries = parse_build_log(error.log(), source);
        std::string text = render_build_log(entries, source);
        // A linker's complaint has no form that is common to drivers.
        if (std::none_of(entries.begin(), entries.end(), [](const LogEntry& entry) {
                return entry.diagnostic.severity == Severity::error;
            }))
            text += printable_lines(source.restore(trim(error.log())));
        throw Error(Fault::kernel, "{}: {} on {}\n{}", printable(path), error.what(),
                    printable(engine.device().name), text);
    }
}

bool has_known_form(const Signature& kernel) {
    const auto is = [&](std::size_t index, std::initializer_list<std::string_view> types) {
        const ParameterInfo& parameter = kernel.parameters[index];
        return parameter.space != AddressSpace::local &&
               std::find(types.begin(), types.end(), parameter.type) != types.end();
    };
    const std::initializer_list<std::string_view> pixels{"uchar*", "unsigned char*", "uchar4*"};
    const std::initializer_list<std::string_view> size{"int", "uint", "unsigned int"};
    return kernel.parameters.size() == 4 && is(0, pixels) && is(1, pixels) && is(2, size) &&
           is(3, size);
}

const Signature& choose_kernel(const Program& program, const ProgramText& source) {
    std::string found;
    for (const Signature& kernel : program.kernels()) {
        std::vector<std::string> parameters;
        for (const ParameterInfo& parameter : kernel.parameters)
            parameters.push_back(parameter.type + " " + parameter.name);
        found += source.restore(fmt::format("\n  {}({})", kernel.name, join(parameters, ", ")));
    }
    if (program.kernels().size() != 1 || !has_known_form(program.kernels()[0]))
        throw Error(
            Fault::kernel,
            "{}: it needs one kernel, of the form (__global const uchar *in, __global uchar "
            "*out, int width, int height), but has{}",
            printable(source.files[0].path), found.empty() ? " none" : ":" + found);
    return program.kernels()[0];
}

PixelLaunch launch_for(int width, int height, Border) {
    UserLaunch launch{
        .ids = {{{static_cast<std::size_t>(width), static_cast<std::size_t>(height)}}}};
    for (const char* name : {"in", "out"})
        launch.arguments.push_back(
            {UserArgument::Kind::buffer, name, {}, Storage().bytes(width, height)});
    for (const int size : {width, height})
        append_scalar(launch.arguments.emplace_back().bytes, size, Scalar::i32);
    return {launch, width, height};
}

} // namespace

Step bind_user_kernel(Engine& engine, const ProgramText& source) {
    const std::string& path = source.files[0].path;
    const auto kernel = std::make_shared<const UserKernel>(
        UserKernel{.entry = {std::make_shared<const std::string>(source.text),
                             choose_kernel(build(engine, source), source).name, printable(path)},
                   .input = 0,
                   .output = 1,
                   .launch_for = launch_for});
    return {std::make_shared<const Filter>(
        Filter{.name = path, .plan = [kernel](Graph& graph, const Settings&) {
                   plan_user_pass(graph, kernel);
               }})};
}

} // namespace clfilter
