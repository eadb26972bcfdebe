#include "engine/shared/lane.hpp"

#include "base/bytes.hpp"
#include "base/sizes.hpp"
#include "engine/shared/entry_point.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// A script's place in a lane's block. That has what all scripts upload, then the calls, and then
/// what they make.
struct Member {
    Script& script;
    std::size_t upload_start = 0;
    std::size_t work_start = 0;
    std::span<const Script::SharedCall> left;

    [[nodiscard]] std::size_t place(std::size_t offset) const {
        const std::size_t uploaded = script.layout().uploaded;
        return offset < uploaded ? upload_start + offset : work_start + offset - uploaded;
    }
};

struct SharedLaunch {
    const Script::SharedCall* model;
    NdRange range;
    int first_int = 0;
};

bool can_share(const Script::SharedCall& a, const Script::SharedCall& b) {
    return a.program == b.program && a.range.local == b.range.local &&
           (!a.needs_own_height || a.range.global[1] == b.range.global[1]);
}

std::size_t call_bytes(const Script& script) {
    std::size_t ints = 0;
    for (const Script::SharedCall& launch : script.launches())
        ints += launch.call.size();
    return round_up(ints * sizeof(std::int32_t), shared_unit);
}

/// Keeps each script's order. The one with most left goes next, with all that want the same kernel,
/// so scripts that differ in one pass fall into step again after it.
std::vector<SharedLaunch> merge(std::vector<Member>& members, std::vector<std::int32_t>& calls) {
    std::vector<SharedLaunch> merged;
    for (;;) {
        const Member& behind = *std::ranges::max_element(
            members, {}, [](const Member& member) { return member.left.size(); });
        if (behind.left.empty())
            return merged;
        const Script::SharedCall& model = behind.left.front();
        NdRange range{.local = {model.range.local[0], model.range.local[1], 1}, .dimensions = 3};
        const auto first_int = static_cast<int>(calls.size());
        for (Member& member : members) {
            if (member.left.empty() || !can_share(member.left.front(), model))
                continue;
            const Script::SharedCall& launch = member.left.front();
            member.left = member.left.subspan(1);
            const auto call = calls.insert(calls.end(), launch.call.begin(), launch.call.end());
            for (const std::size_t at : launch.pointers) {
                std::int32_t& offset = call[static_cast<std::ptrdiff_t>(at)];
                offset =
                    static_cast<std::int32_t>(member.place(offset * shared_unit) / shared_unit);
            }
            range.global = {std::max(range.global[0], launch.range.global[0]),
                            std::max(range.global[1], launch.range.global[1]), range.global[2] + 1};
        }
        merged.push_back({&model, range, first_int});
    }
}

/// First the words that tell the lengths, and then the rest.
void fetch(Gatherer& gatherer, const Buffer& block, const std::vector<Member>& members,
           const Mapping& lendable) {
    constexpr std::size_t word = sizeof(std::uint32_t);
    const auto fetch_each = [&](const Mapping& lent, auto size_of) {
        std::vector<Gatherer::Part> parts;
        std::vector<Script::Download*> takers;
        for (const Member& member : members)
            for (Script::Download& download : member.script.downloads())
                if (const std::size_t size = size_of(download); size > download.bytes.size()) {
                    parts.push_back({member.place(download.offset), size});
                    takers.push_back(&download);
                }
        const Gatherer::Downloaded fetched = gatherer.download(block, parts, lent);
        for (std::size_t i = 0; i < takers.size(); ++i) {
            takers[i]->bytes = fetched.parts[i];
            takers[i]->holder = fetched.holder;
        }
    };
    fetch_each(nullptr,
               [](const Script::Download& download) { return download.measure ? word : 0; });
    fetch_each(lendable, [](const Script::Download& download) {
        const std::uint32_t first = little_endian(text_of(download.bytes), 0, word);
        return download.measure ? std::min(download.measure(first), download.size) : download.size;
    });
}

} // namespace

std::size_t Lane::bytes_for(const ScriptLayout& layout) {
    // Far more than a pass has in all of its calls.
    return layout.bytes + layout.values.size() * 4 * kibibyte;
}

Mapping Lane::take_window(Engine& engine, std::size_t size) {
    return engine.pinned().take(size, [&] {
        Queue queue(engine.context());
        return allocate_pinned(engine.context(), queue, size);
    });
}

int Lane::run(std::span<Script* const> scripts, const Mapping& loaded) {
    std::size_t end = 0;
    std::vector<Member> members;
    for (Script* script : scripts) {
        members.push_back({*script, end, 0, script->launches()});
        end += script->layout().uploaded;
    }
    const std::size_t uploaded = end;
    for (const Script* script : scripts)
        end += call_bytes(*script);
    for (Member& member : members) {
        member.work_start = end;
        end += member.script.layout().bytes - member.script.layout().uploaded;
    }
    if (block_.size() < end) {
        block_ = {};
        block_ =
            Buffer(executor_.engine().context(), std::max(end, std::min(2 * end, most_bytes_)));
    }

    std::vector<std::int32_t> calls;
    const std::vector<SharedLaunch> launches = merge(members, calls);
    std::vector<Transfer::Outgoing> pieces;
    if (loaded)
        pieces.push_back({0, {loaded.get(), uploaded}});
    else
        for (const Member& member : members)
            for (const Script::Upload& upload : member.script.uploads())
                pieces.push_back({member.place(upload.offset), *upload.bytes});
    pieces.push_back(Transfer::Outgoing::of(uploaded, calls));
    Transfer& transfer = executor_.transfer();
    transfer.stage_in(loaded ? loaded : take_window(executor_.engine(), window_), window_);
    transfer.upload(pieces, block_, window_);

    const auto calls_start = static_cast<int>(uploaded / sizeof calls[0]);
    auto turn = executor_.queue().take_turn();
    for (const auto& [model, range, first_int] : launches) {
        const std::array<Argument, 3> arguments{block_, calls_start + first_int,
                                                static_cast<int>(model->call.size())};
        executor_.queue().launch(executor_.kernel(*model->program, model->kernel), arguments,
                                 range);
    }
    turn = {};
    fetch(gatherer_, block_, members, loaded);
    transfer.free_staging();
    return static_cast<int>(launches.size());
}

} // namespace clfilter
