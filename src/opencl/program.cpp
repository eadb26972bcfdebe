#include "opencl/program.hpp"

#include "base/packing.hpp"
#include "base/text.hpp"
#include "opencl/api.hpp"
#include "opencl/driver_needs.hpp"
#include "opencl/driver_scratch.hpp"
#include "opencl/launch_gate.hpp"
#include "opencl/parameter_info.hpp"
#include "opencl/quirks.hpp"

namespace clfilter {
namespace {

/// The items of a cache entry. A signature for each kernel follows them.
enum CachedItem : std::size_t { binary_item, log_item, files_item, first_signature };

ParameterInfo read_parameter(const cl::Kernel& kernel, cl_uint index) {
    return parameter_info(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index),
                          kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index),
                          kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index),
                          kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index),
                          kernel.getArgInfo<CL_KERNEL_ARG_TYPE_QUALIFIER>(index));
}

std::vector<Signature> read_signatures(const cl::Program& program) {
    std::vector<Signature> signatures;
    // NVIDIA's driver crashes if it is asked for the names where there are none.
    if (program.getInfo<CL_PROGRAM_NUM_KERNELS>() == 0)
        return signatures;
    const std::string names = program.getInfo<CL_PROGRAM_KERNEL_NAMES>();
    for (const std::string_view name : split(names, ';')) {
        Signature& signature = signatures.emplace_back(Signature{std::string(name)});
        const cl::Kernel kernel(program, signature.name.c_str());
        for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i)
            signature.parameters.push_back(read_parameter(kernel, i));
    }
    return signatures;
}

} // namespace

Program::Program(const Context& context, const ProgramCache& cache, const std::string& text,
                 const std::string& options)
    : cache_(cache), key_(ProgramCache::key(context.info(), text, options)) {
    // Only a source build with this option promises argument names, so the cache keeps them too.
    const std::string all_options = "-cl-kernel-arg-info " + options;
    const auto entry = cache.load(key_);
    from_cache_ = entry && restore(context, *entry, all_options);
    if (from_cache_)
        return;
    checked(Fault::kernel, "build a program", [&] { build(context, text, all_options); });
    if (!cache.enabled() || !affords_binaries())
        return;
    if (miscounts_launches(context.info()))
        LaunchGate::instance().expect_entries(kernels_.size());
    try {
        store(to_entry());
    } catch (const cl::Error&) {
        return; // A driver that gives no binary leaves nothing to cache.
    }
}

Program::~Program() {
    try {
        if (files_below(driver_folder_).size() <= stored_files_)
            return;
        if (auto entry = cache_.load(key_); entry && entry->size() >= first_signature)
            store(std::move(*entry));
    } catch (const std::exception&) {
        return; // The next run compiles again.
    }
}

void Program::store(ProgramCache::Entry entry) {
    driver_folder_ = DriverScratch::folder_of(entry[binary_item]);
    try {
        const std::vector<std::string> files = read_folder(driver_folder_);
        stored_files_ = files.size() / 2;
        entry[files_item] = pack(files);
    } catch (const Error&) {
        entry[files_item].clear(); // The binary alone will do.
    }
    cache_.store(key_, entry);
}

void Program::build(const Context& context, const std::string& text, const std::string& options) {
    require_room_to_compile(context.info());
    program_ = std::make_shared<cl::Program>(context.handle(), text);
    const cl_int status =
        clBuildProgram((*program_)(), 1, &context.device()(), options.c_str(), nullptr, nullptr);
    log_ = program_->getBuildInfo<CL_PROGRAM_BUILD_LOG>(context.device());
    log_.resize(std::min(log_.find('\0'), log_.size()));
    if (status != CL_SUCCESS)
        throw BuildError(status_name(status), log_);
    kernels_ = read_signatures(*program_);
}

ProgramCache::Entry Program::to_entry() const {
    const auto binary = program_->getInfo<CL_PROGRAM_BINARIES>().at(0);
    ProgramCache::Entry entry{{binary.begin(), binary.end()}, log_, ""};
    for (const Signature& signature : kernels_)
        entry.push_back(pack_signature(signature));
    return entry;
}

bool Program::restore(const Context& context, const ProgramCache::Entry& entry,
                      const std::string& options) {
    if (entry.size() < first_signature || entry[binary_item].empty())
        return false;
    const std::string& bytes = entry[binary_item];
    driver_folder_ = DriverScratch::folder_of(bytes);
    if (!driver_folder_.empty()) {
        const auto files = unpack(entry[files_item]);
        if (!files || !fill_folder(driver_folder_, *files))
            return false;
        stored_files_ = files->size() / 2;
    }
    try {
        const cl::Program::Binaries binary{{bytes.begin(), bytes.end()}};
        program_ =
            std::make_shared<cl::Program>(context.handle(), std::vector{context.device()}, binary);
        program_->build(options.c_str());
    } catch (const cl::Error&) {
        return false;
    }
    log_ = entry[log_item];
    for (std::size_t i = first_signature; i < entry.size(); ++i)
        kernels_.push_back(unpack_signature(entry[i]));
    return true;
}

} // namespace clfilter
