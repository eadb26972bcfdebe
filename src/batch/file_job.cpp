#include "batch/file_job.hpp"

#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "batch/overlap.hpp"
#include "codec/formats.hpp"

namespace clfilter {

void run_file_job(const FileJob& job, const std::shared_future<Workshop>& workshop,
                  Reporter& reporter) {
    const Stopwatch watch;
    InputFile input(job.input);
    const auto reader = open_reader(input);
    ReadAhead decoder(*reader, reader->extent());
    AtomicFile output(job.output);

    Executor executor(*workshop.get().engine);
    const double waited_ms = watch.ms();
    const Graph graph = executor.plan(workshop.get().chain, reader->extent(), job.run);
    const Extent result = graph.extent(graph.last());
    const auto writer = open_writer(output, *job.format, result, job.write, reporter);
    WriteBehind encoder(*writer, result);
    executor.run(graph, decoder, encoder, job.run);
    encoder.finish();
    writer->finish();
    output.commit();
    reporter.detail(fmt::format("{}: {} to {} in {:.0f} ms; side by side: start-up {:.0f} ms, "
                                "decoding {:.0f} ms, encoding {:.0f} ms",
                                printable(job.input), reader->extent().name(), result.name(),
                                watch.ms(), waited_ms, decoder.busy_ms(), encoder.busy_ms()));
}

} // namespace clfilter
