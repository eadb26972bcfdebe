#include "base/text.hpp"
#include "user_kernel/host/host_program.hpp"

#include <fmt/format.h>

namespace clfilter {
namespace {

constexpr std::string_view cpp_program = R"cpp({heading}//
//   g++ -std=c++17 host.cpp -o host -lOpenCL && ./host INPUT OUTPUT.png

#define CL_HPP_ENABLE_EXCEPTIONS // Every call that fails throws.
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#include <CL/opencl.hpp>
#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <cmath>
#include <iostream>

const char* const source = R"{mark}(
{source}){mark}";

// The first GPU, or else the first device of any kind.
cl::Device choose_device() {{
    std::vector<cl::Platform> platforms;
    cl::Platform::get(&platforms);
    std::vector<cl::Device> all;
    for (const cl::Platform& platform : platforms) {{
        std::vector<cl::Device> devices;
        platform.getDevices(CL_DEVICE_TYPE_ALL, &devices);
        all.insert(all.end(), devices.begin(), devices.end());
    }}
    for (const cl::Device& device : all)
        if (device.getInfo<CL_DEVICE_TYPE>() & CL_DEVICE_TYPE_GPU)
            return device;
    return all.at(0);
}}

int main(int argc, char** argv) try {{
    if (argc != 3)
        throw std::runtime_error("give the paths of an input and an output");
    int width, height, channels;
    const stbi_uc* picture = stbi_load(argv[1], &width, &height, &channels, 4);
    if (!picture)
        throw std::runtime_error(std::string(argv[1]) + ": " + stbi_failure_reason());
    // Red, green, blue or alpha. The edge is repeated outside.
    const auto sample = [&](int x, int y, int c) -> int {{
        return picture[(std::size_t(std::clamp(y, 0, height - 1)) * width + std::clamp(x, 0, width - 1)) * 4 + c];
    }};
{luma}
{pixels}
    const cl::Device device = choose_device();
    const cl::Context context(device);
    cl::CommandQueue queue(context, device);
    const cl::Program program(context, source);
    program.build(device, {options});
    std::cerr << program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device);

    // A kernel is given device memory, never a pointer of the host's.
    const cl_mem_flags copied = CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR;
    cl::Kernel kernel(program, {name});
{arguments}
{launch}
{result}    if (!stbi_write_png(argv[2], {shown}, int(result.size() / ({shown_pixels})), result.data(), 0))
        throw std::runtime_error(std::string("cannot write ") + argv[2]);
}} catch (const cl::BuildError& error) {{
    for (const auto& log : error.getBuildLog())
        std::cerr << log.second << "\n";
    return 1;
}} catch (const cl::Error& error) {{
    std::cerr << error.what() << " failed with error " << error.err() << "\n";
    return 1;
}} catch (const std::exception& error) {{
    std::cerr << error.what() << "\n";
    return 1;
}}
)cpp";

std::string cpp_type(Scalar scalar) {
    return fmt::format("cl_{}", scalar_names.at(static_cast<int>(scalar)));
}

class CppWriter {
public:
    explicit CppWriter(const HostPlan& plan) : plan_(plan), kernel_(plan.kernel) {}

    [[nodiscard]] std::string program() const {
        std::string heading;
        for (const std::string_view line : split(plan_.heading, '\n'))
            heading += fmt::format("// {}\n", line);
        std::string mark = "cl";
        while (contains(plan_.source, ")" + mark + '"'))
            mark += '_';
        const bool has_luma = (kernel_.input && kernel_.in.channels() == 1) ||
                              (plan_.starts_as_input() && kernel_.out.channels() == 1);
        return fmt::format(
            cpp_program, fmt::arg("heading", heading), fmt::arg("mark", mark),
            fmt::arg("source", plan_.source),
            fmt::arg("luma", !has_luma ? "" : R"(    const auto luma = [&](int x, int y) {
        return (299 * sample(x, y, 0) + 587 * sample(x, y, 1) + 114 * sample(x, y, 2) + 500) / 1000;
    };
)"),
            fmt::arg("pixels", pixels()),
            fmt::arg("options", string_literal(kernel_.entry.options)),
            fmt::arg("name", string_literal(plan_.kernel_name)), fmt::arg("arguments", arguments()),
            fmt::arg("launch", launch()), fmt::arg("result", result()),
            fmt::arg("shown", shown(0) + ", " + shown(1)),
            fmt::arg("shown_pixels", shown(0) + " * " + shown(1)));
    }

private:
    /// The variable for a side of the output's memory, and of the part of it that is the result.
    [[nodiscard]] std::string out_side(int d) const {
        return (plan_.options.resizes() ? "out_" : "") + std::string(d == 0 ? "w" : "h");
    }
    [[nodiscard]] std::string shown(int d) const {
        return !plan_.is_enlarged() ? out_side(d)
                                    : (plan_.options.resizes() ? "out_" : "") +
                                          std::string(d == 0 ? "width" : "height");
    }

    static std::string padded(const std::string& side, int pad) {
        return pad == 0 ? side : fmt::format("({} + {})", side, 2 * pad);
    }

    static std::string filled(const char* name, const Storage& storage, Pad pad) {
        std::vector<std::string> loops{fmt::format("for (int y = {}; y < h{}; ++y)", -pad.y,
                                                   pad.y ? fmt::format(" + {}", pad.y) : ""),
                                       fmt::format("for (int x = {}; x < w{}; ++x)", -pad.x,
                                                   pad.x ? fmt::format(" + {}", pad.x) : "")};
        if (storage.channels() > 1)
            loops.insert(
                storage.layout == Layout::planar ? loops.begin() : loops.end(),
                fmt::format("for (int c : {{{}}})", fmt::join(channel_order(storage), ", ")));
        loops.push_back(fmt::format("{}.push_back({}{});", name,
                                    storage.channels() == 1 ? "luma(x, y)" : "sample(x, y, c)",
                                    storage.white == 255 ? ""
                                    : storage.white == 1 ? " / 255.0"
                                                         : " * 257"));
        std::string text = fmt::format("    std::vector<{}> {};\n", cpp_type(storage.sample), name);
        for (std::size_t depth = 0; depth < loops.size(); ++depth)
            text += std::string(4 + 4 * depth, ' ') + loops[depth] + "\n";
        return text;
    }

    /// The last element of a buffer of vectors may be only partly pixels.
    static std::string whole_elements(const char* name, const Storage& storage) {
        return storage.channels() % storage.lanes == 0
                   ? ""
                   : fmt::format("    {0}.resize(({0}.size() + {1}) / {2} * {2});\n", name,
                                 storage.lanes - 1, storage.lanes);
    }

    [[nodiscard]] std::string pixels() const {
        std::string text = plan_.is_enlarged() ? "    int w = width, h = height;\n"
                                               : "    const int w = width, h = height;\n";
        const auto out_sides = [&](const char* first, const char* second) {
            return plan_.options.resizes()
                       ? fmt::format("    const int {} = {}, {} = {};\n", first, plan_.out_size[0],
                                     second, plan_.out_size[1])
                       : "";
        };
        if (plan_.is_enlarged())
            text += out_sides("out_width", "out_height") +
                    fmt::format("    w = (w + {}) / {} * {}; // The kernel needs such multiples.\n "
                                "   h = (h + {}) / {} * {};\n",
                                plan_.multiple[0] - 1, plan_.multiple[0], plan_.multiple[0],
                                plan_.multiple[1] - 1, plan_.multiple[1], plan_.multiple[1]);
        text += out_sides("out_w", "out_h");
        if (kernel_.input && !kernel_.in_place())
            text += filled("in", kernel_.in, kernel_.pad) + whole_elements("in", kernel_.in);
        if (kernel_.in_place())
            text += filled("out", kernel_.out, kernel_.pad);
        else if (plan_.starts_as_input())
            text += "    // What the kernel does not write stays as it was in the input.\n" +
                    filled("out", kernel_.out, {});
        else
            text += fmt::format("    std::vector<{}> out(std::size_t({}) * {} * {});\n",
                                cpp_type(kernel_.out.sample), out_side(0), out_side(1),
                                kernel_.out.channels());
        return text + whole_elements("out", kernel_.out);
    }

    static std::string memory(const char* name, const Storage& storage, const std::string& width,
                              const std::string& height, Pad pad) {
        if (!storage.texel)
            return fmt::format("    const cl::Buffer {0}_memory(context, copied, {0}.size() * "
                               "sizeof {0}[0], {0}.data());\n",
                               name);
        return fmt::format("    const cl::Image2D {0}_memory(context, copied, {{CL_{1}, CL_{2}}}, "
                           "{3}, {4}, 0, {0}.data());\n",
                           name, storage.channels() == 1 ? "R" : "RGBA", texel_name(*storage.texel),
                           padded(width, pad.x), padded(height, pad.y));
    }

    [[nodiscard]] std::string arguments() const {
        using Kind = HostPlan::Argument::Kind;
        std::string text;
        for (std::size_t i = 0; i < plan_.arguments.size(); ++i) {
            const auto& [kind, parameter, numbers] = plan_.arguments[i];
            const std::string type = cpp_type(parameter->element.scalar);
            std::vector<std::string> casts;
            casts.reserve(numbers.size());
            for (const std::string& number : numbers)
                casts.push_back(number.find_first_of("wh") == std::string::npos &&
                                        kind == Kind::list
                                    ? number
                                    : fmt::format("{}({})", type, number));
            std::string value = fmt::format("memory{}", i);
            const SamplerMode& sampler = plan_.options.sampler;
            switch (kind) {
            case Kind::input:
                text += memory("in", kernel_.in, "w", "h", kernel_.pad);
                value = "in_memory";
                break;
            case Kind::output:
                text += memory("out", kernel_.out, out_side(0), out_side(1), kernel_.output_pad());
                value = "out_memory";
                break;
            case Kind::value:
                value = casts.size() == 1 ? casts[0]
                                          : fmt::format("std::array<{}, {}>{{{}}}", type,
                                                        casts.size(), join(casts, ", "));
                break;
            case Kind::list:
            case Kind::zeros:
                text += kind == Kind::list
                            ? fmt::format("    std::vector<{}> list{}{{{}}};\n", type, i,
                                          join(casts, ", "))
                            : fmt::format("    std::vector<char> list{}({});\n", i, numbers[0]);
                text += fmt::format("    const cl::Buffer memory{0}(context, copied, "
                                    "list{0}.size() * sizeof list{0}[0], list{0}.data());\n",
                                    i);
                break;
            case Kind::local:
                value = fmt::format("cl::Local({})", numbers[0]);
                break;
            case Kind::sampler:
                text += fmt::format(
                    "    const cl::Sampler sampler{}(context, {}, CL_ADDRESS_{}, CL_FILTER_{});\n",
                    i, sampler.normalized, address_name(sampler),
                    sampler.linear ? "LINEAR" : "NEAREST");
                value = fmt::format("sampler{}", i);
                break;
            }
            text += fmt::format("    kernel.setArg({}, {}); // {}\n", i, value,
                                printable(parameter->declaration()));
        }
        return text;
    }

    [[nodiscard]] std::string launch() const {
        const auto range = [](const auto& sizes) {
            return sizes.empty() ? "cl::NullRange"
                                 : fmt::format("cl::NDRange({})", fmt::join(sizes, ", "));
        };
        std::vector<std::string> global = plan_.global;
        for (std::size_t d = 0; d < plan_.rounding.size(); ++d)
            global[d] = fmt::format("({0} + {1}) / {2} * {2}", global[d], plan_.rounding[d] - 1,
                                    plan_.rounding[d]);
        std::string text = fmt::format("queue.enqueueNDRangeKernel(kernel, {}, {}, {});\n",
                                       range(plan_.offset), range(global), range(plan_.local));
        text = kernel_.repeat == 1
                   ? "    " + text
                   : fmt::format(
                         "    for (int round = 0; round < {}; ++round) {{\n        {}{}    }}\n",
                         kernel_.repeat, text,
                         kernel_.in_place() ? ""
                                            : "        queue.enqueueCopyBuffer(out_memory, "
                                              "in_memory, 0, 0, out.size() * sizeof out[0]);\n");
        if (kernel_.out.texel)
            return text +
                   fmt::format("    queue.enqueueReadImage(out_memory, CL_TRUE, {{0, 0, 0}}, "
                               "{{std::size_t({}), std::size_t({}), 1}}, 0, 0, out.data());\n",
                               out_side(0), out_side(1));
        return text + "    queue.enqueueReadBuffer(out_memory, CL_TRUE, 0, out.size() * sizeof "
                      "out[0], out.data());\n";
    }

    [[nodiscard]] std::string result() const {
        const Storage& out = kernel_.out;
        const Pad pad = kernel_.output_pad();
        const std::string pitch = padded(out_side(0), pad.x);
        const std::string pixel =
            pad.is_none() ? fmt::format("std::size_t(y) * {} + x", pitch)
                          : fmt::format("std::size_t(y + {}) * {} + x + {}", pad.y, pitch, pad.x);
        std::vector<int> colours = channel_order(out);
        colours.resize(std::min(out.channels(), 3));
        const std::string alpha =
            plan_.has_own_alpha() ? "level(out[pixel * 4 + 3])"
            : plan_.options.resizes()
                ? fmt::format(
                      "sample(int((x + 0.5) * width / {}), int((y + 0.5) * height / {}), 3)",
                      shown(0), shown(1))
                : "sample(x, y, 3)";
        return fmt::format(
            R"(    const auto level = [](double value) {{ return stbi_uc(value > 0 ? std::min(value{scale} + 0.5, 255.0) : 0); }};
    std::vector<stbi_uc> result;
    for (int y = 0; y < {height}; ++y) {{
        for (int x = 0; x < {width}; ++x) {{
            const std::size_t pixel = {pixel};
            {colours}result.push_back(level({cast}(out[{index}])));
            {has_alpha}result.push_back({alpha});
        }}
    }}
)",
            fmt::arg("scale", out.white == 255 ? ""
                              : out.white == 1 ? " * 255"
                                               : " / 257"),
            fmt::arg("width", shown(0)), fmt::arg("height", shown(1)), fmt::arg("pixel", pixel),
            fmt::arg("colours", out.channels() == 1
                                    ? ""
                                    : fmt::format("for (int c : {{{}}})\n                ",
                                                  fmt::join(colours, ", "))),
            fmt::arg("cast", out.sample == Scalar::i8 ? "cl_uchar" : "double"),
            fmt::arg("index", out.channels() == 1 ? "pixel"
                              : out.layout == Layout::planar
                                  ? fmt::format("std::size_t(c) * {} * {} + pixel", pitch,
                                                padded(out_side(1), pad.y))
                                  : fmt::format("pixel * {} + c", out.channels())),
            fmt::arg("has_alpha",
                     plan_.has_own_alpha() && kernel_.alpha == AlphaSource::kernel
                         ? ""
                         : "if (channels % 2 == 0) // The input has alpha.\n                "),
            fmt::arg("alpha", alpha));
    }

    const HostPlan& plan_;
    const UserKernel& kernel_;
};

} // namespace

std::string cpp_host(const HostPlan& plan) {
    return CppWriter(plan).program();
}

} // namespace clfilter
