// The Laplacian of colour JPEGs with NVIDIA's nvJPEG and NPP, from file to file.
//
// Usage: nvjpeg_peer BACKEND THREADS BATCH FOLDER FILE...
// BACKEND is an nvjpegBackend_t. A batch of more than 1 is for the hardware decoder.

#include <npp.h>
#include <nvjpeg.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <thread>
#include <vector>

namespace {

namespace fs = std::filesystem;
using Bytes = std::vector<unsigned char>;

void check(int status, const char* step) {
    if (status == 0)
        return;
    std::fprintf(stderr, "nvjpeg_peer: %s gave %d\n", step, status);
    std::_Exit(1);
}

/// What all threads share.
struct Library {
    nvjpegBackend_t backend;
    nvjpegHandle_t handle = nullptr;
    cudaDeviceProp device{};
    int* mask = nullptr;

    explicit Library(nvjpegBackend_t wanted) : backend(wanted) {
        const std::array weights{-1, -1, -1, -1, 8, -1, -1, -1, -1};
        check(cudaGetDeviceProperties(&device, 0), "finding the GPU");
        check(cudaMalloc(&mask, sizeof weights), "allocating");
        check(cudaMemcpy(mask, weights.data(), sizeof weights, cudaMemcpyDefault), "uploading");
        check(nvjpegCreateEx(backend, nullptr, nullptr, 0, &handle), "starting nvJPEG");
    }
};

/// RGB pixels on the GPU, in memory that only grows.
struct Picture {
    nvjpegImage_t image{};
    NppiSize size{};
    std::size_t room = 0;

    void resize(NppiSize wanted) {
        size = wanted;
        image.pitch[0] = 3 * static_cast<std::size_t>(size.width);
        if (const std::size_t bytes = image.pitch[0] * size.height; bytes > room) {
            check(cudaFree(image.channel[0]), "freeing");
            check(cudaMalloc(&image.channel[0], room = bytes), "allocating");
        }
    }
};

/// One thread's stream and coders. Nothing is released, as the process ends with the work.
class Worker {
public:
    Worker(const Library& library, std::size_t batch)
        : library_(library), handle_(library.handle), files_(batch), decoded_(batch) {
        check(cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking), "making a stream");
        check(nvjpegEncoderStateCreate(handle_, &encoder_, stream_), "making an encoder");
        check(nvjpegEncoderParamsCreate(handle_, &settings_, stream_), "making its settings");
        check(nvjpegEncoderParamsSetQuality(settings_, 90, stream_), "setting the quality");
        check(nvjpegEncoderParamsSetSamplingFactors(settings_, NVJPEG_CSS_420, stream_),
              "setting the sampling");
        if (batch > 1) {
            check(nvjpegJpegStateCreate(handle_, &state_), "making a decoder");
            return;
        }
        nvjpegBufferPinned_t pinned = nullptr;
        nvjpegBufferDevice_t scratch = nullptr;
        check(nvjpegDecoderCreate(handle_, library.backend, &decoder_), "making a decoder");
        check(nvjpegDecoderStateCreate(handle_, decoder_, &state_), "making its state");
        check(nvjpegBufferPinnedCreate(handle_, nullptr, &pinned), "pinning");
        check(nvjpegBufferDeviceCreate(handle_, nullptr, &scratch), "allocating");
        check(nvjpegStateAttachPinnedBuffer(state_, pinned), "attaching");
        check(nvjpegStateAttachDeviceBuffer(state_, scratch), "attaching");
        check(nvjpegJpegStreamCreate(handle_, &parsed_), "making a parser");
        check(nvjpegDecodeParamsCreate(handle_, &wish_), "making the decoder's settings");
        check(nvjpegDecodeParamsSetOutputFormat(wish_, NVJPEG_OUTPUT_RGBI), "asking for RGB");
    }

    void run(char** paths, int count, const fs::path& folder) {
        for (int k = 0; k < count; ++k)
            read(paths[k], files_[k], decoded_[k]);
        if (decoder_)
            decode_one();
        else
            decode_batch(count);
        for (int k = 0; k < count; ++k) {
            filter(decoded_[k]);
            write(folder / fs::path(paths[k]).filename());
        }
    }

private:
    void read(const fs::path& path, Bytes& bytes, Picture& picture) {
        bytes.resize(fs::file_size(path));
        std::ifstream(path, std::ios::binary)
            .read(reinterpret_cast<char*>(bytes.data()),
                  static_cast<std::streamsize>(bytes.size()));
        int channels = 0;
        nvjpegChromaSubsampling_t sampling{};
        std::array<int, NVJPEG_MAX_COMPONENT> widths{};
        std::array<int, NVJPEG_MAX_COMPONENT> heights{};
        check(nvjpegGetImageInfo(handle_, bytes.data(), bytes.size(), &channels, &sampling,
                                 widths.data(), heights.data()),
              "reading a header");
        picture.resize({widths[0], heights[0]});
    }

    void decode_one() {
        check(nvjpegJpegStreamParse(handle_, files_[0].data(), files_[0].size(), 0, 0, parsed_),
              "parsing");
        check(nvjpegDecodeJpegHost(handle_, decoder_, state_, wish_, parsed_), "decoding");
        check(nvjpegDecodeJpegTransferToDevice(handle_, decoder_, state_, parsed_, stream_),
              "uploading");
        check(nvjpegDecodeJpegDevice(handle_, decoder_, state_, &decoded_[0].image, stream_),
              "decoding on the GPU");
    }

    void decode_batch(int count) {
        std::vector<const unsigned char*> data;
        std::vector<std::size_t> sizes;
        std::vector<nvjpegImage_t> images;
        for (int k = 0; k < count; ++k) {
            data.push_back(files_[k].data());
            sizes.push_back(files_[k].size());
            images.push_back(decoded_[k].image);
        }
        if (prepared_ != count)
            check(nvjpegDecodeBatchedInitialize(handle_, state_, prepared_ = count, 1,
                                                NVJPEG_OUTPUT_RGBI),
                  "preparing a batch");
        check(
            nvjpegDecodeBatched(handle_, state_, data.data(), sizes.data(), images.data(), stream_),
            "decoding a batch");
    }

    void filter(const Picture& source) {
        const cudaDeviceProp& device = library_.device;
        const NppStreamContext context{stream_,
                                       0,
                                       device.multiProcessorCount,
                                       device.maxThreadsPerMultiProcessor,
                                       device.maxThreadsPerBlock,
                                       device.sharedMemPerBlock,
                                       device.major,
                                       device.minor,
                                       cudaStreamNonBlocking};
        const int step = 3 * source.size.width;
        result_.resize(source.size);
        check(nppiFilterBorder_8u_C3R_Ctx(source.image.channel[0], step, source.size, {0, 0},
                                          result_.image.channel[0], step, source.size,
                                          library_.mask, {3, 3}, {1, 1}, 1, NPP_BORDER_REPLICATE,
                                          context),
              "filtering");
    }

    void write(const fs::path& path) {
        check(nvjpegEncodeImage(handle_, encoder_, settings_, &result_.image, NVJPEG_INPUT_RGBI,
                                result_.size.width, result_.size.height, stream_),
              "encoding");
        std::size_t length = 0;
        const auto retrieve = [&](unsigned char* to) {
            check(nvjpegEncodeRetrieveBitstream(handle_, encoder_, to, &length, stream_),
                  "downloading");
            check(cudaStreamSynchronize(stream_), "waiting");
        };
        retrieve(nullptr);
        coded_.resize(length);
        retrieve(coded_.data());
        std::ofstream file(path, std::ios::binary);
        file.write(reinterpret_cast<const char*>(coded_.data()),
                   static_cast<std::streamsize>(length));
        check(file.flush() ? 0 : 1, "writing");
    }

    const Library& library_;
    nvjpegHandle_t handle_;
    cudaStream_t stream_ = nullptr;
    nvjpegJpegState_t state_ = nullptr;
    nvjpegJpegDecoder_t decoder_ = nullptr; ///< Null if files are decoded in batches.
    nvjpegJpegStream_t parsed_ = nullptr;
    nvjpegDecodeParams_t wish_ = nullptr;
    nvjpegEncoderState_t encoder_ = nullptr;
    nvjpegEncoderParams_t settings_ = nullptr;
    int prepared_ = 0;
    std::vector<Bytes> files_;
    std::vector<Picture> decoded_;
    Picture result_;
    Bytes coded_;
};

} // namespace

int main(int argc, char** argv) {
    constexpr int first_file = 5;
    check(argc > first_file ? 0 : 2, "reading the arguments");
    const Library library(static_cast<nvjpegBackend_t>(std::stoi(argv[1])));
    const int batch = std::stoi(argv[3]);
    const auto started = std::chrono::steady_clock::now();
    std::atomic<int> next = first_file;
    std::vector<std::thread> threads(std::min(std::stoi(argv[2]), argc - first_file));
    for (std::thread& thread : threads) {
        thread = std::thread([&] {
            Worker worker(library, batch);
            for (int first = 0; (first = next.fetch_add(batch)) < argc;)
                worker.run(argv + first, std::min(batch, argc - first), argv[4]);
        });
    }
    for (std::thread& thread : threads)
        thread.join();
    const std::chrono::duration<double, std::milli> taken =
        std::chrono::steady_clock::now() - started;
    std::printf("%.1f\n", taken.count());
    std::fflush(stdout);
    std::_Exit(0); // Sooner than an orderly end.
}
