#include "trace/recorder.hpp"

#include "base/controls.hpp"
#include "base/hash.hpp"
#include "base/os/atomic_file.hpp"
#include "base/os/file_status.hpp"
#include "base/os/filesystem.hpp"
#include "source/build_log.hpp"
#include "source/sanitize.hpp"
#include "trace/suite_text.hpp"

namespace clfilter {
namespace {

/// After so many copies of a launch, its memory is no longer read to see whether it has changed.
constexpr int most_repeats = 8;

void write_whole(const fs::path& path, std::string_view bytes) {
    std::error_code reported_by_writing;
    fs::create_directories(path.parent_path(), reported_by_writing);
    AtomicFile file(path);
    file.write(bytes);
    file.commit();
}

/// The name by which a file was included, if that stays inside its folder.
std::optional<fs::path> name_within(const fs::path& file, const std::vector<std::string>& folders) {
    for (const std::string& folder : folders)
        if (fs::path name =
                file.lexically_normal().lexically_relative(fs::path(folder).lexically_normal());
            !name.empty() && *name.begin() != "..")
            return name;
    return std::nullopt;
}

std::size_t bytes_below(const fs::path& folder) {
    std::size_t bytes = 0;
    for (const auto& entry : fs::recursive_directory_iterator(folder))
        bytes += entry.is_regular_file() ? entry.file_size() : 0;
    return bytes;
}

} // namespace

Recorder::Recorder(RecordingOptions options, std::string scratch, HearNotice hear)
    : options_(std::move(options)), scratch_(std::move(scratch)), hear_(std::move(hear)) {}

Recorder::~Recorder() {
    if (std::error_code not_empty; has_made_folder_)
        fs::remove(options_.folder, not_empty);
}

void Recorder::claim_folder() {
    if (options_.folder.empty())
        return;
    const About about{printable(options_.folder)};
    std::error_code failure;
    has_made_folder_ = fs::create_directories(options_.folder, failure);
    if (failure || !may(Right::write, options_.folder))
        throw Error(Fault::file, about, "cannot hold a recording: {}",
                    failure ? failure.message() : system_cause());
    if (!fs::is_empty(options_.folder))
        throw Error(Fault::usage, about, "is not empty, and a recording replaces nothing")
            .with_hint("remove it, or name another folder");
}

void Recorder::warn(const std::string& kernel, const std::string& message) const {
    hear_({Severity::warning, "recording", message, kernel});
}

bool Recorder::wants(const layer::MayRecord& asked) {
    launched_.insert(asked.kernel);
    if ((!options_.kernels.empty() && std::ranges::count(options_.kernels, asked.kernel) == 0) ||
        counts_[{asked.program, asked.kernel}] >= options_.launches ||
        (repeats_.contains(asked.shape) && repeats_[asked.shape] >= most_repeats))
        return false;
    std::string obstacle = asked.obstacle;
    if (obstacle.empty() && bytes_ + asked.bytes > options_.size)
        obstacle =
            fmt::format("the recording would pass its limit of {:.4g} MiB; raise {}",
                        static_cast<double>(options_.size) / mebibyte, Control::recording_size);
    if (!obstacle.empty())
        warn(asked.kernel, fmt::format("a launch of kernel {} is not recorded: {}",
                                       quote(asked.kernel), obstacle));
    return obstacle.empty();
}

std::string Recorder::keep(const std::string& bytes) {
    const std::string path = fmt::format("{}/launch-{}", scratch_, ++files_);
    write_whole(path, bytes);
    return path;
}

void Recorder::add(Id id, const layer::RecordBefore& before) {
    layer::MayRecord asked = before.asked;
    const std::string bytes = to_wire(before.launch);
    if (digests_.insert(digest(before.launch.source)).second)
        asked.bytes += before.launch.source.size();
    // Another process may have taken its place meanwhile.
    if (!wants(asked))
        return;
    if (!digests_.insert(digest(bytes)).second) {
        ++repeats_[asked.shape];
        return;
    }
    kept_.push_back({id, asked, keep(bytes)});
    ++counts_[{asked.program, asked.kernel}];
    bytes_ += asked.bytes;
}

void Recorder::add(Id id, const layer::RecordAfter& after) {
    if (const auto kept = std::ranges::find(kept_, id, &Kept::id); kept != kept_.end())
        kept->after = keep(to_wire(after));
}

void Recorder::forget(Id id) {
    if (const auto kept = std::ranges::find(kept_, id, &Kept::id); kept != kept_.end()) {
        --counts_[{kept->asked.program, kept->asked.kernel}];
        bytes_ -= kept->asked.bytes;
        kept_.erase(kept);
    }
}

void Recorder::place_source(const layer::RecordedLaunch& launch, RecordedCase& recorded) {
    const fs::path folder = options_.folder;
    SourceOptions options{.include_folders = launch.include_folders, .content = launch.source};
    // No file lies beside a source that a driver is given.
    const ProgramText program = load_program_text(scratch_ + "/source", options);
    const auto includes = std::span(program.files).subspan(1);
    std::string identity = launch.source;
    for (const SourceFile& file : includes)
        identity += '\0' + file.path;
    const auto [place, is_new] = sources_.try_emplace(digest(identity), launch.kernel);
    std::string& stem = place->second;
    for (int number = 2; is_new && fs::exists(folder / (stem + ".cl")); ++number)
        stem = fmt::format("{}.{}", launch.kernel, number);
    recorded.source = stem + ".cl";
    if (is_new)
        write_whole(folder / recorded.source, launch.source);
    if (!includes.empty())
        recorded.include_folders = {stem + "-includes"};
    for (const SourceFile& file : includes) {
        const auto name = name_within(file.path, launch.include_folders);
        if (name && is_new)
            write_whole(folder / recorded.include_folders[0] / *name,
                        read_file(file.path, largest_source, Fault::file));
        if (name)
            continue;
        warn(launch.kernel,
             fmt::format(
                 "the recording needs {}, which is in none of the program's folders for includes",
                 printable(file.path)));
        recorded.include_folders = launch.include_folders;
        return;
    }
}

RecordedCase Recorder::write_case(Runtime& runtime, const Kept& kept, const std::string& name,
                                  double timeout) {
    // The program's own build has said what its compiler has to say.
    Reporter silent;
    const auto launch = read_kept<layer::RecordedLaunch>(kept.before);
    RecordedCase recorded{name, launch.device,       "", launch.kernel, launch.defines,
                          {},   launch.build_options};
    place_source(launch, recorded);
    const Supervision supervision{"the recording", timeout};
    const auto [written, picture_bytes] =
        runtime.ask(WriteCase{recorded, options_.folder, kept.before, kept.after,
                              options_.size - std::min(bytes_, options_.size)},
                    supervision, silent);
    recorded = written;
    bytes_ += picture_bytes;
    if (kept.after.empty())
        return recorded;
    try {
        recorded.launch.varying =
            runtime.ask(TryCase{recorded, options_.folder}, supervision, silent);
    } catch (const Error& error) {
        warn(launch.kernel, fmt::format("the case {} fails: {}", quote(name), error.what()));
    }
    for (const std::string& output : recorded.launch.varying)
        hear_({Severity::warning, "varies",
               fmt::format("{} of kernel {} varies between runs, or from the program's own result, "
                           "so its cases do not compare it",
                           quote(output), quote(launch.kernel)),
               launch.kernel, 0, output});
    return recorded;
}

Recording Recorder::finish(Runtime& runtime, double timeout) {
    for (const std::string& kernel : options_.kernels)
        if (!launched_.contains(kernel))
            warn(kernel, fmt::format("the program has launched no kernel {}{}", quote(kernel),
                                     suggestion(kernel, {launched_.begin(), launched_.end()})));
    Recording recording;
    std::map<std::string, int> numbers;
    for (const Kept& kept : kept_) {
        const std::string& kernel = kept.asked.kernel;
        const std::string name = fmt::format("{}-{}", kernel, ++numbers[kernel]);
        try {
            recording.cases.push_back(write_case(runtime, kept, name, timeout));
        } catch (const Error& error) {
            if (error.fault() == Fault::file)
                throw;
            warn(kernel, fmt::format("a launch of kernel {} is not recorded: {}", quote(kernel),
                                     gist_of(error.what())));
        }
    }
    if (recording.cases.empty())
        return recording;
    recording.suite = fs::path(options_.folder) / "suite.toml";
    write_whole(recording.suite, suite_text(recording.cases));
    recording.bytes = bytes_below(options_.folder);
    return recording;
}

} // namespace clfilter
