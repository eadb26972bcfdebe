#include "runtime/device_rule.hpp"

#include "base/os/machine.hpp"
#include "base/text.hpp"
#include "codec/formats.hpp"
#include "codec/image_reader.hpp"
#include "device_codec/device_codec.hpp"
#include "opencl/drivers.hpp"

#include <algorithm>

namespace clfilter {
namespace {

/// Starting and leaving NVIDIA's driver with an H100, when no other process holds it.
constexpr double gpu_start_seconds = 0.35;
/// In a process that keeps the driver: to set up the buffers for one picture, and for many threads.
constexpr double gpu_call_seconds = 0.02;
constexpr double gpu_batch_seconds = 0.05;
/// To move a byte of an array to a GPU or back.
constexpr double transfer_seconds = 0.2e-9;
/// What one core takes for a byte of a plain copy.
constexpr double copy_seconds = 0.15e-9;
/// What a file's launches take on a CPU, however many cores it has. On a GPU, files that it codes
/// share theirs.
constexpr double launch_seconds = 0.15e-3;
/// The headers that are read, however many files there are.
constexpr std::size_t most_samples = 12;
/// A pipe can be read only once, so it is taken to hold a photograph.
constexpr Extent unseen_picture{4000, 3000, {3, Sample::u8}};

double samples_of(const Extent& extent) {
    return static_cast<double>(extent.pixels()) * extent.format.channels;
}

/// About how many seconds one core of a CPU takes for the kernels of `graph`.
double core_seconds(const Graph& graph) {
    double copied = 0;
    for (const Graph::Node& node : graph.nodes()) {
        const auto* call = std::get_if<KernelCall>(&node.call);
        if (!call)
            continue;
        const auto samples = [](const Pass& pass) {
            return pass.plane() ? samples_of(*pass.plane()) : 0;
        };
        double most = samples(node);
        bool is_wide = false;
        for (const Input& input : node.inputs) {
            const Pass& source = graph.nodes()[input.node];
            most = std::max(most, samples(source));
            is_wide |= source.plane() && source.plane()->format.sample != Sample::u8;
        }
        copied += most * call->effort * (is_wide ? 2 : 1);
    }
    return copied * copy_seconds;
}

/// The seconds that a CPU would spend on the part of one file's work that a GPU could take over,
/// in a job of so many `files`.
double seconds_for(const Chain& chain, const Entry& entry, const JobSettings& settings,
                   std::size_t files) {
    const int cores = usable_cores();
    Graph graph(settings.run.rules, Shape::cpu);
    const Plan plan = plan_of(chain, [&](const Graph& so_far) {
        settings.read.limits.check_memory(entry.path, so_far.held_bytes());
    });
    try {
        if (entry.is_pipe()) {
            sketch_chain(graph, plan, graph.add_source(unseen_picture), *settings.pictures);
            return settings.only_measures() ? 0 : core_seconds(graph) / cores;
        }
        Reporter silent;
        const ImageReader reader(entry.path, aimed_at(entry, settings.read), silent);
        Plane source = graph.add_source(reader.extent());
        source.shrinking = reader.shrinking();
        source.codes = reader.metadata().codes;
        const std::vector<Plane> results = sketch_chain(graph, plan, source, *settings.pictures);
        const DeviceDecoder* decoder = device_decoder_for(reader);
        if (settings.only_measures() && !decoder)
            return 0;
        double coding = 0;
        const auto add = [&](const DeviceCoder* coder, const Extent& extent) {
            if (!coder || settings.codec == Site::host)
                return;
            const std::size_t busy =
                std::max<std::size_t>(files * reader.pages(), coder->host_cores_per_page());
            coding += static_cast<double>(extent.row_bytes()) * extent.height *
                      coder->host_seconds_per_byte() /
                      static_cast<double>(std::min<std::size_t>(busy, cores));
        };
        // To shrink saves a decoder all but the entropy decoding.
        add(decoder,
            reader.shrinking().factor > 1 ? reader.shrinking().whole.with_channels(1) : source);
        const FileFormat* main = settings.format_for(entry.output);
        for (std::size_t i = 0; i < results.size(); ++i) {
            const std::string own = i > 0 ? settings.savings.at(i - 1).format : "";
            const FileFormat* format = own.empty() ? main : writable_format(own);
            add(device_encoder_for(format ? *format : reader.format(), settings.write), results[i]);
        }
        const auto bytes = [](const Extent& extent) {
            return static_cast<double>(extent.row_bytes()) * extent.height;
        };
        const double moving =
            reader.file().array() ? (bytes(source) + bytes(results[0])) * transfer_seconds : 0;
        return (core_seconds(graph) / cores + coding + (coding > 0 ? launch_seconds : 0) - moving) *
               reader.pages();
    } catch (const Error&) {
        return 0; // It is reported when the file's turn comes.
    } catch (const std::bad_alloc&) {
        return 0;
    }
}

/// Spread evenly over the wanted entries.
std::vector<const Entry*> sample_of(const std::vector<Entry>& entries) {
    std::vector<const Entry*> files;
    for (const Entry& entry : entries)
        if (entry.is_wanted())
            files.push_back(&entry);
    std::vector<const Entry*> sample(std::min(files.size(), most_samples));
    for (std::size_t k = 0; k < sample.size(); ++k)
        sample[k] = files[(2 * k + 1) * files.size() / (2 * sample.size())];
    return sample;
}

bool is_light(const Chain& chain, const std::vector<Entry>& entries, const JobSettings& settings,
              double start_seconds, Reporter& reporter) {
    const std::size_t files = count_wanted(entries);
    const std::vector<const Entry*> sample = sample_of(entries);
    const int cores = usable_cores();
    double sum = 0;
    double seen = 0;
    for (const Entry* entry : sample) {
        sum += seconds_for(chain, *entry, settings, files) * static_cast<double>(files);
        ++seen;
        if (sum >= start_seconds * static_cast<double>(sample.size()))
            break; // The others could not change the answer.
    }
    const double seconds = sum / std::max(seen, 1.0);
    const bool light = seconds < start_seconds;
    reporter.detail(fmt::format(
        "the work that a GPU could do should take about {:.2f} s for {} on {}, and starting "
        "a GPU {:.2f} s, so {}",
        seconds, counted(files, "file"), counted(cores, "core"), start_seconds,
        !light                     ? "a GPU comes first"
        : settings.only_measures() ? "no driver is started"
                                   : "only the CPU's driver is started"));
    return light;
}

} // namespace

bool are_small_and_decoded_on_device(const std::vector<Entry>& entries, const ReadOptions& read) {
    constexpr std::size_t most_pixels = 1'000'000;
    std::size_t exceptions = 0;
    const std::vector<const Entry*> sample = sample_of(entries);
    for (const Entry* entry : sample) {
        try {
            Reporter silent;
            if (entry->is_pipe())
                return false;
            const ImageReader reader(entry->path, aimed_at(*entry, read), silent);
            exceptions +=
                reader.shrinking().whole.pixels() <= most_pixels && device_decoder_for(reader) ? 0
                                                                                               : 1;
        } catch (const std::exception&) {
            ++exceptions; // It is reported when the file's turn comes.
        }
        if (exceptions > sample.size() / 4)
            return false;
    }
    return true;
}

DriverChoice choose_drivers(Runtime& runtime, const ChainRequest& request,
                            const std::vector<Entry>& entries, const JobSettings& settings,
                            Reporter& reporter) {
    using Device = DriverChoice::Device;
    const std::string& wish = runtime.options().engine.device;
    const double start_seconds = !runtime.options().is_lasting ? gpu_start_seconds
                                 : count_wanted(entries) > 1   ? gpu_batch_seconds
                                                               : gpu_call_seconds;
    const std::string wanted = wish.empty() ? "auto" : lower_case(wish);
    const InstalledDrivers& drivers = runtime.drivers();
    const std::optional<Chain> chain = request.builtin_chain();
    const bool has_choice = chain && !drivers.for_cpus.empty() && !drivers.others.empty();
    const bool needs_device = !settings.only_measures() || settings.codec == Site::device;
    if (!needs_device && chain &&
        (settings.codec == Site::host || wanted == "cpu" || drivers.others.empty() ||
         (wanted == "auto" && is_light(*chain, entries, settings, start_seconds, reporter))))
        return {Device::none};
    if (wanted == "cpu") // Among several, the loader's order decides which is "the" CPU.
        return {Device::cpu, has_choice && drivers.for_cpus.size() == 1 ? drivers.for_cpus[0] : ""};
    if (drivers.others.empty() && !drivers.for_cpus.empty())
        return {Device::cpu};
    if (!has_choice || (wanted != "auto" && wanted != "gpu"))
        return {};
    if (wanted == "auto" && needs_device &&
        is_light(*chain, entries, settings, start_seconds, reporter))
        return {Device::cpu, drivers.for_cpus[0]};
    if (std::ranges::all_of(drivers.others, is_nvidia_driver))
        return {Device::gpu, drivers.others[0]};
    return {};
}

} // namespace clfilter
