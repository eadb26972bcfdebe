#include "codec/formats.hpp"
#include "filters/reference.hpp"
#include "support/command.hpp"
#include "support/kernel_bench.hpp"
#include "support/pixels.hpp"

// One kernel for each way in which people write them. Most compute the same lopsided filter, so
// that a wrong layout, range or direction gives wrong pixels.

namespace clfilter::test {
namespace {

const std::string prelude = R"(
#define X ((int)get_global_id(0))
#define Y ((int)get_global_id(1))
#define MIX(AT, x, y, w, h) ((AT(min((x) + 1, (w) - 1), y) + 3 * AT(x, max((y) - 1, 0))) / 4)
)";

constexpr PixelFormat gray{1, Sample::u8};
constexpr PixelFormat rgb{3, Sample::u8};
constexpr PixelFormat rgba{4, Sample::u8};

/// The filter, on all but a border `inset` wide.
Image mixed(const Image& image, int inset = 0, Border border = Border::clamp) {
    return reference::map_colours(image, [&](int x, int y, int c) {
        if (std::min({x, y, image.width() - 1 - x, image.height() - 1 - y}) < inset)
            return image.at(x, y, c);
        return static_cast<int>(reference::sample(image, x + 1, y, c, border) +
                                3 * reference::sample(image, x, y - 1, c, border)) /
               4;
    });
}

struct Conventions : KernelBench {
    void check_mixes(const std::string& source, PixelFormat format, const std::string& words = "",
                     int inset = 0) {
        const Image image = noise_image(format);
        CHECK(samples_of(apply(prelude + source, words, image)) == samples_of(mixed(image, inset)));
    }
};

TEST_CASE_FIXTURE(Conventions, "bytes are probed for their channels") {
    const std::string source = R"(
        #define AT(x, y) a[N * ((y) * nCols + (x)) + c]
        kernel void k(global uchar* a, global uchar* b, uint nRows, short nCols) {
            for (int c = 0; c < N; ++c) b[N * (Y * nCols + X) + c] = MIX(AT, X, Y, nCols, nRows);
        })";
    for (const PixelFormat format : {gray, rgb, rgba})
        check_mixes(fmt::format("#define N {}", format.channels) + source, format);
}

TEST_CASE_FIXTURE(Conventions, "a kernel that is told its channels gets RGBA or planes") {
    check_mixes(R"(
        #define AT(x, y) src[(y) * inStep + (x) * numOfChannels + c]
        kernel void k(global uchar* dst, global uchar* src, int iImageHeight, int IMG_W, int numOfChannels, int inStep) {
            for (int c = 0; c < numOfChannels; ++c)
                dst[Y * inStep + X * numOfChannels + c] = MIX(AT, X, Y, IMG_W, iImageHeight);
        })",
                rgba);
    CHECK_HAS(device.reporter.warnings, "numOfChannels=4");
    check_mixes(R"(
        #define AT(x, y) in[(get_global_id(2) * h + (y)) * w + (x)]
        kernel void k(global const uchar* in, global uchar* out, int w, int h, int nchannels) {
            out[(get_global_id(2) * h + Y) * w + X] = MIX(AT, X, Y, w, h);
        })",
                rgb);
}

TEST_CASE_FIXTURE(Conventions, "rows may come first and sizes by pointer") {
    check_mixes(R"(
        #define AT(x, y) in[(y) * *width + (x)]
        kernel void k(global int* out, global const int* in, global const int* height, constant uint* width) {
            if (X < *height && Y < *width) out[X * *width + Y] = MIX(AT, Y, X, (int)*width, *height);
        })",
                gray);
}

TEST_CASE_FIXTURE(Conventions, "an interior kernel keeps the border") {
    const std::string source = R"(
        #define AT(x, y) in[3 * ((y) * width + (x)) + c]
        kernel void k(global const uchar in[], global uchar out[], int width) {
            for (int c = 0; c < 3; ++c) out[3 * ((Y + R) * width + X + R) + c] = MIX(AT, X + R, Y + R, width, 0);
        })";
    check_mixes("#define R 1" + source, rgb, "", 1);
    check_mixes("#define R 2" + source, rgb, "", 2);
    check_mixes("#define R 0" + source, rgb, ":@range=w-8,h-8:@offset=4,4", 4);
    const Image tiny = noise_image(rgb, 2, 1);
    CHECK(apply(prelude + "#define R 1" + source, "", tiny) == tiny);
}

TEST_CASE_FIXTURE(Conventions, "one-dimensional ranges go by pixel and row or are one item") {
    const std::string head = R"(
        #define AT(x, y) convert_int4(in[(y) * cols + (x)])
        #define MAKE(i) out[i] = convert_uchar4(MIX(AT, (i) % cols, (i) / cols, cols, 0))
        kernel void k(global const uchar4* in, global uchar4* out, int cols, long size) )";
    check_mixes(head + "{ if (X < size) MAKE(X); }", rgba);

    check_mixes(head + "{ for (int i = 0; i < size; ++i) MAKE(i); }", rgba);

    // An item for each pixel crashes this one, which only a supervised probe survives.
    save_image(folder / "in.png", noise_image(rgba));
    folder.write("k.cl",
                 prelude + head + "{ for (int i = X * cols; i < (X + 1) * cols; ++i) MAKE(i); }");
    CHECK_HAS(shell(folder, "clfilter apply in.png -f k.cl -o out.png").err, "@range=h:");
    CHECK(load_image(folder / "out.png") == mixed(noise_image(rgba)));
}

TEST_CASE_FIXTURE(Conventions, "packed ints and structs and typedefs are pixels") {
    check_mixes(R"(
        #define AT(x, y) ((in[(y) * width + (x)] >> 8 * c) & 255)
        kernel void k(global const uint* in, global uint* out, float width) {
        #define width ((int)width)
            uint pixel = 0;
            for (int c = 0; c < 3; ++c) pixel |= MIX(AT, X, Y, width, 0) << 8 * c;
            out[Y * width + X] = pixel;
        })",
                rgba);
    check_mixes(R"(
        typedef struct { unsigned char r, g, b; } Pixel;
        #ifdef WIDE
        typedef double side;
        #else
        typedef ushort side;
        #endif
        #define AT(x, y) ((global const uchar*)&in[(y) * w + (x)])[c]
        kernel void k(global const Pixel* in, global Pixel* out, side w) {
            for (int c = 0; c < 3; ++c) ((global uchar*)&out[Y * w + X])[c] = MIX(AT, X, Y, w, 0);
        })",
                rgb);
}

TEST_CASE_FIXTURE(Conventions, "each element type has its white level") {
    const auto negated = [&](const std::string& type, const std::string& words, const Image& image,
                             const std::string& white) {
        return samples_of(apply("kernel void k(global " + type + "* p) { p[get_global_id(0)] = (" +
                                    type + ")(" + white + ") - p[get_global_id(0)]; }",
                                words, image));
    };
    const Image shallow = image_of(2, rgb, {0, 1, 2, 100, 200, 255});
    for (const char* type : {"short4", "long4"})
        CHECK(negated(type, "", shallow, "255") == "255 254 253 155 55 0");
    CHECK(negated("double4", ":@scale=255", shallow, "200") == "200 199 198 100 0 0");
    CHECK(negated("uchar16", ":@layout=rgb", shallow, "255") == "255 254 253 155 55 0");
    const Image deep = image_of(2, {1, Sample::u16}, {1, 40000});
    CHECK(negated("ushort", ":@layout=gray", deep, "65535") == "65534 25535");
    CHECK(negated("float", ":@layout=gray", deep, "1") == "65534 25535");
    CHECK(samples_of(apply("kernel void k(global half* p) { vstore_half(1 - "
                           "vload_half(get_global_id(0), p), get_global_id(0), p); }",
                           ":@layout=rgb", shallow)) == "255 254 253 155 55 0");
}

TEST_CASE_FIXTURE(Conventions, "the output may have its own layout and alpha") {
    const Image image = image_of(2, rgba, {1, 2, 3, 4, 50, 60, 70, 80});
    const std::string first = "kernel void k(global uchar* b, global uchar4* a) { "
                              "b[get_global_id(0)] = a[get_global_id(0)].x; }";
    CHECK(samples_of(apply(first, "", image)) == "1 4 50 80");
    CHECK(samples_of(apply(first, ":@layout=bgra", image)) == "3 4 70 80");
    const std::string turn =
        "kernel void k(global uchar4* p) { p[get_global_id(0)] = p[get_global_id(0)].wxyz; }";
    CHECK(samples_of(apply(turn, "", image)) == "4 1 2 4 80 50 60 80");
    CHECK(samples_of(apply(turn, ":@alpha=kernel", image)) == "4 1 2 3 80 50 60 70");
}

TEST_CASE_FIXTURE(Conventions, "images may be integer and take a sampler") {
    const std::string source = R"(
        #define AT(x, y) read_imageui(a, s, (int2)(x, y))
        kernel void k(sampler_t s, write_only image2d_t b, read_only image2d_t a) {
            write_imageui(b, (int2)(X, Y), (AT(X + 1, Y) + 3 * AT(X, Y - 1)) / 4);
        })";
    check_mixes(source, rgba);
    const Image image = noise_image(rgb);
    CHECK(apply(prelude + source, ":@sampler=clamp", image) == mixed(image, 0, Border::zero));
    CHECK(samples_of(apply(prelude + R"(
        kernel void k(read_only image2d_t a, write_only image2d_t b, sampler_t s, int2 size) {
            write_imagef(b, (int2)(X, Y), read_imagef(a, s, (float2)(X + 1.0f, Y + 0.5f) / convert_float2(size)));
        })",
                           ":@sampler=normalized,repeat,linear:@layout=gray",
                           image_of(4, gray, {0, 40, 80, 200}))) == "20 60 140 100");
}

TEST_CASE_FIXTURE(Conventions, "a mask gives its side and a pad its border") {
    const std::string source = R"(
        kernel void k(global const float* in, constant float* filter, global float* out, int inWidth, int filterWidth) {
            float sum = 0;
            for (int i = 0; i < filterWidth * filterWidth; ++i)
                sum += filter[i] * in[(Y + i / filterWidth) * inWidth + X + i % filterWidth];
            out[Y * get_global_size(0) + X] = floor(sum);
        })";
    const Image image = noise_image(gray);
    for (const Border border : {Border::mirror, Border::zero})
        CHECK(apply(prelude + source, ":filter=0,3/4,0, 0,0,.25f, 0,0,0:@pad=1:@halo=0:@scale=255",
                    image, {.rules = {border}, .strip_rows = 4}) == mixed(image, 0, border));
}

TEST_CASE_FIXTURE(Conventions, "a work-group kernel without a bounds check gets a larger image") {
    check_mixes(R"(
        #define AT(x, y) convert_int4(in[(y) * width + (x)])
        __attribute__((reqd_work_group_size(8, 4, 1)))
        kernel void k(global const uchar4* in, global uchar4* out, local int4* tile, int localWidth, int width) {
            const int own = get_local_id(1) * localWidth + get_local_id(0);
            tile[31 - own] = MIX(AT, X, Y, width, 0);
            barrier(CLK_LOCAL_MEM_FENCE);
            out[Y * width + X] = convert_uchar4(tile[31 - own]);
        })",
                rgba);
    CHECK_HAS(device.reporter.warnings, "@round=image");
}

TEST_CASE_FIXTURE(Conventions, "an extra image is a buffer like the input or an image") {
    save_image(folder.write("my kernels/b:1.png", ""), image_of(2, rgb, {10, 20, 30, 40, 50, 60}));
    const Image image = image_of(2, rgb, {1, 2, 3, 4, 5, 6});
    const std::string add = "// clfilter: other=b:1.png\nkernel void k(global const uchar4* a, "
                            "global const uchar4* other, global uchar4* c) {"
                            " const int i = get_global_id(0); c[i] = a[i] + other[i]; }";
    CHECK(samples_of(apply(add, "", image)) == "11 22 33 44 55 66");
    CHECK_HAS(error_from(Fault::file, [&] { apply(add, "", noise_image(rgb)); }),
              "the picture for 'other' is 2x1, but the image is 37x22");
    CHECK(samples_of(apply(R"(
        kernel void k(write_only image2d_t dst, unsigned int index, read_only image2d_t a, read_only image2d_t b) {
            const int2 at = (int2)(get_global_id(0), get_global_id(1));
            write_imagef(dst, at, read_imagef(a, at) + read_imagef(b, (int2)(index, 0)));
        })",
                           ":b=" + folder / "my kernels/b:1.png", image)) == "11 22 33 14 25 36");
}

TEST_CASE_FIXTURE(Conventions, "comments give defaults for all kernels or for one") {
    folder.write("my kernels/first.h", "#define TWICE(v) (2 * (v))");
    const std::string source =
        "\xEF\xBB\xBF//\tclfilter:  @layout = gray\t@prelude=first.h add=1  \r\n"
        "// clfilter: @kernel=a add = 3 * (w + 1) // nine\r\n"
        "kernel void a(global uchar* p, short add) { p[get_global_id(0)] += TWICE(add); }\r\n"
        "// clfilter: @kernel=b\r\n"
        "kernel void b(global uchar* p, ulong add) { p[get_global_id(0)] += add; }\r\n";
    const Image image = image_of(2, gray, {10, 20});
    CHECK(samples_of(apply(source, ":@kernel=a", image)) == "28 38");
    CHECK(samples_of(apply(source, ":@kernel=b", image)) == "11 21");
    CHECK(samples_of(apply(source, ":@kernel=b:add=0x10", image)) == "26 36");
    CHECK_HAS(refusal(source), "has 2 kernels; add @kernel=a or @kernel=b");
}

TEST_CASE_FIXTURE(Conventions, "the printed binding can be pasted back") {
    const std::string source = read_bytes(source_path("kernels/examples/textbook.cl"));
    const Image image = noise_image(rgba);
    const Image first = apply(source, "", image);
    const std::string printed = std::exchange(device.reporter.warnings, "");
    CHECK_HAS(printed, "@range=interior");
    const std::size_t start = printed.find(".cl:") + 3;
    CHECK(apply(source, printed.substr(start, printed.rfind('\'') - start), image) == first);
    CHECK(device.reporter.warnings.empty());
}

TEST_CASE_FIXTURE(Conventions, "what cannot be told is an error that shows what to add") {
    const std::string source = "kernel void k(global const uchar4* in, global uchar4* out, "
                               "constant float* mask, int lineWidth) {}";
    CHECK_HAS(refusal(source), "add :mask=LIST|IMAGE|@NAME:lineWidth=NUMBER");
    CHECK_HAS(refusal(source, ":mask=1:lineWidth=2.5"),
              "lineWidth has the type int, which cannot hold '2.5'");
    CHECK_HAS(refusal(source, ":mask=1:lineWidth=1,5"), "takes 1 number");
    CHECK_HAS(refusal(source, ":mask=1,x:lineWidth=1"), "needs a list of numbers or an image");
    CHECK_HAS(refusal(source, ":musk=1"), "did you mean 'mask'?");
    CHECK_HAS(refusal(source, ":@layot=rgb", Fault::usage), "did you mean '@layout'?");
    CHECK_HAS(refusal(source, ":@range=big", Fault::usage), "@range must be pixels,");
    CHECK_HAS(refusal("\n// clfilter: @halo=-1\n" + source), "k.cl:2: @halo must be");
    const std::string tie =
        refusal("kernel void k(global const uchar* in, global uchar* out) { "
                "const int i = get_global_id(0); out[i] = i % 7 ? in[i] : 0; }");
    CHECK_HAS(tie, ":@range=bytes:@layout=rgba");
    CHECK_HAS(tie, ":@range=bytes:@layout=planar");
}

TEST_CASE_FIXTURE(Conventions, "a kernel that writes outside is refused however it is bound") {
    const std::string source = prelude + R"(
        kernel void k(global const uchar* in, global uchar* out, int width, int height) {
            if (X < width && Y < height) out[Y * width + X + 1] = in[Y * width + X];
        })";
    for (const char* words : {"", ":@layout=gray:@out=gray:@range=pixels"})
        CHECK_HAS(refusal(source, words), "kernel 'k' writes up to 1 byte past the end of 'out'");
    const std::string late =
        "kernel void k(global uchar4* p, int w) { p[get_global_id(0) - (w > 99)] = 7; }";
    CHECK_HAS(error_from(Fault::kernel, [&] { apply(late, "", noise_image(rgb, 100, 2)); }),
              "before the start of 'p' on 100x2 pixels");
}

TEST_CASE_FIXTURE(Conventions, "the errors of beginners get a hint") {
    const auto in_body = [&](const std::string& body) {
        return refusal("kernel void k(global int* p) {\n" + body + "\n}");
    };
    CHECK_HAS(in_body("char s[9]; sprintf(s, \"%d\", 1); *p = s[0];"),
              "hint: sprintf is in the host's C library");
    CHECK_HAS(in_body("*p = atoi(\"1\");"), "hint: atoi is");
    CHECK_HAS(in_body("*p = *(int*)malloc(4);"), "hint: malloc is");
    CHECK_HAS(in_body("#include <stdio.h>"), "hint: stdio.h is a header for the host");
    CHECK_HAS(in_body("local int* q = p;"), "hint: a pointer keeps its address space");
    CHECK_HAS(in_body("p[threadIdx.x] = 0;"), "hint: threadIdx is CUDA");
    CHECK_HAS(refusal("__global__ void k(int* p) {}"), "hint: __global__ is CUDA");
    CHECK_HAS(refusal("kernel void k(size_t n) {}"), "hint: the size of size_t");
    CHECK_HAS(refusal("kernel void k(bool on) {}"), "hint: the size of bool");
    const std::string two =
        "kernel void good(global int* p) {}\nkernel void bad(global int* p) {\n*p = q; }";
    CHECK_HAS(refusal(two, ":@kernel=good"), "a different kernel 'bad', not 'good'");
    CHECK(refusal(two, ":@kernel=bad").find("note:") == std::string::npos);
}

} // namespace
} // namespace clfilter::test
