#include "layer/inspector.hpp"

#include "base/text.hpp"
#include "layer/pause.hpp"

#include <fmt/core.h>

#include <array>

namespace clfilter::layer {
namespace {

constexpr std::size_t most_bands = 2 * Inspector::most_buffers;
constexpr std::size_t group_items = 256;
/// Each has a word of its own, since a device may have no atomics in the host's memory.
constexpr std::size_t band_groups = 8;
constexpr std::size_t verdict_words = most_bands * band_groups;
constexpr std::size_t board_bytes = Inspector::most_verdicts * verdict_words * sizeof(cl_uint);

struct Inspection {
    std::array<cl_ulong, most_bands> starts{};
    std::array<cl_uint, most_bands> patterns{};
    cl_uint bands = 0;
    cl_uint first_word = 0;
};

constexpr const char* inspector_source = R"(
typedef struct {
    ulong starts[BANDS];
    uint patterns[BANDS];
    uint bands;
    uint first_word;
} Inspection;

kernel void inspect(global uchar* b0, global uchar* b1, global uchar* b2, global uchar* b3,
                    global uchar* b4, global uchar* b5, global uchar* b6, global uchar* b7,
                    Inspection job, global const uchar* noise, global uint* board) {
    local uint reach;
    const uint band = get_group_id(1);
    global uchar* const buffers[] = {b0, b1, b2, b3, b4, b5, b6, b7};
    global uchar* found = b0;
    global const uchar* pattern = noise;
    // Mesa 22 crashes on an index into an argument that is not a constant.
#pragma unroll
    for (uint k = 0; k < BANDS; ++k) {
        found = k == band ? buffers[k / 2] + job.starts[k] : found;
        pattern = k == band ? noise + job.patterns[k] : pattern;
    }
    if (get_local_id(0) == 0)
        reach = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (band < job.bands) {
        // With no store between them, the loads do not wait for each other.
        uint differs = 0;
        for (uint k = 0; k < BAND_BYTES / ITEMS; ++k)
            differs |= found[k * ITEMS + get_global_id(0)] ^ pattern[k * ITEMS + get_global_id(0)];
        for (uint i = get_global_id(0); differs && i < BAND_BYTES; i += ITEMS) {
            if (found[i] != pattern[i])
                atomic_max(&reach, band % 2 == 0 ? BAND_BYTES - i : i + 1);
            found[i] = pattern[i];
        }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_local_id(0) == 0)
        board[job.first_word + band * get_num_groups(0) + get_group_id(0)] = reach + 1;
}
)";

bool has_extension(cl_device_id device, const char* name) {
    return contains(text_info(next.clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS), name);
}

} // namespace

bool Inspector::Verdict::is_in() const {
    return std::ranges::none_of(words_, [](cl_uint word) { return word == 0; });
}

std::size_t Inspector::Verdict::reach(std::size_t band) const {
    cl_uint most = 1;
    for (const cl_uint word : words_.subspan(band * band_groups, band_groups))
        most = std::max(most, word);
    return most - 1;
}

std::shared_ptr<Inspector> Inspector::open(cl_context context, cl_device_id device) {
    const auto inspector = std::make_shared<Inspector>();
    inspector->queue_ = next.clCreateCommandQueue(context, device, 0, nullptr);
    inspector->replaces_events_ = has_extension(device, "cl_nv_device_attribute_query");
    return inspector->queue_ && inspector->build(context, device) &&
                   inspector->share_words(context, device) && inspector->passes_trial()
               ? inspector
               : nullptr;
}

Inspector::~Inspector() {
    if (is_mapped_)
        next.clEnqueueUnmapMemObject(queue_, board_, words_, 0, nullptr, nullptr);
    for (cl_mem buffer : {noise_, board_})
        if (buffer)
            next.clReleaseMemObject(buffer);
    if (trial_)
        next.clReleaseEvent(trial_);
    if (kernel_)
        next.clReleaseKernel(kernel_);
    if (queue_)
        next.clReleaseCommandQueue(queue_);
}

bool Inspector::build(cl_context context, cl_device_id device) {
    const char* source = inspector_source;
    cl_program program = next.clCreateProgramWithSource(context, 1, &source, nullptr, nullptr);
    if (!program)
        return false;
    const std::string options = fmt::format("-DBANDS={} -DBAND_BYTES={}u -DITEMS={}u", most_bands,
                                            band_bytes, band_groups * group_items);
    if (next.clBuildProgram(program, 1, &device, options.c_str(), nullptr, nullptr) == CL_SUCCESS)
        kernel_ = next.clCreateKernel(program, "inspect", nullptr);
    next.clReleaseProgram(program);
    const std::span<const std::uint8_t> noise = band_noise();
    noise_ = next.clCreateBuffer(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, noise.size(),
                                 const_cast<std::uint8_t*>(noise.data()), nullptr);
    return kernel_ && noise_;
}

bool Inspector::share_words(cl_context context, cl_device_id device) {
    // NVIDIA moves every other buffer to the device. This is from cl_nv_create_buffer.
    constexpr cl_bitfield location_host = 1;
    using Create = cl_mem (*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
    if (!has_extension(device, "cl_nv_create_buffer")) {
        const std::shared_ptr<std::uint8_t> host = allocate_pages(board_bytes);
        words_ = reinterpret_cast<cl_uint*>(host.get());
        board_ = host ? buffer_over(context, CL_MEM_READ_WRITE, host, 0, board_bytes) : nullptr;
        return board_ != nullptr;
    }
    const auto create = reinterpret_cast<Create>(next.clGetExtensionFunctionAddressForPlatform(
        info<cl_platform_id>(next.clGetDeviceInfo, device, CL_DEVICE_PLATFORM),
        "clCreateBufferNV"));
    cl_int status = CL_SUCCESS;
    if (create)
        board_ = create(context, CL_MEM_READ_WRITE, location_host, board_bytes, nullptr, &status);
    if (board_)
        words_ = static_cast<cl_uint*>(
            next.clEnqueueMapBuffer(queue_, board_, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                    board_bytes, 0, nullptr, nullptr, nullptr));
    return is_mapped_ = words_ != nullptr;
}

bool Inspector::passes_trial() {
    constexpr double patience_ms = 200;
    const std::optional<Verdict> verdict = enqueue(queue_, {}, &trial_);
    return verdict && next.clFlush(queue_) == CL_SUCCESS &&
           pause_until([&] { return verdict->is_in(); }, patience_ms);
}

std::optional<Inspector::Verdict> Inspector::enqueue(cl_command_queue queue,
                                                     std::span<const Surround* const> buffers,
                                                     cl_event* event) {
    Inspection job{.first_word = static_cast<cl_uint>(verdicts_++ % most_verdicts * verdict_words)};
    std::array<cl_mem, most_buffers> outer{};
    for (const Surround* buffer : buffers) {
        outer.at(job.bands / 2) = buffer->outer;
        for (const int side : {0, 1}) {
            job.starts.at(job.bands) = buffer->band_offset(side);
            job.patterns.at(job.bands++) =
                static_cast<cl_uint>(buffer->pattern(side).data() - band_noise().data());
        }
    }
    cl_uint index = 0;
    bool is_taken = true;
    const auto set = [&](const auto& value) {
        const auto* const bytes = static_cast<const void*>(&value);
        // NOLINTNEXTLINE(bugprone-sizeof-expression): a handle is a pointer.
        is_taken &= next.clSetKernelArg(kernel_, index++, sizeof value, bytes) == CL_SUCCESS;
    };
    std::ranges::for_each(outer, set);
    set(job);
    set(noise_);
    set(board_);

    const std::array<std::size_t, 2> range{band_groups * group_items, std::max(job.bands, 1U)};
    const std::array<std::size_t, 2> group{group_items, 1};
    const std::span words(words_ + job.first_word, range[1] * band_groups);
    std::ranges::fill(words, 0);
    if (!is_taken || next.clEnqueueNDRangeKernel(queue, kernel_, 2, nullptr, range.data(),
                                                 group.data(), 0, nullptr, event) != CL_SUCCESS)
        return std::nullopt;
    return Verdict(words);
}

} // namespace clfilter::layer
