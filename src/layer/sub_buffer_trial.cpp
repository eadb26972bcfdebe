#include "layer/sub_buffer_trial.hpp"

#include "layer/surround.hpp"

#include <array>

namespace clfilter::layer {
namespace {

constexpr std::size_t trial_side = 16;
constexpr std::size_t trial_row = 4 * trial_side;
constexpr std::size_t trial_bytes = trial_side * trial_row;

using Corner = std::array<std::size_t, 3>;
using Owned = std::unique_ptr<_cl_mem, decltype(next.clReleaseMemObject)>;

Owned owned(cl_mem memory) {
    return {memory, next.clReleaseMemObject};
}

Owned plain_buffer(cl_context context, std::size_t size) {
    return owned(next.clCreateBuffer(context, CL_MEM_READ_WRITE, size, nullptr, nullptr));
}

/// Makes transfers to and from one buffer, and keeps what each returns and leaves in it.
class Transcript {
public:
    Transcript(cl_context context, cl_command_queue queue, cl_mem buffer)
        : context_(context), queue_(queue), buffer_(buffer) {}

    void move_bytes() {
        const Owned other = plain_buffer(context_, trial_bytes);
        const Corner inside{8, 3, 0};
        const Corner rectangle{32, 5, 1};
        const std::uint8_t* const noise = band_noise().data();
        run(next.clEnqueueWriteBuffer, buffer_, CL_TRUE, 0, trial_bytes, noise);
        run(next.clEnqueueWriteBufferRect, buffer_, CL_TRUE, inside.data(), start_.data(),
            rectangle.data(), trial_row, 0, 0, 0, noise);
        run(next.clEnqueueReadBufferRect, buffer_, CL_TRUE, inside.data(), start_.data(),
            rectangle.data(), 2 * trial_row, 0, 0, 0, room());
        run(next.clEnqueueCopyBuffer, buffer_, other.get(), 0, 0, trial_bytes);
        run(next.clEnqueueCopyBuffer, other.get(), buffer_, 100, 200, 300);
        run(next.clEnqueueCopyBufferRect, buffer_, other.get(), inside.data(), start_.data(),
            rectangle.data(), trial_row, 0, 0, 0);
        run(next.clEnqueueCopyBufferRect, other.get(), buffer_, start_.data(), inside.data(),
            rectangle.data(), 0, 0, 2 * trial_row, 0);
        if (void* const mapped =
                next.clEnqueueMapBuffer(queue_, buffer_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 16,
                                        trial_row, 0, nullptr, nullptr, nullptr)) {
            std::memcpy(room(), mapped, trial_row);
            std::memcpy(mapped, noise, trial_row);
            run(next.clEnqueueUnmapMemObject, buffer_, mapped);
        }
    }

    void fill() {
        const cl_uint pattern = 7;
        run(next.clEnqueueFillBuffer, buffer_, &pattern, sizeof pattern, 64, 128);
    }

    void move_pixels() {
        const Corner half{trial_side, trial_side / 2, 1};
        const Owned image = image_of(CL_MEM_OBJECT_IMAGE2D, half, nullptr);
        run(next.clEnqueueCopyBufferToImage, buffer_, image.get(), 160, start_.data(), half.data());
        run(next.clEnqueueCopyImageToBuffer, image.get(), buffer_, start_.data(), half.data(), 400);
        const Corner line{trial_side, 1, 1};
        const Owned view = image_of(CL_MEM_OBJECT_IMAGE1D_BUFFER, line, buffer_);
        run(next.clEnqueueReadImage, view.get(), CL_TRUE, start_.data(), line.data(), 0, 0, room());
    }

    bool operator==(const Transcript& other) const {
        return statuses_ == other.statuses_ && contents_ == other.contents_;
    }

private:
    std::uint8_t* room() { return contents_.emplace_back(trial_bytes).data(); }

    template <typename Enqueue, typename... Arguments>
    void run(Enqueue enqueue, Arguments... arguments) {
        statuses_.push_back(enqueue(queue_, arguments..., 0, nullptr, nullptr));
        statuses_.push_back(next.clEnqueueReadBuffer(queue_, buffer_, CL_TRUE, 0, trial_bytes,
                                                     room(), 0, nullptr, nullptr));
    }

    Owned image_of(cl_mem_object_type type, const Corner& size, cl_mem buffer) {
        const cl_image_format format{CL_RGBA, CL_UNSIGNED_INT8};
        cl_image_desc shape{};
        shape.image_type = type;
        shape.image_width = size[0];
        shape.image_height = size[1];
        shape.buffer = buffer;
        return owned(next.clCreateImage(context_, 0, &format, &shape, nullptr, nullptr));
    }

    cl_context context_;
    cl_command_queue queue_;
    cl_mem buffer_;
    Corner start_{};
    std::vector<cl_int> statuses_;
    std::vector<std::vector<std::uint8_t>> contents_;
};

bool try_sub_buffer(cl_context context, cl_device_id device) {
    const std::unique_ptr<_cl_command_queue, decltype(next.clReleaseCommandQueue)> queue(
        next.clCreateCommandQueue(context, device, 0, nullptr), next.clReleaseCommandQueue);
    const Owned whole = plain_buffer(context, trial_bytes);
    const Owned outer = plain_buffer(context, trial_bytes + 2 * band_bytes);
    if (!queue || !whole || !outer)
        return false;
    const cl_buffer_region region{band_bytes, trial_bytes};
    const Owned part = owned(
        next.clCreateSubBuffer(outer.get(), 0, CL_BUFFER_CREATE_TYPE_REGION, &region, nullptr));
    const bool has_version_1_2 =
        text_info(next.clGetDeviceInfo, device, CL_DEVICE_VERSION) >= "OpenCL 1.2";
    const auto transcript_of = [&](cl_mem buffer) {
        Transcript transcript(context, queue.get(), buffer);
        transcript.move_bytes();
        if (has_version_1_2)
            transcript.fill();
        if (has_version_1_2 && info<cl_bool>(next.clGetDeviceInfo, device, CL_DEVICE_IMAGE_SUPPORT))
            transcript.move_pixels();
        return transcript;
    };
    return part && transcript_of(part.get()) == transcript_of(whole.get());
}

} // namespace

bool passes_sub_buffer_trial(cl_context context, cl_device_id device) {
    using Trials = Registry<cl_device_id, bool>;
    if (!Trials::find(device))
        Trials::set(device, std::make_shared<bool>(try_sub_buffer(context, device)));
    return *Trials::find(device);
}

} // namespace clfilter::layer
