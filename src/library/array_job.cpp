#include "library/array_job.hpp"

#include "base/os/machine.hpp"
#include "codec/npy/npy.hpp"
#include "runtime/chain_reach.hpp"

#include <mutex>

namespace clfilter {
namespace {

/// Rows of a large array that one thread filters, so that its copies overlap another's kernels.
/// That pays on few cores. More do better to share each copy.
struct Slab {
    std::uint64_t first = 0;
    std::uint64_t rows = 0;
    std::uint64_t above = 0; ///< The further rows that it reads.
};

class LoneResult : public ArrayResults, public BatchListener {
public:
    explicit LoneResult(const std::optional<ArrayView>& target) : target_(target) {}

    ArrayRoom room_for(const Entry& entry, const ArrayForm& form) override {
        if (slabs.empty())
            return {whole(form)};
        ArrayForm all = form;
        all.shape[0] = slabs.back().first + slabs.back().rows;
        const Slab& slab = slabs[entry.number];
        return {whole(all).slice(slab.first, slab.rows), slab.above, slab.above + slab.rows};
    }

    void finished(const Entry& /*entry*/, const FileOutcome& outcome) override {
        is_clean &= outcome.error.empty() && outcome.warnings.empty();
    }

    std::vector<Slab> slabs;
    OwnedArray made;
    bool is_clean = true;

private:
    ArrayView whole(const ArrayForm& form) {
        if (target_ && target_->form != form)
            throw Error(Fault::usage, "the result is {}, but the output is {}", form.name(),
                        target_->form.name());
        if (target_)
            return *target_;
        const std::lock_guard lock(mutex_);
        if (made.form != form)
            made = OwnedArray::of(form);
        return made.view();
    }

    const std::optional<ArrayView>& target_;
    std::mutex mutex_;
};

/// The reach of a job whose array gives the same result in slabs.
std::optional<int> reach_for_slabs(const Job& job, const ArrayForm& form) {
    constexpr std::size_t least_bytes = 4 * mebibyte;
    constexpr int most_cores = 3;
    const ReadOptions& read = job.settings.read;
    const Sample sample = sample_for(form.number);
    if (form.bytes() < least_bytes || usable_cores() > most_cores || !is_one_page(form) ||
        scalar_for(sample) != form.number || !read.axes.empty() ||
        !job.settings.write.axes.empty() || read.nodata.source == NoData::Source::given ||
        form.shape[0] * form.shape[1] > read.limits.pixels || form.shape[0] > longest_side)
        return std::nullopt;
    Reporter silent;
    const ChainRequest chain(job.filters, job.source, silent, read.codes.are_labels);
    const int channels = form.shape.size() == 2 ? 1 : static_cast<int>(form.shape[2]);
    return reach_of(chain, job.settings.run.rules, PixelFormat{channels, sample});
}

/// False if that does not pay, or if there is anything to tell: only the whole array can.
bool run_in_slabs(Runtime& runtime, Job job, const ArrayView& input, LoneResult& result,
                  const Call& call) {
    const std::optional<int> found =
        runtime.options().only_in_workers ? std::nullopt : reach_for_slabs(job, input.form);
    const std::uint64_t reach = found.value_or(0);
    const std::uint64_t height = input.form.shape[0];
    const auto count =
        std::min<std::uint64_t>({static_cast<std::uint64_t>(job.jobs), height / (32 * (reach + 2)),
                                 input.form.bytes() / (2 * mebibyte)});
    if (!found || count < 2)
        return false;
    Entry entry = std::exchange(job.selection.given, {}).front();
    for (std::uint64_t i = 0; i < count; ++i) {
        const std::uint64_t first = height * i / count;
        const std::uint64_t end = height * (i + 1) / count;
        const Slab slab =
            result.slabs.emplace_back(Slab{first, end - first, std::min(first, reach)});
        entry.number = i;
        entry.held = std::make_shared<const HeldFile>(
            HeldFile{.array = input.slice(first - slab.above,
                                          slab.above + std::min(end + reach, height) - first)});
        job.selection.given.push_back(entry);
    }
    job.destination.arrays = Destination::Arrays::several;
    Reporter silent;
    run_job(runtime, job, {silent, call.stop}, {.batch = result, .arrays = &result});
    result.slabs.clear();
    return result.is_clean;
}

} // namespace

OwnedArray run_into_array(Runtime& runtime, Job job, const std::optional<ArrayView>& target,
                          const Call& call) {
    if (target && std::ranges::count(target->steps, 0) > 0)
        throw Error(Fault::usage, "the output has a stride of 0");
    std::shared_ptr<const HeldFile>& held = job.selection.given.at(0).held;
    OwnedArray copy;
    if (target && held && held->array && held->array->may_overlap(*target)) {
        copy = OwnedArray::copy_of(*held->array);
        held = std::make_shared<const HeldFile>(HeldFile{.array = copy.view()});
    }
    LoneResult result(target);
    if (!held || !held->array || !run_in_slabs(runtime, job, *held->array, result, call))
        run_job(runtime, job, call, {.batch = result, .arrays = &result});
    return result.made;
}

} // namespace clfilter
