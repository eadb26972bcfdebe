#include "user_kernel/check/guarded_run.hpp"

#include "base/random.hpp"
#include "base/text.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Noise alone could be lost in a threshold or a saturation. All ones are a NaN, or white.
enum class Poison { noise, ones };

/// Poisons one band, or all.
StagedLaunch::BandFill poisoned(Poison poison, std::optional<std::pair<int, Side>> only = {}) {
    return [=](int argument, Side side, std::span<std::uint8_t> band) {
        if (only && *only != std::pair(argument, side))
            return;
        if (poison == Poison::noise)
            Random(2 * argument + static_cast<int>(side)).fill(band);
        else
            std::fill(band.begin(), band.end(), 0xFF);
    };
}

} // namespace

RunResult run_once(Executor& executor, const EntryPoint& entry, const UserLaunch& launch,
                   const StagedLaunch::BandFill& fill) {
    StagedLaunch staged(executor, entry, launch, fill);
    staged.run();
    RunResult result{.overrun = staged.overrun()};
    for (int index = 0; index < std::ssize(launch.arguments); ++index)
        result.memory.push_back(launch.arguments[index].writable ? staged.read(index) : Bytes{});
    return result;
}

std::optional<Overrun> find_overrun(Executor& executor, const EntryPoint& entry,
                                    const UserLaunch& launch) {
    return run_once(executor, entry, launch, poisoned(Poison::noise)).overrun;
}

MemoryFaults find_memory_faults(Executor& executor, const EntryPoint& entry,
                                const UserLaunch& launch, const RunResult& first) {
    MemoryFaults faults{first.overrun};
    const auto run = [&](const StagedLaunch::BandFill& fill) {
        return run_once(executor, entry, launch, fill);
    };
    std::vector<Poison> telling;
    for (const Poison poison : {Poison::noise, Poison::ones}) {
        if (faults.overrun)
            return faults;
        const RunResult result = run(poisoned(poison));
        faults.overrun = result.overrun;
        if (result.memory != first.memory)
            telling.push_back(poison);
    }
    if (faults.overrun || telling.empty())
        return faults;

    // A race changes the result too, but not in the same way each time.
    for (int argument = 0; argument < std::ssize(launch.arguments); ++argument) {
        for (const Side side : {Side::before, Side::after}) {
            const auto tells = [&](Poison poison) {
                const auto fill = poisoned(poison, std::pair(argument, side));
                const RunResult result = run(fill);
                if (result.memory == first.memory)
                    return false;
                for (int round = 0; round < 2 && !faults.varies; ++round)
                    faults.varies =
                        run({}).memory != first.memory || run(fill).memory != result.memory;
                return true;
            };
            if (launch.arguments[argument].kind == UserArgument::Kind::buffer && !faults.varies &&
                std::any_of(telling.begin(), telling.end(), tells))
                faults.reads.emplace_back(argument, side);
        }
    }
    faults.varies = faults.varies || faults.reads.empty();
    if (faults.varies)
        faults.reads.clear();
    return faults;
}

std::vector<std::string> MemoryFaults::describe(const EntryPoint& entry,
                                                const UserLaunch& launch) const {
    std::vector<std::string> sentences;
    if (overrun)
        sentences.push_back(clfilter::describe(*overrun, entry, launch));
    for (const auto& [argument, side] : reads)
        sentences.push_back(fmt::format("{} gives a result that depends on memory {} of {}",
                                        entry.label, side_names.at(static_cast<int>(side)),
                                        quote(launch.arguments[argument].name)));
    return sentences;
}

} // namespace clfilter
