#pragma once

#include "runtime/chain_request.hpp"
#include "support/check.hpp"
#include "support/device.hpp"
#include "support/files.hpp"
#include "verify/test_image.hpp"

namespace clfilter::test {

/// Binds and runs users' kernels in the test's own process.
struct KernelBench {
    Device device;
    TempFolder folder;
    SourceOptions options;

    /// `words` follow the file's name.
    Chain bind(const std::string& source, const std::string& words = "") {
        return ChainRequest({{folder.write("my kernels/k.cl", source) + words}}, options,
                            device.reporter)
            .bind(device.executor);
    }
    Image apply(const std::string& source, const std::string& words, const Image& image,
                RunOptions run = {.strip_rows = 3}) {
        run.guard_seed = 1;
        return device.executor.run(plan_of(bind(source, words)), image, run);
    }
    std::string refusal(const std::string& source, const std::string& words = "",
                        Fault fault = Fault::kernel) {
        return error_from(fault, [&] { bind(source, words); });
    }
};

inline Image noise_image(PixelFormat format, int width = 37, int height = 22) {
    return make_test_image({width, height, format}, Content::noise, 7);
}

} // namespace clfilter::test
