#include "engine/engine.hpp"

#include "base/hash.hpp"
#include "base/requests.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "engine/shared/entry_point.hpp"
#include "opencl/compile_helpers.hpp"
#include "source/build_log.hpp"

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
    : kernels_(options.kernels ? *options.kernels : builtin_kernels()),
      compile_helper_(options.compile_helper), cache_(options.cache_folder),
      context_(open_device(options.device, reporter)) {}

void Engine::free_spare() {
    pinned_->clear();
    spare_buffers_.clear();
}

DeviceTraits Engine::traits() const {
    return {.is_gpu = device().is_gpu(),
            .is_cpu = device().kind == DeviceKind::cpu,
            .is_simulator = device().is_simulator(),
            .shares_host_memory = device().shares_host_memory,
            .compute_units = device().compute_units};
}

Engine::Slot Engine::slot_of(const std::string& key, const ProgramRequest* request) {
    const std::lock_guard lock(mutex_);
    Slot& slot = slots_[key];
    slot.last_use = ++uses_;
    if (request && !slot.program && !slot.source.valid())
        slot.source = std::async(std::launch::deferred, &Engine::source_of, this, *request);
    return slot;
}

std::vector<Engine::SharedProgram>
Engine::builtin_programs(const std::vector<ProgramRequest>& requests, const Call& call) {
    std::vector<SharedProgram> programs(requests.size());
    std::map<std::string, std::vector<std::size_t>> unbuilt; // The requests for each key.
    std::vector<std::shared_future<ProgramText>> sources;
    for (std::size_t i = 0; i < requests.size(); ++i) {
        const std::string key =
            fmt::format("{} ({}){}", requests[i].name, join(requests[i].defines, " "),
                        requests[i].is_shared ? ", shared" : "");
        Slot slot = slot_of(key, &requests[i]);
        programs[i] = std::move(slot.program);
        if (!programs[i]) {
            unbuilt[key].push_back(i);
            sources.push_back(std::move(slot.source));
        }
    }
    if (unbuilt.empty())
        return programs;

    // At the start of a run all threads want the same sources, so each begins with another.
    for (std::size_t k = 0, first = loaders_++; k < sources.size(); ++k)
        sources[(first + k) % sources.size()].wait();

    const std::lock_guard building(building_);
    std::vector<CompileRequest> misses;
    for (const auto& [key, askers] : unbuilt)
        if (const Slot slot = slot_of(key, &requests[askers[0]]);
            !slot.program && !is_cached(slot.source.get().text, builtin_options()))
            misses.push_back(
                {device().index, cache_.folder(), slot.source.get().text, builtin_options()});
    const auto notice =
        misses.empty() ? nullptr : call.reporter.busy(compiling(misses.size(), cache_));
    const Stopwatch watch;
    if (const int helpers = compile_side_by_side(cache_.enabled() ? compile_helper_ : "", device(),
                                                 misses, call.stop))
        call.reporter.detail(
            fmt::format("cache miss: {} processes compiled {} programs in {:.0f} ms", helpers,
                        misses.size(), watch.ms()));
    for (const auto& [key, askers] : unbuilt) {
        call.throw_if_cancelled();
        const ProgramRequest& request = requests[askers[0]];
        Slot slot = slot_of(key, &request);
        if (!slot.program)
            slot.program = build_builtin(key, request, slot.source.get(), call.reporter);
        for (const std::size_t i : askers)
            programs[i] = slot.program;
    }
    return programs;
}

ProgramText Engine::source_of(const ProgramRequest& request) const {
    std::vector<std::string> defines = request.defines;
    defines.push_back(fmt::format("NVIDIA_CAPABILITY={}", device().nvidia_capability));
    if (device().is_simulator())
        defines.emplace_back("SIMULATED");
    ProgramText source = load_program_text(
        request.name + ".cl",
        {.include_folders = {""}, .defines = defines, .tree = &kernels_, .is_plain = true});
    if (request.is_shared)
        add_shared_entry_point(source, request.kernel());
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

Engine::SharedProgram Engine::build_builtin(const std::string& key, const ProgramRequest& request,
                                            const ProgramText& source, Reporter& reporter) {
    try {
        // Users' code may not build, and a driver prints of that. So it is tried where it can be
        // muted.
        if (!request.users_text.empty() && !compile_helper_.empty() &&
            !reporter.hush(Chatter::compiler) && !is_cached(source.text, builtin_options()))
            if (const auto log = Worker(compile_helper_, true)
                                     .ask(CompileRequest{device().index, cache_.folder(),
                                                         source.text, builtin_options()},
                                          {}, reporter))
                throw BuildError("an error", *log);
        return build(key, key.substr(request.name.find('/') + 1), source.text, builtin_options(),
                     reporter);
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

Engine::SharedProgram Engine::user_program(const std::string& name, const std::string& text,
                                           const std::string& options, Reporter& reporter) {
    const std::string key = digest(text) + options;
    const std::lock_guard building(building_);
    if (SharedProgram built = slot_of(key, nullptr).program)
        return built;
    const auto notice = is_cached(text, options) ? nullptr : reporter.busy(compiling(1, cache_));
    return build(key, printable(name), text, options, reporter);
}

Engine::SharedProgram Engine::build(const std::string& key, const std::string& label,
                                    const std::string& text, const std::string& options,
                                    Reporter& reporter) {
    const Stopwatch watch;
    auto hush = reporter.hush(Chatter::compiler);
    const auto program = std::make_shared<const Program>(context_, cache_, text, options);
    hush.reset();
    reporter.detail(fmt::format("program {}: {} in {:.0f} ms", label,
                                program->from_cache() ? "cache hit, loaded" : "cache miss, built",
                                watch.ms()));
    if (!trim(program->log()).empty())
        reporter.detail("raw build log:\n" + printable_lines(trim(program->log())));

    std::vector<Slot> dropped; // They write to the cache as they go, so that is outside the lock.
    const std::lock_guard lock(mutex_);
    slots_[key] = {.program = program, .last_use = ++uses_};
    while (slots_.size() > most_programs) {
        const auto oldest = std::ranges::min_element(slots_, {}, [](const auto& known) {
            return std::pair(known.second.program.use_count() > 1, known.second.last_use);
        });
        if (oldest->second.program.use_count() > 1)
            break;
        dropped.push_back(std::move(slots_.extract(oldest).mapped()));
    }
    return program;
}

} // namespace clfilter
