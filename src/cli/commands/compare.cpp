#include "base/numbers.hpp"
#include "base/text.hpp"
#include "batch/output_conflicts.hpp"
#include "cli/command.hpp"
#include "codec/formats.hpp"
#include "codec/image_reader.hpp"
#include "codec/image_writer.hpp"
#include "frontend/file_options.hpp"
#include "frontend/json.hpp"
#include "frontend/shared_options.hpp"
#include "image/measure/comparison.hpp"

namespace clfilter {
namespace {

class Compare : public Command {
public:
    [[nodiscard]] Synopsis synopsis() const override {
        return {"compare",
                "A B",
                "Measure how two images differ",
                {"compare expected.png actual.png",
                 "compare a.png b.jpg --tolerance 8 --diff heat.png --json"}};
    }

    Options options() override {
        return Options{{"--tolerance", "N",
                        "The largest difference that passes, in stored values (default 0)",
                        [this](const std::string& text) {
                            tolerance_ = parse_real(text).value_or(-1);
                            expect_value(tolerance_ >= 0, "a number from 0 up, such as 2 or 1e-5",
                                         text);
                        }},
                       text_option("--diff", "FILE", "Write a heat map of the differences", diff_),
                       json_option(json_)} +
               read_options(read_);
    }

    bool run(const Operands& operands, Console& console) override {
        check_usage(operands);
        ImageReader a(operands[0], read_, console);
        ImageReader b(operands[1], read_, console);
        a.expect_one_page();
        b.expect_one_page();
        a.warn_of_unread_bands();
        b.warn_of_unread_bands();
        const Extent extent = a.extent().with(common_format(a.extent().format, b.extent().format));
        if (b.extent().with(extent.format) != extent)
            throw Error(Fault::file, "the sizes differ: {} is {}, and {} is {}", a.file().name(),
                        a.extent().name(), b.file().name(), b.extent().name());

        std::unique_ptr<ImageWriter> heat;
        if (!diff_.empty())
            heat =
                std::make_unique<ImageWriter>(diff_, output_format(diff_), WriteOptions{}, console);
        read_.limits.check_memory(a.file().name(), a.memory() + b.memory() +
                                                       comparing_bytes(extent) +
                                                       (heat ? heat->memory(extent, {}) : 0));
        if (heat)
            heat->begin_page(extent.with({3, Sample::u8}), {});
        const Comparison found =
            compare_images(a, a.extent(), b, b.extent().format, tolerance_, heat.get());
        if (heat) {
            heat->end_page();
            heat->file().commit();
        }
        console.result(json_ ? as_json(operands, extent, found) : as_text(extent, found));
        return found.largest <= tolerance_;
    }

private:
    void check_usage(const Operands& operands) const {
        expect_operands(operands, 2, 2, operands.empty() ? "a pair of images" : "a second image");
        if (operands[0] == standard_stream && operands[1] == standard_stream)
            throw Error(Fault::usage, "only one of the images can come from standard input");
        if (diff_.empty())
            return;
        output_format(diff_);
        if (is_same_file(operands[0], diff_) || is_same_file(operands[1], diff_))
            throw Error(Fault::usage, About{printable(diff_)}, "--diff is one of the inputs")
                .with_hint("write to another name");
    }

    [[nodiscard]] std::string as_json(const Operands& operands, const Extent& extent,
                                      const Comparison& found) const {
        return json_line({{"a", operands[0]},
                          {"b", operands[1]},
                          {"width", extent.width},
                          {"height", extent.height},
                          {"pixels", extent.format.name()},
                          {"max_difference", sample_json(found.largest, extent.format.is_float())},
                          {"differing_pixels", found.differing_pixels},
                          {"pixels_past_tolerance", found.pixels_past_tolerance},
                          {"psnr", sample_json(found.psnr, true)},
                          {"ssim", found.ssim},
                          {"tolerance", sample_json(tolerance_, false)},
                          {"passed", found.largest <= tolerance_}});
    }

    [[nodiscard]] std::string as_text(const Extent& extent, const Comparison& found) const {
        return fmt::format("compared as         {}\n"
                           "largest difference  {:.9g} of {}\n"
                           "differing pixels    {} of {}\n"
                           "PSNR                {:.2f} dB\n"
                           "SSIM                {:.6f}\n"
                           "{}: {} past the tolerance of {}\n",
                           extent.name(), found.largest, extent.format.white(),
                           found.differing_pixels, extent.pixels(), found.psnr, found.ssim,
                           found.largest <= tolerance_ ? "passed" : "FAILED",
                           counted(found.pixels_past_tolerance, "pixel"), tolerance_);
    }

    ReadOptions read_;
    double tolerance_ = 0;
    std::string diff_;
    bool json_ = false;
};

} // namespace

std::unique_ptr<Command> compare_command() {
    return std::make_unique<Compare>();
}

} // namespace clfilter
