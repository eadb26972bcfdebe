#include "layer/kernels.hpp"

#include "base/numbers.hpp"
#include "layer/calls.hpp"
#include "layer/link.hpp"
#include "opencl/parameter_info.hpp"

#include <algorithm>

namespace clfilter::layer {
namespace {

constexpr std::size_t handle_size = sizeof(void*);

/// The type of a number or a vector, as a driver spells it, and how many it has room for.
std::optional<std::pair<Scalar, std::size_t>> number_type(std::string type) {
    if (type.starts_with("unsigned "))
        type.replace(0, 9, "u");
    const std::size_t digits = std::min(type.find_first_of("0123456789"), type.size());
    const auto* const scalar = std::ranges::find(scalar_names, type.substr(0, digits));
    const auto lanes = digits == type.size() ? 1 : parse_integer(type.substr(digits)).value_or(0);
    if (scalar == scalar_names.end() || lanes == 0)
        return std::nullopt;
    return std::pair(static_cast<Scalar>(scalar - scalar_names.begin()), lanes == 3 ? 4 : lanes);
}

std::optional<ParameterInfo> declaration_of(cl_kernel kernel, cl_uint index) {
    const auto number = [&]<typename T>(T, cl_kernel_arg_info what) {
        return info<T>(next.clGetKernelArgInfo, kernel, index, what);
    };
    const cl_uint space = number(cl_uint(), CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    if (space == 0)
        return std::nullopt;
    return parameter_info(
        text_info(next.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_NAME),
        text_info(next.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME), space,
        number(cl_uint(), CL_KERNEL_ARG_ACCESS_QUALIFIER),
        number(cl_bitfield(), CL_KERNEL_ARG_TYPE_QUALIFIER));
}

void register_kernel(cl_kernel handle, cl_program program) {
    note_driver_of(handle);
    auto kernel = std::make_shared<KernelState>();
    kernel->name = as_written(text_info(next.clGetKernelInfo, handle, CL_KERNEL_FUNCTION_NAME));
    kernel->build = Builds::find(program);
    if (!kernel->build)
        kernel->build = std::make_shared<const Build>(Build{.origin = "was made by an extension"});
    for (cl_uint i = 0; i < info<cl_uint>(next.clGetKernelInfo, handle, CL_KERNEL_NUM_ARGS); ++i)
        kernel->slots.push_back({i, declaration_of(handle, i)});
    Kernels::set(handle, kernel);
}

cl_kernel create_kernel(cl_program program, const char* name, cl_int* status) {
    cl_kernel handle = next.clCreateKernel(program, name, status);
    if (handle)
        register_kernel(handle, program);
    if (*status != CL_INVALID_KERNEL_NAME || !name)
        return handle;
    // PyOpenCL looks for a kernel of the name of any attribute that it lacks, such as `_source`.
    if (name[0] == '_')
        throw Failure(*status, "");
    const auto build = Builds::find(program);
    const auto source = build ? build->source : nullptr;
    if (source && contains(source->whole(), name) && !contains(source->given(), name))
        throw Failure(*status, fmt::format("the length of {} is given as {}, which cuts it short "
                                           "before kernel {}; it has {} bytes",
                                           source->name(), source->given().size(), quote(name),
                                           source->whole().size()));
    std::vector<std::string> names;
    // NVIDIA's driver crashes if it is asked for the names where there are none.
    const std::string all =
        info<std::size_t>(next.clGetProgramInfo, program, CL_PROGRAM_NUM_KERNELS)
            ? text_info(next.clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES)
            : "";
    for (const std::string_view each : split(all, ';'))
        names.push_back(printable(each));
    if (std::ranges::count(names, name, as_written) > 0)
        throw Failure(*status, fmt::format("{} is also a built-in function, which this driver "
                                           "renames; give the kernel another name",
                                           quote(name)));
    const std::string hint = source ? source->hint_on_end(name) : "";
    throw Failure(*status, fmt::format("the program has no kernel {}, but {}{}", quote(name),
                                       all.empty() ? "none at all; one begins with '__kernel void'"
                                                   : join(names, ", ") + suggestion(name, names),
                                       hint.empty() ? "" : "\n" + hint));
}

cl_int create_all_kernels(cl_program program, cl_uint room, cl_kernel* handles, cl_uint* wanted) {
    cl_uint count = 0;
    const cl_int status = next.clCreateKernelsInProgram(program, room, handles, &count);
    for (cl_uint i = 0; status == CL_SUCCESS && handles && i < count; ++i)
        register_kernel(handles[i], program);
    if (wanted)
        *wanted = count;
    return status;
}

cl_kernel clone_kernel(cl_kernel original, cl_int* status) {
    cl_kernel handle = next.clCloneKernel(original, status);
    if (const auto kernel = Kernels::find(original); handle && kernel)
        Kernels::set(handle, std::make_shared<KernelState>(*kernel));
    return handle;
}

Failure wrong_argument(const KernelState& kernel, const Slot& slot, cl_int status,
                       const std::string& cause, const char* kind = "argument") {
    return {status, Notice{.kind = kind,
                           .message = fmt::format("{} of kernel {} {}", slot.label(),
                                                  quote(kernel.name), cause),
                           .kernel = kernel.name,
                           .argument = slot.name()}};
}

cl_mem handle_at(const void* value) {
    cl_mem handle = nullptr;
    if (value)
        std::memcpy(static_cast<void*>(&handle), value, handle_size);
    return handle;
}

/// Some drivers take any pointer for a buffer, and crash at the launch.
std::shared_ptr<Memory> memory_given(const KernelState& kernel, const Slot& slot, std::size_t size,
                                     const void* value) {
    if (const auto memory = Memories::find(value); memory && !memory->is_released())
        throw wrong_argument(kernel, slot, CL_INVALID_MEM_OBJECT,
                             "needs the address of its cl_mem; write & before it");
    if (size != handle_size)
        throw wrong_argument(
            kernel, slot, CL_INVALID_ARG_SIZE,
            fmt::format(
                "is given {}, but takes a cl_mem, which has {}. A device cannot use the "
                "host's memory: make a buffer with clCreateBuffer, copy the data into it, and "
                "pass sizeof(cl_mem) and its address",
                counted(size, "byte"), handle_size));
    cl_mem handle = handle_at(value);
    auto memory = live_memory(handle);
    if (handle && !memory)
        throw wrong_argument(kernel, slot, CL_INVALID_MEM_OBJECT,
                             "is given " + instead_of_memory(handle),
                             Memories::find(handle) ? "argument" : "host-pointer");
    return memory;
}

std::string why_refused(const Slot& slot, cl_int status, std::size_t size, const void* value) {
    if (slot.declared && slot.declared->space == AddressSpace::local)
        return "is local memory, so it takes its size in bytes, above 0, and NULL for a value";
    if (!value)
        return "is given NULL, and needs the address of its value";
    if (status != CL_INVALID_ARG_SIZE)
        return "is not given what its type takes";
    std::string text = "is given " + counted(size, "byte");
    if (slot.element_size() != 0)
        text += fmt::format(", but has {}. Pass a variable of just that type: on the host a "
                            "size_t, a long and a double have 8",
                            slot.element_size());
    else
        text += ", which is not the size of its type on the device";
    return text;
}

cl_int set_argument(cl_kernel handle, cl_uint index, std::size_t size, const void* value) {
    const auto kernel = Kernels::find(handle);
    if (!kernel)
        return next.clSetKernelArg(handle, index, size, value);
    if (index >= kernel->slots.size())
        throw Failure(CL_INVALID_ARG_INDEX,
                      fmt::format("kernel {} has {}, counted from 0, so none has the index {}",
                                  quote(kernel->name), counted(kernel->slots.size(), "argument"),
                                  index));
    Slot& slot = kernel->slots[index];
    if (slot.state == Slot::State::unset)
        slot.state = Slot::State::refused;
    std::shared_ptr<Memory> memory;
    const bool takes_memory = slot.declared && (slot.declared->space == AddressSpace::global ||
                                                slot.declared->space == AddressSpace::constant);
    if (takes_memory)
        memory = memory_given(*kernel, slot, size, value);
    else if (!slot.declared && size == handle_size)
        memory = Memories::find(handle_at(value));
    if (const cl_int status = next.clSetKernelArg(handle, index, size, value); status != CL_SUCCESS)
        throw wrong_argument(*kernel, slot, status, why_refused(slot, status, size, value));

    using State = Slot::State;
    slot.state = takes_memory || memory ? State::memory : value ? State::value : State::local;
    slot.memory = memory;
    slot.local_bytes = slot.state == State::local ? size : 0;
    const auto* const bytes = static_cast<const std::uint8_t*>(value);
    slot.value = bytes && slot.state == State::value ? Bytes(bytes, bytes + size) : Bytes();
    return CL_SUCCESS;
}

cl_int set_shared_pointer(cl_kernel handle, cl_uint index, const void* pointer) {
    const cl_int status = next.clSetKernelArgSVMPointer(handle, index, pointer);
    if (const auto kernel = Kernels::find(handle); kernel && status == CL_SUCCESS) {
        Slot& slot = kernel->slots.at(index);
        slot = {index, slot.declared, Slot::State::shared_pointer};
        warn_once("unguarded", "shared",
                  fmt::format("{} of kernel {} is shared virtual memory, which is neither guarded "
                              "nor recorded",
                              slot.label(), quote(kernel->name)));
    }
    return status;
}

} // namespace

std::string Slot::label() const {
    return fmt::format("argument {}{}", index,
                       declared ? printable(fmt::format(" ({} {})", declared->type, declared->name))
                                : "");
}

std::string Slot::short_label() const {
    return declared ? quote(declared->name) : label();
}

std::size_t Slot::element_size() const {
    const auto type = number_type(
        declared ? std::string(trim(declared->type.substr(0, declared->type.find('*')))) : "");
    return type ? size_of(type->first) * type->second : 0;
}

std::optional<std::size_t> Slot::count() const {
    const auto type = number_type(declared && state == State::value ? declared->type : "");
    if (!type || is_real(type->first) || value.size() != size_of(type->first))
        return std::nullopt;
    const Number number = scalar_at(value, 0, type->first);
    return number > 0 ? std::optional(static_cast<std::size_t>(number)) : std::nullopt;
}

const std::optional<Usage>& KernelState::usage() const {
    static std::mutex mutex;
    static auto* const known =
        new std::map<std::pair<std::uint64_t, std::string>, std::optional<Usage>>;
    const std::lock_guard lock(mutex);
    const auto [place, is_new] = known->try_emplace({build->hash, name});
    if (is_new)
        place->second = build->usage_of(name);
    return place->second;
}

void replace_kernel_calls(cl_icd_dispatch& table) {
    REPLACE(table, clCreateKernel, create_kernel);
    REPLACE(table, clCreateKernelsInProgram, create_all_kernels);
    REPLACE(table, clCloneKernel, clone_kernel);
    REPLACE(table, clSetKernelArg, set_argument);
    REPLACE(table, clSetKernelArgSVMPointer, set_shared_pointer);
    EXPLAIN(table, clCreateSampler);
}

} // namespace clfilter::layer
