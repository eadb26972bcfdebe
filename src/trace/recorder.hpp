#pragma once

#include "trace/recorded_case.hpp"

#include <set>

namespace clfilter {

struct RecordingOptions {
    std::string folder;               ///< Empty if nothing is to be recorded.
    std::vector<std::string> kernels; ///< Empty for all.
    std::size_t launches = 3;         ///< Of each kernel.
    std::size_t size = 256 * mebibyte;
};

struct Recording {
    std::string suite; ///< Empty if it has no case.
    std::vector<RecordedCase> cases;
    std::size_t bytes = 0;
};

using HearNotice = std::function<void(const layer::Notice&)>;

/// Chooses the launches that are recorded, keeps them in a scratch folder while the program runs,
/// and then makes a suite of them.
class Recorder {
public:
    using Id = std::pair<std::uint64_t, std::uint64_t>; ///< Of a process, and of its launch.

    Recorder(RecordingOptions options, std::string scratch, HearNotice hear);
    Recorder(const Recorder&) = delete;
    Recorder& operator=(const Recorder&) = delete;
    /// It removes a folder that it has made, if that is still empty.
    ~Recorder();

    /// An Error unless the folder is new or empty.
    void claim_folder();

    bool wants(const layer::MayRecord& asked);
    void add(Id id, const layer::RecordBefore& before);
    void add(Id id, const layer::RecordAfter& after);
    /// For a launch that never ran.
    void forget(Id id);

    /// Workers write each case, and replay it to see which of its outputs vary.
    Recording finish(Runtime& runtime, double timeout);

private:
    using KernelId = std::pair<std::uint64_t, std::string>; ///< With its program.

    struct Kept {
        Id id;
        layer::MayRecord asked;
        std::string before; ///< The paths of its messages.
        std::string after;
    };

    std::string keep(const std::string& bytes);
    void warn(const std::string& kernel, const std::string& message) const;
    /// Writes the source and its includes, unless an earlier case has.
    void place_source(const layer::RecordedLaunch& launch, RecordedCase& recorded);
    RecordedCase write_case(Runtime& runtime, const Kept& kept, const std::string& name,
                            double timeout);

    RecordingOptions options_;
    std::string scratch_;
    HearNotice hear_;
    bool has_made_folder_ = false;
    std::vector<Kept> kept_;
    std::size_t files_ = 0;
    std::size_t bytes_ = 0;
    std::set<std::string> launched_;
    std::map<KernelId, std::size_t> counts_;
    std::set<std::string> digests_;
    std::map<std::uint64_t, int> repeats_; ///< By shape, the launches that brought nothing new.
    std::map<std::string, std::string> sources_; ///< The stem of each file, by its digest.
};

} // namespace clfilter
