#include "engine/engine.hpp"

#include "base/hash.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "engine/shared/entry_point.hpp"
#include "opencl/compile_helpers.hpp"
#include "source/build_log.hpp"

#include <set>

namespace clfilter {
namespace {

Context open_device(const std::string& wish, Reporter& reporter) {
    const Stopwatch watch;
    Context context(wish);
    reporter.detail(fmt::format("device: {} ({}), opened in {:.0f} ms",
                                printable(context.info().name), printable(context.info().platform),
                                watch.ms()));
    return context;
}

std::string first_complaint(const BuildError& error, const ProgramText& source) {
    const auto entries = parse_build_log(error.log(), source);
    return printable(entries.empty() ? trim(error.log()) : entries.front().diagnostic.message);
}

std::string compiling(std::size_t programs, const ProgramCache& cache) {
    return fmt::format("compiling {}{}", counted(programs, "program"),
                       cache.enabled() ? "; the next run will not need to" : "");
}

} // namespace

Engine::Engine(const EngineOptions& options, Reporter& reporter)
    : reporter_(reporter), kernels_(*options.kernels), compile_helper_(options.compile_helper),
      cache_(options.cache_folder), context_(open_device(options.device, reporter)) {}

DeviceTraits Engine::traits() const {
    return {.is_gpu = device().is_gpu(),
            .is_cpu = device().kind == DeviceKind::cpu,
            .is_simulator = device().is_simulator(),
            .shares_host_memory = device().shares_host_memory,
            .compute_units = device().compute_units};
}

std::vector<const Program*> Engine::builtin_programs(const std::vector<ProgramRequest>& requests) {
    std::vector<std::string> keys;
    keys.reserve(requests.size());
    for (const ProgramRequest& request : requests)
        keys.push_back(fmt::format("{} ({}){}", request.name, join(request.defines, " "),
                                   request.is_shared ? ", shared" : ""));

    std::unique_lock lock(mutex_);
    load_sources(keys, requests, lock);
    std::vector<CompileRequest> misses;
    std::set<std::string_view> seen;
    for (const std::string& key : keys) {
        const auto source = unbuilt_.find(key);
        if (source == unbuilt_.end() || !seen.insert(key).second)
            continue;
        if (const std::string& text = source->second.get().text;
            !is_cached(text, builtin_options()))
            misses.push_back({text, builtin_options()});
    }
    const auto notice = misses.empty() ? nullptr : reporter_.busy(compiling(misses.size(), cache_));
    const Stopwatch watch;
    if (const int helpers = compile_side_by_side(compile_helper_, device(), cache_, misses))
        reporter_.detail(fmt::format("cache miss: {} processes compiled {} programs in {:.0f} ms",
                                     helpers, misses.size(), watch.ms()));

    std::vector<const Program*> programs;
    programs.reserve(keys.size());
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (const auto source = unbuilt_.find(keys[i]); source != unbuilt_.end()) {
            build_builtin(keys[i], requests[i], source->second.get());
            unbuilt_.erase(source);
        }
        programs.push_back(&programs_.at(keys[i]));
    }
    return programs;
}

void Engine::load_sources(const std::vector<std::string>& keys,
                          const std::vector<ProgramRequest>& requests,
                          std::unique_lock<std::mutex>& lock) {
    std::vector<std::shared_future<ProgramText>> sources;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        if (programs_.contains(keys[i]))
            continue;
        auto& source = unbuilt_[keys[i]];
        if (!source.valid())
            source = std::async(std::launch::deferred, &Engine::source_of, this, requests[i]);
        sources.push_back(source);
    }
    if (sources.empty())
        return;
    // At the start of a run all workers want the same ones, so each begins with another.
    const std::size_t first = loaders_++;
    lock.unlock();
    for (std::size_t k = 0; k < sources.size(); ++k)
        sources[(first + k) % sources.size()].wait();
    lock.lock();
}

ProgramText Engine::source_of(const ProgramRequest& request) const {
    std::vector<std::string> defines = request.defines;
    defines.push_back(fmt::format("NVIDIA_CAPABILITY={}", device().nvidia_capability));
    if (device().is_simulator())
        defines.emplace_back("SIMULATED");
    ProgramText source = load_program_text(
        request.name + ".cl", {.include_folders = {""}, .defines = defines, .tree = &kernels_});
    if (request.is_shared)
        source.text = with_shared_kernel(std::move(source.text), request.kernel());
    return source;
}

std::string Engine::builtin_options() const {
    // Warnings are off: PoCL's, on the calling convention for wide vectors, are no one's concern.
    // With float constants, a user's pow(v, 2.2) is not an ambiguous call.
    const std::string options = "-w -cl-single-precision-constant";
    // Oclgrind lacks many of the intrinsics that the optimizer brings in.
    return device().is_simulator() ? options + " -cl-opt-disable" : options;
}

bool Engine::is_cached(const std::string& text, const std::string& options) const {
    return cache_.has(ProgramCache::key(device(), text, options));
}

void Engine::build_builtin(const std::string& key, const ProgramRequest& request,
                           const ProgramText& source) {
    try {
        build(key, key.substr(request.name.find('/') + 1), source.text, builtin_options());
    } catch (const BuildError& error) {
        if (!request.users_text.empty())
            throw Error(Fault::kernel, "{} does not compile: {}", quote(request.users_text),
                        first_complaint(error, source));
        const std::string entries = render_build_log(parse_build_log(error.log(), source), source);
        throw Error(Fault::kernel, "the built-in kernel {} does not build on {}: {}\n{}", key,
                    printable(device().name), error.what(),
                    entries.empty() ? printable_lines(error.log()) : entries);
    }
}

const Program& Engine::user_program(const std::string& name, const std::string& text,
                                    const std::string& options) {
    const std::string key = digest(text) + options;
    const std::lock_guard lock(mutex_);
    if (const auto built = programs_.find(key); built != programs_.end())
        return built->second;
    const auto notice = is_cached(text, options) ? nullptr : reporter_.busy(compiling(1, cache_));
    return build(key, printable(name), text, options);
}

const Program& Engine::build(const std::string& key, const std::string& label,
                             const std::string& text, const std::string& options) {
    const Stopwatch watch;
    const Program& program = [&]() -> const Program& {
        const auto hush = reporter_.hush(Chatter::compiler);
        return programs_.try_emplace(key, context_, cache_, text, options).first->second;
    }();
    reporter_.detail(fmt::format("program {}: {} in {:.0f} ms", label,
                                 program.from_cache() ? "cache hit, loaded" : "cache miss, built",
                                 watch.ms()));
    if (!trim(program.log()).empty())
        reporter_.detail("raw build log:\n" + printable_lines(trim(program.log())));
    return program;
}

} // namespace clfilter
