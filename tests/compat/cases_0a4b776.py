"""What the first release offers."""

from cases import Case, each, filtered, plain

GRADIENTS = ("sobel", "scharr", "prewitt")
MORPHOLOGY = ("erode", "dilate", "open", "close")

# The tolerances are the filters' own.
FILTERS = [
    *filtered(
        "laplacian",
        "laplacian:neighbours=8:output=abs",
        "laplacian:neighbours=4:output=offset",
        "laplacian:8:output=clamp",
        *(f"{name}:axis={axis}" for name in GRADIENTS for axis in "xy"),
        *"canny canny:low=200:high=600 sharpen emboss box box:radius=2".split(),
        *"median median:radius=2 gray invert copy".split(),
        *(f"{name}:shape=square" for name in MORPHOLOGY),
        *(f"{name}:radius=2:shape=disk" for name in MORPHOLOGY),
        *"autocontrast autocontrast:cutoff=10 equalize".split(),
        *"threshold:level=otsu threshold:level=100".split(),
        "adaptive-threshold",
        "adaptive-threshold:radius=2:method=mean:offset=5",
        "adaptive-threshold:3:method=sauvola:k=0.05",
        *"crop:x=2:y=1:width=5:height=4 crop:9:6 flip rotate".split(),
        *each("flip:direction={}", "horizontal vertical both"),
        *each("rotate:angle={}", "90 180 270"),
        "resize:7:5:method=nearest",
        "gray -f invert -f crop:1:1:6:4",
    ),
    *filtered(
        *(f"{name}:axis=both" for name in GRADIENTS),
        *"gaussian gaussian:sigma=0.8 unsharp unsharp:sigma=0.8:amount=0.5".split(),
        "convolve:mask=1,2,3:rows=1:scale=7:bias=10",
        "convolve:file=mask.txt:bias=128",
        *"bilateral bilateral:radius=2:sigma-color=90:sigma-space=1.5".split(),
        *"nlmeans nlmeans:h=30:patch=3:search=5".split(),
        *"gamma gamma:gamma=0.6 levels levels:black=40:white=200:gamma=1.4".split(),
        "brightness:factor=1.3:offset=-20",
        *"contrast:factor=1.7:pivot=mean contrast:0.5:pivot=40".split(),
        *"saturation:factor=1.8 sepia sepia:amount=0.4".split(),
        "color-matrix:matrix=0,0,1,0,1,0,0.5,0.5,0",
        "color-matrix:1,0,0,20,0,1,0,0,0,0,0.5,-9",
        *each("lut:{}", "curves.cube swap.cube @1d @3d"),
        *"clahe clahe:clip=40:tiles=2".split(),
        *each("resize:width=7:height=6:method={}", "lanczos bicubic bilinear area nearest"),
        *"resize:scale=0.5 resize:width=6 resize:height=4".split(),
        *each("resize:fit=15x15:enlarge={}", "yes no"),
        "'expr:x < 3 ? v * a : (r + g + b) / 3 * (x / w + y / h)'",
        tolerance=1,
    ),
    # No detail of this picture is near the threshold, where rounding would decide.
    *filtered("unsharp:threshold=20", source="step.ppm", tolerance=1),
    *filtered(
        *each("flatten:color={}", "white black gray red green blue '#3366aa' 10,20,30 99"),
        source="alpha.png",
    ),
    *filtered("laplacian", source="deep.pgm"),
    *(filtered("box", options=f"--border {b}")[0] for b in ("clamp", "mirror", "zero")),
    *filtered("gaussian", source="alpha.png", options="--alpha weighted", tolerance=1),
    *filtered("gaussian", source="alpha.png", options="--alpha straight", tolerance=1),
    *(filtered("laplacian", options=f"--shape {s}")[0] for s in ("auto", "cpu", "gpu")),
    *filtered("laplacian", options="--strip-rows 2"),
]

COPY = "apply colour.ppm -f copy"
FOLDER = "apply folder -f invert"

FILES = [
    *plain(*each(COPY + " -o out.{}", "png tif pnm pbm pgm ppm pam bmp tga PNG")),
    *plain(*each(COPY + " -o out/ --format {}", "png tif pnm pbm pgm ppm pam bmp tga")),
    *plain(*each(COPY + " -o out.png --depth {}", "1 8 16")),
    *plain(*each("apply small.{} -f copy -o out/", "bmp gif tga webp")),
    *plain(*each("apply alpha.png -f copy -o out.{}", "tif pam tga ppm")),
    *plain(
        COPY + " -o out/ --format jpg",
        COPY + " -o out.jpeg --quality 30",
        "apply turned.jpg -f copy -o out.png",
        "apply turned.jpg -f copy -o out.png --strip",
        tolerance=2,  # JPEG leaves a decoder's rounding open.
    ),
    *plain(
        COPY + " -o out/ --format webp --quality 100",
        "apply colour.ppm --filter copy --output out.png --compression 9 --json",
        "apply colour.png -f invert --in-place",
        "apply pages.tif -f invert -o out.tif",
        "apply pages.tif -f copy -o out.png --page 2",
        "apply pages.tif -f copy -o out.png --page 3",
        "apply cut.ppm -f copy -o out.png --json",
        "apply cut.ppm -f copy -o out.png --lenient",
        "apply colour.ppm missing.png -f copy -o out/ --json",
        "apply colour.png -f invert -o near.ppm --skip-existing --json",
        COPY + " -o out.png --max-pixels 116",
        COPY + " -o out.png --max-pixels 117 --max-memory 2G --device auto --no-cache --verbose",
        COPY + " -o out.png -v",
        COPY + " -o out.png --depth 1 -q",
        COPY + " -o out.pgm --quiet",
        "apply -f copy -o out.png -- colour.ppm",
        FOLDER + " -o out --json",
        FOLDER + " -o out -r -j 1 --suffix _x --json",
        FOLDER + " -o out --recursive --jobs 2 --include '*.PPM'",
        *each(FOLDER + " -o out -r --shard {}/2", "1 2"),
        FOLDER + " -o out -r --dry-run --json",
        "apply --files-from list.txt -f copy -o out/",
        "apply --files-from list.nul --null -f copy -o out/",
    ),
    Case("apply --files-from - -0 -f copy -o out/", stdin="list.nul"),
    Case("apply - -f invert -o - --format png", stdin="colour.ppm", stdout="picture"),
    Case(FOLDER + " -o out --dry-run", stdout="text"),
    Case("apply colour.ppm -f invert -o out.png --watch"),
]

SOURCE = "-I include -D GAIN=1"
KERNEL = SOURCE + " --encoding UTF-8 --timeout 50 --device auto"
ADD = "launch add.cl @kernel=add --global 3 a=1,2,3 b=10,20,30.5 sum=out:3 bias=1"
UPPER = "launch add.cl @kernel=upper --global 5 in=text:hello out=out:5:text unused=4"
AGAINST = f"verify negate.cl {SOURCE} --against"

KERNELS = [
    *filtered("negate.cl", options=KERNEL),
    *filtered("japanese.cl", "broken.cl", "comments.cl"),
    *filtered(
        *each("comments.cl:@kernel={}", "dim dim:gain=4 blue_first green planes inside window"),
        *each("comments.cl:@kernel={}", "padded groups enlarged one_size shifted"),
        "comments.cl:@kernel=shifted:@sampler=normalized,mirror,nearest",
    ),
    *plain(
        f"check negate.cl {KERNEL} --json --verbose",
        f"check negate.cl {SOURCE} --deep -q",
        "check japanese.cl --no-cache --quiet",
        "check broken.cl",
        "check japanese.cl -v",
        "check comments.cl:@kernel=inside:@range=pixels",
        f"{ADD} {KERNEL} --local 3 --json --verbose",
        f"{ADD} --expect sum=12,23,34.4 --tolerance 0.2 --no-cache --quiet",
        f"{ADD} --expect sum=12,23,34.4 --json -v",
        f"{UPPER} --expect out=text:HELLO --json",
        f"{AGAINST} invert {KERNEL} --tolerance 0 --ignore-border 1 --json --junit report.xml",
        f"{AGAINST} copy --case 1 --json --junit report.xml",
        "verify comments.cl:@kernel=dim:gain=1 --against-command 'cp {in} {out}' -q",
        "verify --suite suite.toml --json --junit report.xml",
        "verify --suite suite.toml numbers text --json",
        "verify --suite stale.toml --diff failures",
        "verify --suite stale.toml --update",
        "verify --suite unknown_key.toml",
    ),
    *plain(
        ADD,
        UPPER + " -q",
        "sanitize japanese.cl --encoding CP932 --verbose",
        "sanitize japanese.cl -v",
        "sanitize add.cl -q",
        "sanitize broken.cl --quiet",
        stdout="text",
    ),
]

NAMES = "apply filters devices sanitize check launch verify compare stats bench"
INVERT = "verify invert --pixels rgb8 --shape cpu"
BENCH = "bench --size 64x32"
READING = "--page 1 --lenient --max-memory 2G --max-pixels 1e6"

COMMANDS = [
    *plain("--version", "--help", *each("{} --help", NAMES), *each("{} -h", NAMES)),
    *plain(
        "filters",
        *each("filters laplacian --json {}", "-v --verbose -q --quiet"),
        *each("devices --device auto --json {}", "-v --verbose -q --quiet"),
        INVERT + " --seed 7 --border zero --alpha straight --strip-rows 3 --json --verbose",
        INVERT + " --full --quiet",
        INVERT + " --case 1 --no-cache -v",
        BENCH + " -f laplacian --pixels rgb8 --border mirror --shape cpu --strip-rows 8 --json -v",
        BENCH + " --filter copy --pixels rgba8 --translucent --alpha straight --no-cache --quiet",
        BENCH + f" -f negate.cl --pixels rgb8 --shape cpu {KERNEL} --json --verbose",
        BENCH + " -f laplacian --pixels rgb8 -q",
        "compare colour.ppm colour.png --json -v",
        "compare colour.ppm near.ppm --json --diff heat.png --verbose",
        f"compare colour.ppm near.ppm --tolerance 3 {READING} --json -q",
        "compare colour.ppm step.ppm --quiet",
        "stats colour.ppm deep.pgm alpha.png missing.png --json -v",
        f"stats cut.ppm {READING} --json --verbose",
        "stats folder -r -j 1 --include '*.ppm' --shard 1/2 --json -q",
        "stats --files-from list.nul -0 --json",
        "stats --files-from list.nul --null --json --quiet",
        "stats colour.ppm",
    ),
    Case("stats folder deep.pgm alpha.png --recursive --jobs 2 --csv", stdout="csv"),
    # Wrong usage, and no device.
    *plain(
        "no-such-command",
        "apply colour.ppm -f no-such-filter -o out.png",
        "apply colour.ppm -f gaussian:sigma=-1 -o out.png",
        COPY,
        COPY + " -o out.png --no-such-option",
        COPY + " -o colour.ppm",
        "apply colour.ppm colour.png -f copy -o out/ --format png",
        COPY + " -o out.png --device no-such-device",
        "CLFILTER_DEVICE=no-such-device " + COPY + " -o out.png",
    ),
]

GROUPS = {"commands": COMMANDS, "files": FILES, "filters": FILTERS, "kernels": KERNELS}
