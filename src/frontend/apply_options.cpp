#include "frontend/apply_options.hpp"

#include "base/numbers.hpp"
#include "base/os/machine.hpp"
#include "base/os/paths.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "frontend/file_options.hpp"
#include "runtime/sheet.hpp"

namespace clfilter {

Options ApplyOptions::for_files() {
    return headed("Which files", selection_options(job.selection)) +
           headed("Where the results go", destination_options());
}

Options ApplyOptions::for_pictures() {
    const Options seed_option{integer_option<std::int64_t>(
        "--seed", "Choose other draws for the random filters (default 0)", 0, INT64_MAX, seed)};
    const Options turn_option{flag_option(
        "--turn", "Apply EXIF's orientation even with like=torchvision", job.always_turns)};
    return headed("How they are written", write_options()) +
           headed("How inputs are read", read_options(job.settings.read) +
                                             meaning_options(job.settings.read) + turn_option) +
           headed("How filters run", seed_option + run_options(job.settings.run)) +
           headed("Your own kernels",
                  source_options(job.source) + Options{timeout_option(job.timeout)}) +
           headed("The device and the run",
                  engine_options(engine) +
                      Options{jobs_option(jobs_), codec_option(job.settings.codec)});
}

void ApplyOptions::settle_chain(const PathNotice& notice) {
    const WriteOptions& write = job.settings.write;
    const bool changes_nothing = job.destination.in_place && !write.sets_coding() && !write.strip &&
                                 !write.strips_location && write.axes.empty();
    // With no filter, the files are only converted.
    const bool is_unfiltered = chain.arguments().empty();
    job.filters = is_unfiltered && !changes_nothing ? std::vector<FilterText>{{"copy"}}
                                                    : chain.filters(notice);
    job.source.on_path = notice;
    job.settings.is_unfiltered = is_unfiltered && !job.destination.has_arrays();
    job.settings.run.rules.draw = seed.value_or(0);
    job.jobs = jobs_ > 0 ? jobs_ : default_jobs();
    job.most_device_jobs = jobs_ > 0 ? jobs_ : std::min(4 * usable_cores(), 64);
    check_read_options(job.settings.read);
    if (job.always_turns && job.settings.read.keeps_orientation)
        throw Error(Fault::usage, "choose either --turn or --no-turn");
}

Option ApplyOptions::format_option() {
    return {"--format",
            "NAME",
            "Write " + one_of(writable_extensions()),
            [this](const std::string& text) {
                job.destination.extension = lower_case(text.substr(text.starts_with('.') ? 1 : 0));
                job.settings.format = writable_format(job.destination.extension);
                if (!job.settings.format)
                    throw Error(Fault::usage, "{}", format_refusal(job.destination.extension));
            },
            false,
            writable_extensions()};
}

Option ApplyOptions::base_option() {
    return text_option("--base", "DIR", "Mirror the inputs by their paths below this folder",
                       job.selection.base);
}

Options ApplyOptions::destination_options() {
    return {
        text_option("-o,--output", "OUTPUT",
                    "A file, whose extension sets the format; a folder/; or - for stdout",
                    job.destination.path),
        format_option(),
        text_option("--suffix", "TEXT", "Add this to each name in an output folder",
                    job.destination.suffix),
        base_option(),
        flag_option("--join", "Write all results as the pages of one TIFF, PDF or .npy",
                    job.destination.joins),
        {.names = "--sheet",
         .help = "Put all results, those of save too, on one labelled contact sheet",
         .take =
             [this](const std::string& text) {
                 // That is what a flag without a value is given.
                 job.destination.sheet_columns =
                     text.empty() || text == "true"
                         ? 0
                         : static_cast<int>(integer_value(text, 1, most_sheet_columns));
             },
         .optional_value = "COLUMNS"},
        flag_option("--split", "Write a file for each page or frame, as NAME-0001.EXT",
                    job.destination.splits),
        flag_option("--in-place", "Replace each input", job.destination.in_place),
        flag_option("--allow-loss", "Let --in-place replace a file that would lose a part",
                    job.settings.allow_loss),
        flag_option("--skip-existing", "Leave out files whose output exists and is not empty",
                    job.destination.skip_existing),
        flag_option(
            "--update",
            "Redo only the outputs whose input, chain, options or further files have changed",
            job.destination.updates),
        flag_option("--dry-run", "Print what would be written, and touch nothing", job.dry_run)};
}

Options ApplyOptions::write_options() {
    static constexpr std::array depths{"1", "8", "16", "float"};
    static constexpr std::array samplings{"420", "422", "444"};
    WriteOptions& write = job.settings.write;
    return {
        integer_option("--quality", "JPEG, WebP, AVIF and PDF quality, from 1 to 100 (default 90)",
                       1, 100, write.quality),
        integer_option("--compression",
                       "Effort for PNG, TIFF, AVIF and lossless WebP, from 0 to 9 (default 2)", 0,
                       9, write.compression),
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
        {"--palette",
         "N",
         "At most N colours in a PNG or a GIF; keep gives a palette to a PNG whose source had one",
         [&write](const std::string& text) {
             const auto colours = parse_integer(text);
             expect_value(text == "keep" ||
                              (colours >= 2 && colours <= WriteOptions::largest_palette),
                          "keep or a whole number from 2 to 256", text);
             write.palette = static_cast<int>(colours.value_or(WriteOptions::kept_palette));
         },
         false,
         {"keep"}},
        {"--out-axes", "ORDER",
         "The order of an .npy's axes, as in cyx or ncyx (default: the input's)",
         [&write](const std::string& text) { write.axes = axes_value(text); }},
        flag_option("--strip", "Keep only the metadata that affects appearance", write.strip),
        flag_option("--strip-location", "Keep only the metadata that is known to hold no place",
                    write.strips_location),
        flag_option("--progressive", "Write JPEGs that show coarsely first, with optimized tables",
                    write.progressive),
        flag_option("--optimize", "Give each JPEG Huffman tables of its own, for a smaller file",
                    write.fits_tables)};
}

void ApplyOptions::check_destination() {
    Destination& to = job.destination;
    if (to.sheet_columns && std::exchange(to.joins, true))
        throw Error(Fault::usage, "choose either --sheet or --join");
    to.gathers = !job.selection.is_one_file() && !to.joins && !to.in_place && to.suffix.empty() &&
                 !to.path.empty() && AtomicFile::names_stream(to.path);
    job.settings.make_folders = job.destination.is_folder(job.selection);
    job.settings.write.in_place = job.destination.in_place;
    to.takes_one_page = job.settings.read.page > 0;
    job.destination.first_page = std::max(job.settings.read.page, 1);
    const ReadOptions& read = job.settings.read;
    if (job.destination.in_place && (read.page > 0 || !read.choices.empty()))
        throw Error(Fault::usage, "--in-place with {} would lose the other pages",
                    read.page > 0 ? "--page" : "--select")
            .with_hint("use -o");
    if (name_start(job.destination.suffix) > 0)
        throw Error(Fault::usage, "--suffix is part of a file's name, so it cannot have a slash");
    // Like -, a descriptor's name tells no format, so the input's is kept.
    const bool keeps_format = AtomicFile::names_descriptor(job.destination.path) &&
                              extension_of(job.destination.path).empty();
    if (job.destination.path != standard_stream && !job.settings.format &&
        !job.settings.make_folders && !job.destination.in_place && !keeps_format) {
        job.settings.format = &output_format(job.destination.path);
    }
    const bool holds_pages = job.settings.format && job.settings.format->holds_pages;
    if (to.joins && !to.sheet_columns && !holds_pages)
        throw Error(Fault::usage, "--join writes a TIFF, a PDF or an .npy")
            .with_hint("end the name in .tif, .pdf or .npy, or use --format");
    if (to.gathers && holds_pages)
        throw Error(Fault::usage, "{} files cannot follow one another in a stream",
                    job.settings.format->name)
            .with_hint("add --join, or choose another --format");
}

} // namespace clfilter
