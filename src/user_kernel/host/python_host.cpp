#include "base/text.hpp"
#include "image/numbers.hpp"
#include "user_kernel/host/host_program.hpp"

#include <fmt/format.h>

namespace clfilter {
namespace {

constexpr std::string_view python_program = R"py({heading}#
#   python3 host.py INPUT OUTPUT
#
# PyOpenCL checks every call, and a build that fails raises an error with its log.

import sys

import numpy as np
import pyopencl as cl
from PIL import Image

SOURCE = """
{source}"""


def choose_device():
    """The first GPU, or else the first device of any kind."""
    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    return max(devices, key=lambda device: bool(device.type & cl.device_type.GPU))


def main(input_path, output_path):
    image = Image.open(input_path)
    if image.mode.startswith("I"):  # Pillow would clip grey of 16 bits.
        image = Image.fromarray((np.array(image) >> 8).astype(np.uint8))
    {has_alpha}picture = np.array(image.convert("RGBA"), np.int32)
    h, w = picture.shape[:2]
{pixels}
    device = choose_device()
    context = cl.Context([device])
    queue = cl.CommandQueue(context)
    program = cl.Program(context, SOURCE).build({options})
    print(program.get_build_info(device, cl.program_build_info.LOG), end="", file=sys.stderr)

    # A kernel is given device memory, never an array of the host's.
    copied = cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR
{memory}    arguments = [
{arguments}    ]
    kernel = cl.Kernel(program, {name})
{launch}
{result}    Image.fromarray(result).save(output_path)


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit("give the paths of an input and an output")
    main(*sys.argv[1:])
)py";

std::string numpy_type(Scalar scalar) {
    return "np." + number_type_name(scalar);
}

class PythonWriter {
public:
    explicit PythonWriter(const HostPlan& plan) : plan_(plan), kernel_(plan.kernel) {}

    [[nodiscard]] std::string program() const {
        // Python looks for the name of an encoding in its first two lines, so no path stands there.
        std::string heading = "#!/usr/bin/env python3\n#\n";
        for (const std::string_view line : split(plan_.heading, '\n'))
            heading += fmt::format("# {}\n", line);
        const std::string source = string_literal(plan_.source);
        std::string memory = memory_for("out", kernel_.out, "out_w", "out_h", kernel_.output_pad());
        if (kernel_.input && !kernel_.in_place())
            memory.insert(0, memory_for("given", kernel_.in, "w", "h", kernel_.pad));
        return fmt::format(
            python_program, fmt::arg("heading", heading),
            fmt::arg("source", source.substr(1, source.size() - 2)),
            fmt::arg("has_alpha", always_has_alpha()
                                      ? ""
                                      : "has_alpha = image.mode in (\"LA\", \"PA\", \"RGBA\") or "
                                        "\"transparency\" in image.info\n    "),
            fmt::arg("pixels", pixels()),
            fmt::arg("options",
                     kernel_.entry.options.empty() ? "" : string_literal(kernel_.entry.options)),
            fmt::arg("memory", memory), fmt::arg("arguments", arguments()),
            fmt::arg("name", string_literal(plan_.kernel_name)), fmt::arg("launch", launch()),
            fmt::arg("result", result()));
    }

private:
    [[nodiscard]] bool always_has_alpha() const {
        return plan_.has_own_alpha() && kernel_.alpha == AlphaSource::kernel;
    }

    static std::string stored(const char* name, const Storage& storage, Pad pad, const char* from) {
        const std::string pixels =
            pad.is_none() ? from
                          : fmt::format("np.pad({0}, (({1}, {1}), ({2}, {2}), (0, 0)), \"edge\")",
                                        from, pad.y, pad.x);
        std::string text =
            storage.channels() == 1
                ? fmt::format("    {} = ({} @ [299, 587, 114, 0] + 500) // 1000\n", name, pixels)
                : fmt::format("    {} = {}[..., [{}]]{}\n", name, pixels,
                              fmt::join(channel_order(storage), ", "),
                              storage.layout == Layout::planar ? ".transpose(2, 0, 1)" : "");
        return text + fmt::format("    {0} = {1}.astype({2}).ravel()\n", name,
                                  storage.white == 255
                                      ? name
                                      : fmt::format("({} {})", name,
                                                    storage.white == 1 ? "/ 255" : "* 257"),
                                  numpy_type(storage.sample));
    }

    /// The last element of a buffer of vectors may be only partly pixels.
    static std::string whole_elements(const char* name, const Storage& storage) {
        return storage.channels() % storage.lanes == 0
                   ? ""
                   : fmt::format("    {0} = np.pad({0}, (0, -{0}.size % {1}))\n", name,
                                 storage.lanes);
    }

    [[nodiscard]] std::string pixels() const {
        const std::string out_sides = plan_.out_size[0] + ", " + plan_.out_size[1] + "\n";
        const char* from = plan_.is_enlarged() ? "larger" : "picture";
        std::string text;
        if (plan_.is_enlarged())
            text = fmt::format(
                "    result_w, result_h = {}    # The kernel needs such multiples.\n"
                "    larger = np.pad(picture, ((0, -h % {}), (0, -w % {}), (0, 0)), \"edge\")\n"
                "    h, w = larger.shape[:2]\n",
                out_sides, plan_.multiple[1], plan_.multiple[0]);
        text += "    out_w, out_h = " + out_sides;
        if (kernel_.input && !kernel_.in_place())
            text += stored("given", kernel_.in, kernel_.pad, from) +
                    whole_elements("given", kernel_.in);
        if (kernel_.in_place())
            text += stored("out", kernel_.out, kernel_.pad, from);
        else if (plan_.starts_as_input())
            text += "    # What the kernel does not write stays as it was in the input.\n" +
                    stored("out", kernel_.out, {}, from);
        else
            text += fmt::format("    out = np.zeros(out_w * out_h * {}, {})\n",
                                kernel_.out.channels(), numpy_type(kernel_.out.sample));
        return text + whole_elements("out", kernel_.out);
    }

    static std::string padded(const char* side, int pad) {
        return pad == 0 ? side : fmt::format("({} + {})", side, 2 * pad);
    }

    static std::string memory_for(const char* name, const Storage& storage, const char* width,
                                  const char* height, Pad pad) {
        if (!storage.texel)
            return fmt::format("    {0}_memory = cl.Buffer(context, copied, hostbuf={0})\n", name);
        return fmt::format(
            "    texel = cl.ImageFormat(cl.channel_order.{1}, cl.channel_type.{2})\n"
            "    {0}_memory = cl.Image(context, copied, texel, ({3}, {4}), hostbuf={0})\n",
            name, storage.channels() == 1 ? "R" : "RGBA", texel_name(*storage.texel),
            padded(width, pad.x), padded(height, pad.y));
    }

    [[nodiscard]] std::string value_of(const HostPlan::Argument& argument) const {
        using Kind = HostPlan::Argument::Kind;
        const std::string type = numpy_type(argument.parameter->element.scalar);
        const std::string array =
            fmt::format("np.array([{}], {})", join(argument.numbers, ", "), type);
        const SamplerMode& sampler = plan_.options.sampler;
        switch (argument.kind) {
        case Kind::input:
            return "given_memory";
        case Kind::output:
            return "out_memory";
        case Kind::value:
            return argument.numbers.size() == 1 ? fmt::format("{}({})", type, argument.numbers[0])
                                                : array;
        case Kind::list:
            return fmt::format("cl.Buffer(context, copied, hostbuf={})", array);
        case Kind::zeros:
            return fmt::format("cl.Buffer(context, copied, hostbuf=np.zeros({}, np.uint8))",
                               argument.numbers[0]);
        case Kind::local:
            return fmt::format("cl.LocalMemory({})", argument.numbers[0]);
        case Kind::sampler:
            break;
        }
        return fmt::format("cl.Sampler(context, {}, cl.addressing_mode.{}, cl.filter_mode.{})",
                           sampler.normalized ? "True" : "False", address_name(sampler),
                           sampler.linear ? "LINEAR" : "NEAREST");
    }

    [[nodiscard]] std::string arguments() const {
        std::string text;
        for (const HostPlan::Argument& argument : plan_.arguments)
            text += fmt::format("        {},  # {}\n", value_of(argument),
                                printable(argument.parameter->declaration()));
        return text;
    }

    [[nodiscard]] std::string launch() const {
        const auto range = [](const auto& sizes) {
            return sizes.empty() ? "None" : fmt::format("[{}]", fmt::join(sizes, ", "));
        };
        std::vector<std::string> global = plan_.global;
        for (std::size_t d = 0; d < plan_.rounding.size(); ++d)
            global[d] = fmt::format("({0} + {1}) // {2} * {2}", global[d], plan_.rounding[d] - 1,
                                    plan_.rounding[d]);
        std::string text = fmt::format(
            "    kernel(queue, {}, {}, *arguments{})\n", range(global), range(plan_.local),
            plan_.offset.empty() ? "" : ", global_offset=" + range(plan_.offset));
        if (kernel_.repeat > 1)
            text = fmt::format("    for _ in range({}):\n    {}{}", kernel_.repeat, text,
                               kernel_.in_place()
                                   ? ""
                                   : "        cl.enqueue_copy(queue, given_memory, out_memory)\n");
        return text +
               fmt::format("    cl.enqueue_copy(queue, out, out_memory{})\n",
                           kernel_.out.texel ? ", origin=(0, 0), region=(out_w, out_h)" : "");
    }

    [[nodiscard]] std::string result() const {
        const Storage& out = kernel_.out;
        const Pad pad = kernel_.output_pad();
        const std::string width = padded("out_w", pad.x);
        const std::string height = padded("out_h", pad.y);
        std::string text = fmt::format(
            "    out = out{}{}.reshape({})\n", out.sample == Scalar::i8 ? ".view(np.uint8)" : "",
            out.channels() % out.lanes == 0
                ? ""
                : fmt::format("[: {} * {} * {}]", width, height, out.channels()),
            out.layout == Layout::planar
                ? fmt::format("3, {}, {}).transpose(1, 2, 0", height, width)
                : fmt::format("{}, {}, {}", height, width, out.channels()));
        if (plan_.is_enlarged() || !pad.is_none())
            text += fmt::format("    out = out[{0}:, {1}:][:{2}_h, :{2}_w]\n", pad.y, pad.x,
                                plan_.is_enlarged() ? "result" : "out");
        text +=
            fmt::format("    levels = (np.nan_to_num(out{}) + 0.5).clip(0, 255).astype(np.uint8)\n",
                        out.white == 255 ? ""
                        : out.white == 1 ? " * 255.0"
                                         : " / 257");
        std::vector<int> colours = channel_order(out);
        colours.resize(std::min(out.channels(), 3));
        text += out.channels() == 1
                    ? "    result = levels[..., 0]\n"
                    : fmt::format("    result = levels[..., [{}]]\n", fmt::join(colours, ", "));
        if (always_has_alpha())
            return text + "    result = np.dstack([result, levels[..., 3]])\n";
        return text + fmt::format("    if has_alpha:\n        result = np.dstack([result, {}])\n",
                                  plan_.has_own_alpha() ? "levels[..., 3]"
                                  : plan_.options.resizes()
                                      ? "image.convert(\"RGBA\").getchannel(3).resize(levels.shape["
                                        "1::-1], Image.NEAREST)"
                                      : "picture[..., 3].astype(np.uint8)");
    }

    const HostPlan& plan_;
    const UserKernel& kernel_;
};

} // namespace

std::string python_host(const HostPlan& plan) {
    return PythonWriter(plan).program();
}

} // namespace clfilter
