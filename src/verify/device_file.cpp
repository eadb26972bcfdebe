#include "verify/device_file.hpp"

#include "codec/formats.hpp"
#include "codec/image_writer.hpp"
#include "device_codec/device_codec.hpp"
#include "engine/execution.hpp"

namespace clfilter {

bool save_by_device(Executor& executor, const RunOptions& run, const std::string& path,
                    const Image& picture, const Metadata& metadata, const WriteOptions& options) {
    Reporter silent;
    ImageWriter writer(path, output_format(path), options, silent);
    writer.begin_page(picture.extent(), metadata);
    Graph graph = executor.new_graph(run);
    const DeviceEncoder* encoder = device_encoder_for(writer.format(), options);
    if (!encoder || !encoder->add_encoder(graph, graph.add_source(picture.extent()),
                                          writer.coding(picture.extent(), metadata),
                                          std::bind_front(&ImageWriter::write_coded, &writer)))
        return false;
    MemorySource source(picture.rows());
    Execution(executor, {&source}, run).finish(graph, {});
    writer.end_page();
    writer.commit();
    return true;
}

} // namespace clfilter
