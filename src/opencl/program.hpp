#pragma once

#include "base/error.hpp"
#include "opencl/context.hpp"
#include "opencl/program_cache.hpp"
#include "opencl/signature.hpp"

namespace clfilter {

/// A build that the compiler refused.
class BuildError : public Error {
public:
    BuildError(const std::string& status, std::string log)
        : Error(Fault::kernel, "the build failed with {}", status), log_(std::move(log)) {}
    [[nodiscard]] const std::string& log() const { return log_; }

private:
    std::string log_;
};

/// A built program. Its log and signatures are the same whether or not it came from the cache.
class Program : public std::enable_shared_from_this<Program> {
public:
    /// Builds the ASCII `text`, or loads it from `cache`, which must outlive this object.
    Program(const Context& context, const ProgramCache& cache, const std::string& text,
            const std::string& options);
    Program(const Program&) = delete;
    Program& operator=(const Program&) = delete;
    /// Adds to the cache what the driver has compiled at launches.
    ~Program();

    /// `ProgramCache::key` of its device, text and options.
    [[nodiscard]] const std::string& key() const { return key_; }
    [[nodiscard]] const std::string& log() const { return log_; }
    [[nodiscard]] const std::vector<Signature>& kernels() const { return kernels_; }
    [[nodiscard]] bool from_cache() const { return from_cache_; }
    [[nodiscard]] const cl::Program& handle() const { return *program_; }

private:
    void build(const Context& context, const std::string& text, const std::string& options);
    [[nodiscard]] ProgramCache::Entry to_entry() const;
    /// Stores `entry` with the files that the driver has for this program by now.
    void store(ProgramCache::Entry entry);
    bool restore(const Context& context, const ProgramCache::Entry& entry,
                 const std::string& options);

    const ProgramCache& cache_;
    std::string key_;
    std::string driver_folder_; ///< See DriverScratch.
    std::size_t stored_files_ = 0;
    std::shared_ptr<cl::Program> program_;
    std::string log_;
    std::vector<Signature> kernels_;
    bool from_cache_ = false;
};

} // namespace clfilter
