"""What the second release added."""

from cases import Case, each, filtered, plain

GRAVITIES = "center north south west east northwest northeast southwest southeast"
COLOURS = "white black gray red green blue transparent"
PAIRED = "add subtract multiply divide difference min max blend".split()

FILTERS = [
    *filtered(
        *(
            f"{name}:radius=2:shape={s}"
            for name in ("tophat", "blackhat")
            for s in ("square", "disk")
        ),
        "laplacian:sign=clfilter",
        "laplacian:sign=opencv",
        "laplacian:output=signed -f abs -f depth:type=8:raw=no",
        "depth:type=16:raw=yes",
        *(f"mask:picture=near.ppm -f channel:name={name}" for name in "rgba"),
        "gray -f rgb",
        "gray -f keep:name=g -f invert -f keep:i -f merge:pictures=@g,@i,@g",
        "invert -f use:picture=@input",
        "save:suffix=-first:format=tif:quality=80 -f invert",
        *each("crop:size=6x4:exact=yes:gravity={}", GRAVITIES),
        "crop:size=60x4:exact=no",
        *each("pad:size=16x12:exact=yes:gravity={}", GRAVITIES),
        "pad:size=10x12:exact=no",
        *each("pad:margin=1:border=color:color={}", COLOURS),
        *each("pad:margin=2:border={}", "clamp mirror zero"),
        *(f"pad:2:color={c} -f trim:tolerance=3:color={c}:what=margin" for c in COLOURS.split()),
        "pad:2:color=white -f trim:what=auto",
        "threshold -f despeckle:area=2:specks=dark:level=128",
        "threshold -f despeckle:specks=light",
    ),
    *filtered(
        *(f"{name}:picture=near.ppm:raw={raw}" for name in PAIRED for raw in ("no", "yes")),
        "invert -f blend:@input:amount=0.3",
        *each("log:sigma=1:sign={} -f normalize -f depth:8", "clfilter opencv"),
        "dog:sigma=1:sigma2=2 -f normalize:low=1:high=99 -f depth:8",
        "normalize:min=40:max=200",
        *each("srgb:from={}", "tagged srgb linear display-p3 adobe-rgb"),
        *each("linear:from={} -f srgb", "tagged srgb linear"),
        *each("resize:cover=4x8:gravity={}", GRAVITIES),
        *each("thumbnail:cover=8x3:gravity={}", GRAVITIES),
        "resize:short=5",
        "thumbnail:fit=7x7",
        *each("overlay:picture=near.ppm:margin=1:opacity=0.8:scale=0.4:gravity={}", GRAVITIES),
        *each("rotate:20:expand=yes:background={}", COLOURS),
        "rotate:20:expand=no",
        tolerance=1,
    ),
    # A level's step in the index is several in a colour.
    *filtered(
        *each("gray -f colormap:map={}:min=0:max=255", "auto viridis inferno coolwarm"),
        "gray -f colormap:low=0:high=100",
        tolerance=3,
    ),
    # A level page, in a frame.
    *filtered(
        *each("deskew:limit=5:edges=no:background={}", COLOURS),
        "deskew:edges=yes",
        "pad:3:color=black -f trim:what=frame",
        source="page.pgm",
    ),
]

TO = "apply colour.ppm -o"

FILES = [
    *plain(
        *each(TO + " out/ --format {}", "npy pfm"),
        TO + " out/ --format avif --quality 100",
        TO + " out.npy -f depth:type=float:raw=yes --depth float",
        "apply colour.png -o out.png --strip-location",
        "apply folder/inner/c.ppm --base folder -o out/",
        "apply colour.ppm near.ppm --join -o out.tif",
        "apply pages.tif --split -o out.png --json",
        "apply colour.png -f invert --in-place --allow-loss",
        "apply colour.ppm --recipe stored/version_1.recipe -o out.png",
        # The journal is that of a run which replaced one of the two files.
        "apply stored/resumed -f invert --in-place --json",
    ),
    *plain(
        *each(TO + " out.jpg --codec {}", "auto host device"),
        *each(TO + " out.jpg {}", "--optimize --progressive"),
        tolerance=2,  # JPEG leaves a decoder's rounding open.
    ),
    Case("apply - -f invert -o -", stdin="colour.png", stdout="picture"),
]

SOURCE = "-I include -D GAIN=2 --redefine GAIN=1 --build-option -cl-mad-enable"
TUNE = f"tune negate.cl {SOURCE} --try @local=4x4,8x2"

KERNELS = [
    *plain(
        f"apply colour.ppm -f negate.cl {SOURCE} -o out.png",
        *each(f"check {{}} negate.cl {SOURCE}", "-f --filter"),
        f"check --recipe stored/kernel.recipe {SOURCE}",
        *each(f"verify {{}} negate.cl {SOURCE} --against invert --input colour.ppm", "-f --filter"),
        f"verify --recipe stored/kernel.recipe {SOURCE} --against invert --input colour.ppm"
        " --relative-tolerance 0.001",
        f"launch add.cl @kernel=add --global 3 a=1,2,3 b=1,2,3 sum=out:3 bias=0 {SOURCE}"
        " --expect sum=2,4,6.001 --relative-tolerance 0.01 --save sum=sum.npy --json",
    ),
]

COMMANDS = [
    *plain(
        *each("tune {}", "-h --help"),
        f"{TUNE} --input colour.ppm --tolerance 0 --relative-tolerance 0 --timeout 50 --json -v",
        f"{TUNE} --size 32x16 --pixels rgba8 --translucent --encoding UTF-8 --device auto -q",
        f"{TUNE} --size 32x16 --no-cache --quiet",
        f"{TUNE} --size 32x16 --verbose",
        f"bench --recipe stored/kernel.recipe {SOURCE} --input colour.ppm --against invert",
    ),
]

GROUPS = {"commands": COMMANDS, "files": FILES, "filters": FILTERS, "kernels": KERNELS}
