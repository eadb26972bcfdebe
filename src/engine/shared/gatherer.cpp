#include "engine/shared/gatherer.hpp"

#include "base/sizes.hpp"
#include "engine/commands.hpp"

namespace clfilter {
namespace {

/// What kernels/engine/gather.cl counts in.
constexpr std::size_t vector_bytes = 16;
/// Gathering takes three calls itself.
constexpr std::size_t fewest_parts = 4;
constexpr std::size_t most_parts = 1024;
/// Fewer bytes are copied, which leaves the pinned memory for those that follow.
constexpr std::size_t least_lent = 256 * kibibyte;

} // namespace

Gatherer::Downloaded Gatherer::download(const Buffer& from, std::span<const Part> parts,
                                        const Mapping& lendable) {
    std::vector<std::size_t> starts{0};
    for (const Part& part : parts)
        starts.push_back(starts.back() + round_up(part.size, Transfer::part_alignment));
    const std::size_t size = starts.back();
    const bool is_gathered =
        parts.size() >= fewest_parts && parts.size() <= most_parts && size <= window_;
    if (is_gathered)
        gather(from, parts, starts);
    const bool is_lent = lendable && is_gathered && size >= least_lent;
    // It is not zeroed first, since others wait for the lane meanwhile.
    Downloaded downloaded{
        .holder = is_lent ? lendable : Mapping(new std::uint8_t[size], [](const std::uint8_t* own) {
            delete[] own;
        })};
    std::uint8_t* const memory = downloaded.holder.get();
    std::vector<Transfer::Incoming> incoming;
    incoming.reserve(parts.size());
    for (std::size_t i = 0; i < parts.size(); ++i)
        incoming.push_back({is_gathered ? starts[i] : parts[i].offset,
                            downloaded.parts.emplace_back(memory + starts[i], parts[i].size)});
    // The queue is in order, so no upload from the lent bytes is left once they are read.
    if (is_lent)
        executor_.queue().read(gathered_, 0, {memory, size});
    else
        executor_.transfer().download(is_gathered ? gathered_ : from, incoming, window_);
    return downloaded;
}

void Gatherer::gather(const Buffer& from, std::span<const Part> parts,
                      std::span<const std::size_t> starts) {
    std::vector<std::uint32_t> pieces;
    std::size_t longest = 0;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::size_t size = starts[i + 1] - starts[i];
        for (const std::size_t number : {parts[i].offset, starts[i], size})
            pieces.push_back(static_cast<std::uint32_t>(number / vector_bytes));
        longest = std::max(longest, size);
    }
    Engine& engine = executor_.engine();
    if (gathered_.size() == 0) {
        pieces_ = Buffer(engine.context(), most_parts * 3 * sizeof pieces[0]);
        gathered_ = Buffer(engine.context(), window_);
    }
    const Graph graph = executor_.new_graph({});
    const KernelCall call{.name = "engine/gather",
                          .columns = static_cast<int>(longest / vector_bytes),
                          .tile = graph.tuned(Tile{65536, 1}, Tile{1, 1, {256, 1}})};
    Kernel& kernel =
        executor_.kernel(*executor_.builtin_programs({request_for(graph, call)})[0], "gather");
    executor_.transfer().upload(std::array{Transfer::Outgoing::of(0, pieces)}, pieces_, window_);
    executor_.queue().launch(kernel, std::array<Argument, 3>{from, pieces_, gathered_},
                             cover(call, static_cast<int>(parts.size()), kernel.largest_group()));
}

} // namespace clfilter
