#include "base/os/limits.hpp"
#include "base/os/machine.hpp"
#include "base/os/standard_streams.hpp"
#include "base/os/subprocess.hpp"
#include "base/text.hpp"
#include "batch/output_conflicts.hpp"
#include "cli/batch_report.hpp"
#include "cli/chain_options.hpp"
#include "cli/command.hpp"
#include "cli/file_options.hpp"
#include "cli/json.hpp"
#include "cli/own_process.hpp"
#include "cli/shared_options.hpp"
#include "cli/stray_words.hpp"
#include "cli/watch.hpp"
#include "codec/formats.hpp"
#include "runtime/job.hpp"

namespace clfilter {
namespace {

class Apply : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"apply",
                "INPUT... [-f FILTER]... -o OUTPUT",
                "Run a chain of filters over files or folders",
                {"apply photo.jpg -f laplacian -o edges.png", "apply photo.heic -o photo.jpg",
                 ("apply scans/ -f gray -f trim:frame -f deskew:edges -f trim:frame -f "
                  "binarize:double-below=1800 "
                  "-f despeckle:32:apart=50 --depth 1 --join -o clean.tif"),
                 "apply photos/ -f thumbnail:1600x1600 -f srgb -o web/ --format webp --strip",
                 "apply stack.tif -f depth:float:raw=yes -f tophat:15 -o flat.npy",
                 "apply photo.png -f my.cl:gain=2 -o out.png --watch"}};
    }

    Options options() override {
        return chain_.options() + destination_options() + write_options() +
               selection_options(job_.selection) +
               Options{jobs_option(jobs_),
                       codec_option(job_.settings.codec),
                       flag_option("--dry-run", "Print what would be written, and touch nothing",
                                   job_.dry_run),
                       flag_option("--watch",
                                   "Run again whenever a kernel, a recipe or an input changes",
                                   watch_),
                       timeout_option(job_.timeout),
                       json_option(json_)} +
               read_options(job_.settings.read) + meaning_options(job_.settings.read) +
               run_options(job_.settings.run) + source_options(job_.source) +
               engine_options(engine_);
    }

    bool run(const Operands& operands, Console& console) override {
        select_paths(job_.selection, operands);
        job_.filters = filters({});
        job_.settings.is_unfiltered = chain_.arguments().empty();
        refuse_parts_of_a_chain(operands, console.quiet);
        check_destination();
        job_.jobs = jobs_ > 0 ? jobs_ : default_jobs();
        job_.most_device_jobs = jobs_ > 0 ? jobs_ : std::min(4 * usable_cores(), 64);
        engine_.compile_helper = own_program();
        if (json_ || is_standard_output(job_.destination.path))
            console.drops_kernel_printf = true;
        if (job_.destination.in_place) // Each of thousands of folders may have a journal open.
            allow_most_open_files();
        if (watch_)
            watch_inputs(console);
        return run_once(console);
    }

private:
    /// With none, the files are only converted.
    [[nodiscard]] std::vector<FilterText> filters(const PathNotice& notice) const {
        const WriteOptions& write = job_.settings.write;
        const bool changes_nothing = job_.destination.in_place && !write.sets_coding() &&
                                     !write.strip && !write.strips_location && write.axes.empty();
        return chain_.arguments().empty() && !changes_nothing ? std::vector<FilterText>{{"copy"}}
                                                              : chain_.filters(notice);
    }

    [[noreturn]] void watch_inputs(Console& console) {
        if (job_.destination.in_place || job_.destination.skip_existing ||
            job_.destination.path == standard_stream || job_.selection.list == standard_stream ||
            std::ranges::count(job_.selection.paths, standard_stream) > 0)
            throw Error(Fault::usage, "--watch writes the same files again and again, so it cannot "
                                      "have -, --in-place or --skip-existing");
        const auto inputs = [&] {
            std::vector<std::string> paths;
            for (const Entry& entry : plan_outputs(job_.selection, job_.destination))
                if (entry.is_wanted())
                    paths.push_back(entry.path);
            return paths;
        };
        watch(console, inputs, [&](const PathNotice& notice) {
            job_.source.on_path = notice;
            job_.filters = filters(notice);
            return run_once(console);
        });
    }

    bool run_once(Console& console) const {
        const auto print_result = [&](const Entry& entry, const FileOutcome& outcome) {
            print(entry, outcome, console);
        };
        BatchReport report(console,
                           job_.dry_run              ? "to write"
                           : job_.destination.joins  ? "joined"
                           : job_.destination.splits ? "split"
                                                     : "written",
                           job_.selection.is_one_file(), print_result);
        const auto only_file = [&](const Entry& entry, const FileOutcome& outcome) {
            if (outcome.skip == Skip::replaced)
                console.note(printable(entry.path) +
                             ": skipped, as another run of this chain has replaced it");
            print_result(entry, outcome);
        };
        const auto interrupted = [&](std::size_t done, std::size_t files) {
            console.last_words(
                fmt::format("interrupted with {} of {} done{}", done, counted(files, "file"),
                            files < 2 || job_.destination.joins ? ""
                            : job_.destination.in_place         ? "; the same command does the rest"
                                                        : "; --skip-existing does the rest"));
        };
        const auto left_unfinished = [&](const std::string& journals) {
            console.note(fmt::format("the same command tries only the files that are left, for as "
                                     "long as {} is kept",
                                     journals));
        };
        try {
            Runtime runtime = make_runtime(engine_, job_.settings.read.limits.memory);
            return run_job(runtime, job_, console,
                           {report, only_file, interrupted, left_unfinished});
        } catch (const Error&) {
            console.status("");
            throw;
        }
    }

    Options destination_options() {
        return {
            text_option("-o,--output", "OUTPUT",
                        "A file, whose extension sets the format; a folder/; or - for stdout",
                        job_.destination.path),
            {"--format", "NAME", "Write " + one_of(writable_extensions()),
             [this](const std::string& text) {
                 job_.destination.extension =
                     lower_case(text.substr(text.starts_with('.') ? 1 : 0));
                 job_.settings.format = writable_format(job_.destination.extension);
                 if (!job_.settings.format)
                     throw Error(Fault::usage, "{}", format_refusal(job_.destination.extension));
             },
             false, writable_extensions()},
            text_option("--suffix", "TEXT", "Add this to each name in an output folder",
                        job_.destination.suffix),
            text_option("--base", "DIR", "Mirror the inputs by their paths below this folder",
                        job_.selection.base),
            flag_option("--join", "Write all results as the pages of one TIFF or .npy",
                        job_.destination.joins),
            flag_option("--split", "Write a file for each page or frame, as NAME-0001.EXT",
                        job_.destination.splits),
            flag_option("--in-place", "Replace each input", job_.destination.in_place),
            flag_option("--allow-loss", "Let --in-place replace a file that would lose a part",
                        job_.settings.allow_loss),
            flag_option("--skip-existing", "Leave out files whose output exists and is not empty",
                        job_.destination.skip_existing)};
    }

    Options write_options() {
        static constexpr std::array depths{"1", "8", "16", "float"};
        static constexpr std::array samplings{"420", "422", "444"};
        WriteOptions& write = job_.settings.write;
        return {
            integer_option("--quality", "JPEG, WebP and AVIF quality, from 1 to 100 (default 90)",
                           1, 100, write.quality),
            integer_option("--compression",
                           "Effort for PNG, TIFF, AVIF and lossless WebP, from 0 to 9 (default 2)",
                           0, 9, write.compression),
            {"--subsampling", choice_list(samplings),
             "JPEG and AVIF chroma (default: the source's; else 420, or 444 above quality 90)",
             [&write](const std::string& text) {
                 static constexpr std::array<ChromaSize, 3> sizes{{{2, 2}, {2, 1}, {1, 1}}};
                 write.subsampling = sizes.at(choice_value(text, samplings));
             }},
            {"--depth", choice_list(depths),
             "Bits a sample (default: the image's own, if the format has it)",
             [&write](const std::string& text) {
                 write.depth = std::array{1, 8, 16, 32}[choice_value(text, depths)];
             }},
            {"--out-axes", "ORDER",
             "The order of an .npy's axes, as in cyx or ncyx (default: the input's)",
             [&write](const std::string& text) { write.axes = axes_value(text); }},
            flag_option("--strip", "Keep only the metadata that affects appearance", write.strip),
            flag_option("--strip-location", "Keep only the metadata that is known to hold no place",
                        write.strips_location),
            flag_option("--progressive",
                        "Write JPEGs that show coarsely first, with optimized tables",
                        write.progressive),
            flag_option("--optimize",
                        "Give each JPEG Huffman tables of its own, for a smaller file",
                        write.fits_tables)};
    }

    void check_destination() {
        job_.settings.make_folders = job_.destination.is_folder(job_.selection);
        job_.settings.write.in_place = job_.destination.in_place;
        job_.destination.first_page = std::max(job_.settings.read.page, 1);
        const ReadOptions& read = job_.settings.read;
        check_read_options(read);
        if (job_.destination.in_place && (read.page > 0 || !read.choices.empty()))
            throw Error(Fault::usage, "--in-place with {} would lose the other pages",
                        read.page > 0 ? "--page" : "--select")
                .with_hint("use -o");
        if (job_.destination.suffix.find('/') != std::string::npos)
            throw Error(Fault::usage,
                        "--suffix is part of a file's name, so it cannot have a slash");
        // Like -, a descriptor's name tells no format, so the input's is kept.
        const bool keeps_format = AtomicFile::names_descriptor(job_.destination.path) &&
                                  extension_of(job_.destination.path).empty();
        if (job_.destination.path == standard_stream) {
            if (json_)
                throw Error(Fault::usage, "--json and -o - cannot share standard output");
            if (!job_.dry_run && is_terminal(standard_output))
                throw Error(Fault::usage, "-o - would print an image to the terminal")
                    .with_hint("redirect it");
        } else if (!job_.settings.format && !job_.settings.make_folders &&
                   !job_.destination.in_place && !keeps_format) {
            job_.settings.format = &output_format(job_.destination.path);
        }
        if (job_.destination.joins && !(job_.settings.format && job_.settings.format->holds_pages))
            throw Error(Fault::usage, "--join writes a TIFF or an .npy")
                .with_hint("end the name in .tif or .npy, or use --format");
    }

    void print(const Entry& entry, const FileOutcome& outcome, Console& console) const {
        const bool failed = !outcome.error.empty();
        const bool wanted = entry.is_wanted() && outcome.skip == Skip::no;
        const auto site = [&](Site coder) {
            return text_or_null(outcome.device.empty() ? ""
                                                       : site_names.at(static_cast<int>(coder)));
        };
        if (json_ && (failed || !entry.is_folder))
            console.result(json_line({{"input", entry.path},
                                      {"output", text_or_null(entry.output)},
                                      {"status", failed                    ? "failed"
                                                 : wanted && !job_.dry_run ? "ok"
                                                                           : "skipped"},
                                      {"error", text_or_null(outcome.error)},
                                      {"warnings", outcome.warnings},
                                      {"device", text_or_null(outcome.device)},
                                      {"decoder", site(outcome.coders.decoder)},
                                      {"encoder", site(outcome.coders.encoder)},
                                      {"saved", outcome.saved},
                                      {"ms", outcome.ms}}));
        else if (job_.dry_run && wanted && !failed)
            for (std::size_t i = 0; i <= outcome.saved.size(); ++i)
                console.result(
                    fmt::format("{} -> {}\n", printable(entry.path),
                                printable(i == 0 ? entry.output : outcome.saved[i - 1])));
    }

    ChainOptions chain_;
    EngineOptions engine_ = default_engine_options();
    Job job_{.timeout = default_timeout};
    int jobs_ = 0; ///< Unless the user gives it.
    bool watch_ = false;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> apply_command() {
    return std::make_unique<Apply>();
}

} // namespace clfilter
