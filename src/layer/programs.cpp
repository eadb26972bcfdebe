#include "layer/programs.hpp"

#include "base/error.hpp"
#include "base/hash.hpp"
#include "layer/calls.hpp"
#include "layer/link.hpp"
#include "source/build_log.hpp"
#include "source/hints.hpp"

#include <algorithm>

namespace clfilter::layer {
namespace {

using BuildCallback = void(CL_CALLBACK*)(cl_program, void*);

ProgramText text_of_build(const Build& build, const std::string& content) {
    SourceOptions options = build.options.source;
    options.content = content;
    return load_program_text(build.source->name(), options);
}

cl_program registered_program(cl_program program, Build build) {
    if (program)
        Builds::set(program, std::make_shared<const Build>(std::move(build)));
    return program;
}

cl_program create_from_source(cl_context context, cl_uint count, const char** strings,
                              const std::size_t* lengths, cl_int* status) {
    if (count == 0 || !strings || std::count(strings, strings + count, nullptr) > 0)
        throw Failure(CL_INVALID_VALUE, "its source is null; see whether its file could be read");
    const auto source = std::make_shared<const Source>(count, strings, lengths);
    const char* text = source->for_driver().c_str();
    return registered_program(next.clCreateProgramWithSource(context, 1, &text, nullptr, status),
                              {source});
}

/// The first device on which its build has failed.
cl_device_id failed_device(cl_program program) {
    const auto devices =
        list_info<cl_device_id>(next.clGetProgramInfo, program, CL_PROGRAM_DEVICES);
    for (cl_device_id device : devices)
        if (info<cl_build_status>(next.clGetProgramBuildInfo, program, device,
                                  CL_PROGRAM_BUILD_STATUS) == CL_BUILD_ERROR)
            return device;
    return devices.at(0);
}

std::string log_of(cl_program program, cl_device_id device) {
    return text_info(next.clGetProgramBuildInfo, program, device, CL_PROGRAM_BUILD_LOG);
}

/// Builds `content` with its includes put in place, since only then can a log's lines be placed. It
/// gives the errors with their carets, and nothing if it builds. An Error if it cannot be read.
std::optional<std::string> errors_of(cl_program program, cl_device_id device, const Build& build,
                                     const std::string& content) {
    const ProgramText text = text_of_build(build, content);
    const char* start = text.text.c_str();
    cl_program again = next.clCreateProgramWithSource(
        info<cl_context>(next.clGetProgramInfo, program, CL_PROGRAM_CONTEXT), 1, &start, nullptr,
        nullptr);
    const cl_int status = next.clBuildProgram(
        again, 1, &device, join(build.options.source.build_options, " ").c_str(), nullptr, nullptr);
    const auto entries = parse_build_log(log_of(again, device), text);
    next.clReleaseProgram(again);
    if (status == CL_SUCCESS)
        return std::nullopt;
    const auto is_error = [](const LogEntry& entry) {
        return entry.diagnostic.severity == Severity::error;
    };
    return std::ranges::any_of(entries, is_error) ? render_build_log(entries, text) : "";
}

std::string explain_build(cl_program program, cl_device_id device, const Build& build) {
    std::string text;
    const auto builds = [&](const std::string& content) {
        try {
            return !errors_of(program, device, build, content);
        } catch (const Error&) {
            return false;
        }
    };
    try {
        const auto errors = errors_of(program, device, build, build.source->given());
        if (errors)
            text = *errors;
        if (const std::string& whole = build.source->whole();
            errors && !whole.empty() && builds(whole))
            text +=
                fmt::format("hint: its length is given as {}, which cuts it short: with all its "
                            "{} bytes it builds\n",
                            build.source->given().size(), whole.size());
        else if (errors)
            text += build.source->hint_on_end();
    } catch (const Error& error) {
        text = error.what();
    }
    return text;
}

/// Always throws.
[[noreturn]] void report_build(cl_program program, cl_int status, const Build& build,
                               bool is_whole) {
    if (status != CL_BUILD_PROGRAM_FAILURE && status != CL_COMPILE_PROGRAM_FAILURE)
        throw Failure(status,
                      status == CL_INVALID_BUILD_OPTIONS || status == CL_INVALID_COMPILER_OPTIONS
                          ? "the driver does not take all of " + quote(build.given_options)
                          : usual_cause(status));
    cl_device_id device = failed_device(program);
    const std::string log = log_of(program, device);
    std::string text = build.source && is_whole ? explain_build(program, device, build) : "";
    if (!contains(text, "error: "))
        text = printable_lines(trim(log)) + "\n" + hint_for(log, "") + text;
    // A cached binary that has gone stale is built anew from its source.
    tell(Notice{.severity = build.source ? Severity::error : Severity::warning,
                .kind = "build",
                .message = fmt::format(
                    "{} does not build on {}\n{}", build.source ? build.source->name() : "a binary",
                    printable(text_info(next.clGetDeviceInfo, device, CL_DEVICE_NAME)), trim(text)),
                .key = std::to_string(build.hash)});
    throw Failure(status, "");
}

void check_includes(const Build& build) {
    if (!contains(build.source->given(), "include"))
        return;
    try {
        const ProgramText text = text_of_build(build, build.source->given());
        for (const SourceFile& file : std::span(text.files).subspan(1))
            check_include(file.path);
    } catch (const Error&) {
        return; // If the driver cannot find or read one either, its build says so.
    }
}

/// `run` gets the options for the driver. The build is waited for, so that its failure is seen.
template <typename Run>
cl_int build_by(cl_program program, const char* options, BuildCallback callback, void* data,
                bool is_whole, Run run) {
    const auto known = Builds::find(program);
    Build build = known ? *known : Build();
    build.given_options = options ? options : "";
    build.options = parse_build_options(build.given_options);
    if (build.source) {
        build.hash = hash64(build.source->given() + '\0' + build.given_options);
        check_includes(build);
    }
    registered_program(program, build);
    // Only this option promises the names and the types of a kernel's arguments.
    const std::string extended = build.given_options + " -cl-kernel-arg-info";
    const cl_int status = run(build.source ? extended.c_str() : options);
    const bool has_begun = status == CL_SUCCESS || status == CL_BUILD_PROGRAM_FAILURE ||
                           status == CL_COMPILE_PROGRAM_FAILURE;
    // The callback may release the program, so it comes last.
    const std::shared_ptr<void> notifier(nullptr, [&](void*) {
        if (callback && has_begun)
            callback(program, data);
    });
    if (status != CL_SUCCESS)
        report_build(program, status, build, is_whole);
    return status;
}

cl_int build_program(cl_program program, cl_uint count, const cl_device_id* devices,
                     const char* options, BuildCallback callback, void* data) {
    return build_by(program, options, callback, data, true, [&](const char* extended) {
        return next.clBuildProgram(program, count, devices, extended, nullptr, nullptr);
    });
}

cl_int compile_program(cl_program program, cl_uint count, const cl_device_id* devices,
                       const char* options, cl_uint header_count, const cl_program* headers,
                       const char** header_names, BuildCallback callback, void* data) {
    return build_by(program, options, callback, data, false, [&](const char* extended) {
        return next.clCompileProgram(program, count, devices, extended, header_count, headers,
                                     header_names, nullptr, nullptr);
    });
}

cl_program link_program(cl_context context, cl_uint count, const cl_device_id* devices,
                        const char* options, cl_uint part_count, const cl_program* parts,
                        BuildCallback callback, void* data, cl_int* status) {
    const auto link = [&](const char* text) {
        return next.clLinkProgram(context, count, devices, text, part_count, parts, callback, data,
                                  status);
    };
    // PoCL tells of a kernel's arguments only if the linker is asked to, which others may refuse.
    cl_program program =
        link((std::string(options ? options : "") + " -cl-kernel-arg-info").c_str());
    return registered_program(
        *status == CL_INVALID_LINKER_OPTIONS ? link(options) : program,
        {.origin =
             "is linked from parts, and only one that clBuildProgram builds can be replayed"});
}

cl_int program_info(cl_program program, cl_program_info what, std::size_t room, void* value,
                    std::size_t* size) {
    if (const auto build = Builds::find(program);
        build && build->source && what == CL_PROGRAM_SOURCE)
        return Question{room, value, size}.answer(build->source->given());
    return next.clGetProgramInfo(program, what, room, value, size);
}

cl_int build_info(cl_program program, cl_device_id device, cl_program_build_info what,
                  std::size_t room, void* value, std::size_t* size) {
    if (const auto build = Builds::find(program);
        build && build->source && what == CL_PROGRAM_BUILD_OPTIONS)
        return Question{room, value, size}.answer(build->given_options);
    return next.clGetProgramBuildInfo(program, device, what, room, value, size);
}

} // namespace

std::optional<Usage> Build::usage_of(const std::string& kernel) const {
    try {
        if (source)
            return scan_usage(Outline(text_of_build(*this, source->given())), kernel);
    } catch (const Error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

void replace_program_calls(cl_icd_dispatch& table) {
    REPLACE(table, clCreateProgramWithSource, create_from_source);
    REPLACE(table, clBuildProgram, build_program);
    REPLACE(table, clCompileProgram, compile_program);
    REPLACE(table, clLinkProgram, link_program);
    REPLACE_QUIETLY(table, clGetProgramInfo, program_info);
    REPLACE_QUIETLY(table, clGetProgramBuildInfo, build_info);
    table.clCreateProgramWithBinary = [](auto... arguments) {
        return registered_program(
            next.clCreateProgramWithBinary(arguments...),
            {.origin = "was loaded as a binary. Empty the program's cache of kernels, or turn that "
                       "off, so that it builds them from their source"});
    };
    table.clCreateProgramWithIL = [](auto... arguments) {
        return registered_program(next.clCreateProgramWithIL(arguments...),
                                  {.origin = "was loaded as SPIR-V, with no source"});
    };
    table.clCreateProgramWithBuiltInKernels = [](auto... arguments) {
        return registered_program(next.clCreateProgramWithBuiltInKernels(arguments...),
                                  {.origin = "is built into the device"});
    };
}

} // namespace clfilter::layer
