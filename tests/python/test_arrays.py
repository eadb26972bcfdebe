"""Arrays, bytes and paths in; arrays and files out."""

import copy
import json
import pickle
import tracemalloc
from pathlib import Path

import clfilter
import cv2
import numpy as np
import pytest
from clfilter import Chain
from helpers import coded, command, noise, photo, same
from PIL import Image

VIEWS = {
    "part": lambda a: a[3:-2, 5:-1],
    "every other": lambda a: a[::2, ::3],
    "backward": lambda a: a[::-1, ::-1, ::-1],
    "transposed": lambda a: a.transpose(1, 0, 2),
    "one channel": lambda a: a[..., 1],
    "Fortran's": np.asfortranarray,
    "broadcast": lambda a: np.broadcast_to(a[:1], a.shape),
    "one number": lambda a: np.broadcast_to(a[0, 0, 0], a.shape),
    "big-endian": lambda a: a.astype(a.dtype.newbyteorder(">")),
    "a field": lambda a: np.rec.fromarrays([a, a], [("x", "u1"), ("y", a.dtype)])["y"],
}
# Threads share the copies of the second.
SIZES = [(21, 37), (521, 637)]


@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16, np.float32])
@pytest.mark.parametrize("view", VIEWS)
def test_any_strides(view, dtype, size):
    array = VIEWS[view](noise(*size, 3, dtype=dtype))
    expected = cv2.medianBlur(np.array(array, dtype, order="C"), 3)
    same(clfilter.apply(array, "median:1"), expected)


@pytest.mark.parametrize("row", [0, 250, 499])
def test_one_number_that_is_rounded_gets_a_warning(row):
    array = np.ones((500, 500))
    array[row, 7] = 0.1
    with pytest.warns(clfilter.Warning, match="last digits"):
        same(clfilter.apply(array, "dilate:1")[row], np.ones(500))


def test_a_view_is_not_copied():
    array = noise(900, 1000, 3)[::-1, ::2, ::-1]
    tracemalloc.start()
    result = clfilter.apply(array, "invert")
    assert tracemalloc.get_traced_memory()[1] < array.size / 10
    tracemalloc.stop()
    same(result, ~array)


@pytest.mark.parametrize("view", ["part", "every other", "backward", "transposed", "Fortran's"])
@pytest.mark.parametrize("size", SIZES)
def test_into_a_given_array_and_nowhere_else(view, size):
    whole = np.zeros((*size, 3), np.uint8)
    out = VIEWS[view](whole)
    array = noise(*out.shape) // 2
    assert clfilter.apply(array, "invert", out=out) is out
    same(out, ~array)
    assert np.count_nonzero(whole) in (0, out.size)


@pytest.mark.parametrize("height", [40, 1500])
def test_the_output_may_be_the_input(height):
    array = noise(height, 1000, 3)
    expected = cv2.medianBlur(array, 3)[::-1]
    clfilter.apply(array, "median:1", out=array[::-1])
    same(array, expected)


@pytest.mark.parametrize(
    "out", [np.zeros((4, 6), np.uint8), np.zeros((4, 5)), [[0] * 5] * 4, np.zeros((4, 5), ">u2")]
)
def test_an_output_that_does_not_suit(out):
    with pytest.raises(clfilter.UsageError, match="out"):
        clfilter.apply(noise(4, 5) | 1, "copy", out=out)
    assert not np.any(out)


@pytest.mark.parametrize(
    "array, cause",
    [
        (np.zeros((0, 4)), "empty"),
        (np.zeros(4), "no picture"),
        (np.zeros((4, 4), complex), "complex"),
        (None, "NoneType"),
        (np.ma.masked_equal(np.eye(3), 0), "mask"),
        (b"", "the bytes"),
        ("absent.png", "absent.png"),
        ("a\0b", "NUL"),
        ("-", "./-"),
    ],
)
def test_what_is_no_picture(array, cause):
    with pytest.raises(clfilter.Error, match=cause):
        clfilter.apply(array, "copy")


@pytest.mark.parametrize(
    "shape, dtype, filters, options",
    [
        ((5, 20, 30), np.uint16, ["autocontrast"], {"axes": "zyx"}),
        ((5, 2, 20, 30), np.uint16, ["median:1", "project:max"], {"axes": "zcyx"}),
        ((6, 20, 30), np.float32, ["expr:b1 - b6"], {"axes": "cyx"}),
        ((20, 30, 3), np.uint8, ["flip"], {"out_axes": "cyx"}),
        ((20, 30), np.int64, ["resize:50%"], {"labels": True}),
        ((20, 30), np.int16, ["median:1"], {"nodata": 3}),
        ((3, 20, 30, 3), np.uint8, ["random-crop:9x9"], {"axes": "nyxs", "select": "n=2-3"}),
    ],
)
def test_an_array_means_what_its_file_does(shape, dtype, filters, options):
    array = noise(*shape, dtype=dtype) if dtype != np.int64 else noise(*shape).astype(dtype) << 40
    np.save("in.npy", array)
    words = [w for each in filters for w in ("-f", each)]
    for name, value in options.items():
        words += ["--" + name.replace("_", "-"), *([] if value is True else [value])]
    command("apply", "in.npy", *words, "-o", "out.npy")
    same(clfilter.apply("in.npy", *filters, **options), np.load("out.npy"))
    if "random" not in filters[0]:
        same(clfilter.apply(array, *filters, **options), np.load("out.npy"))


def test_read_and_write():
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "a maker"
    Path("é.jpg").write_bytes(content := coded(photo(40, 30), exif=exif))
    stored = np.array(Image.open("é.jpg"))
    same(clfilter.read(Path("é.jpg")), np.rot90(stored, -1))
    same(clfilter.read(content, no_turn=True), stored)
    clfilter.write("out.png", stored[..., ::-1])
    same(cv2.imread("out.png"), stored)
    clfilter.write("stack.tif", stack := noise(5, 20, 30, dtype=np.uint16), axes="zyx")
    same(cv2.imreadmulti("stack.tif", flags=-1)[1], stack)
    Chain("flip")(content, out="flipped.jpg", quality=50)
    assert Image.open("flipped.jpg").getexif()[0x010F] == "a maker"
    with pytest.warns(clfilter.Warning, match="no alpha") as caught:
        clfilter.write("clear.jpg", noise(8, 8, 4))
    assert caught[0].filename == __file__
    with pytest.raises(clfilter.UsageError, match="folder"):
        clfilter.write(".", stored)


def test_every_filter_has_a_method_with_its_help():
    for described in json.loads(command("filters", "--json")):
        method = getattr(Chain, described["name"].replace("-", "_"))
        assert described["summary"] in " ".join(method.__doc__.split())
        names = [
            name.rstrip("_") for name in method.__annotations__ if name not in ("self", "return")
        ]
        assert names == [each["name"].replace("-", "_") for each in described["parameters"]]


def test_methods_are_the_command_lines_text():
    start = Chain(border="mirror")
    chain = (
        start.gaussian(2)
        .resize(fit=(30, 20), enlarge=False)
        .pad(np.array([1, 2]))
        .expr("v > 0.5 ? 1 : v")
    )
    texts = (
        "gaussian:sigma=2",
        "resize:fit=30x20:enlarge=no",
        "pad:margin=1,2",
        "expr:v > 0.5 ? 1 : v",
    )
    assert start == Chain(border="mirror") != chain
    assert chain == Chain(*texts, border="mirror") == eval(repr(chain)) == copy.deepcopy(chain)
    same(pickle.loads(pickle.dumps(chain))(array := noise(40, 60)), chain(array))
    clfilter.write("a:b=c.png", array)
    assert not Chain().difference(Path("a:b=c.png"))(array).any()
    with pytest.raises(clfilter.UsageError, match="colon"):
        Chain().gaussian("2:radius=1")


def test_files_reports_each_and_goes_on_past_a_bad_one():
    Path("in/deep").mkdir(parents=True)
    for name in ("a.png", "deep/b.png"):
        clfilter.write(f"in/{name}", noise(9, 9))
    Path("in/bad.png").write_text("text")
    with pytest.raises(clfilter.FileError, match="in/bad.png") as caught:
        Chain("invert").files("in", "out/", recursive=True, format="tif")
    reports = pickle.loads(pickle.dumps(caught.value)).reports
    assert [each["status"] for each in reports] == ["ok", "failed", "ok"]
    assert list(reports[0]) == list(
        json.loads(command("apply", "in/a.png", "-o", "x.png", "--json"))
    )
    same(Image.open("out/deep/b.tif"), ~noise(9, 9))
    again = Chain("invert").files(["in"], "out/", format="tif", skip_existing=True, errors="skip")
    assert [each["status"] for each in again] == ["skipped", "failed"]
    with pytest.raises(clfilter.UsageError, match="input"):
        Chain("invert").files("in/a.png", "in/a.png")


@pytest.mark.parametrize("shape", [(1, 9), (4, 1), (3, 5)])
def test_a_mask_keeps_its_shape(shape):
    array, mask = noise(20, 30), noise(*shape) % 3
    expected = cv2.filter2D(array // 64, -1, mask, borderType=cv2.BORDER_REPLICATE)
    same(Chain().convolve(mask.tolist())(array // 64), expected)
    with pytest.raises(clfilter.UsageError, match="rows"):
        Chain().add(array)


@pytest.mark.parametrize("mode", ["P", "CMYK", "YCbCr", "HSV"])
def test_pillows_other_modes_are_not_taken_for_colours(mode):
    with pytest.raises(clfilter.UsageError, match=f"mode {mode}"):
        clfilter.apply(photo(9, 9).convert(mode), "rgb")


def test_channels_that_may_be_meant_as_colours_get_a_warning():
    array = noise(9, 9, 4, dtype=np.uint16)
    with pytest.warns(clfilter.Warning, match="yxs"):
        clfilter.apply(array, "invert")
    same(clfilter.apply(array, "invert", axes="yxs")[..., 3], array[..., 3])
    with pytest.warns(clfilter.Warning, match="colours are s"):
        clfilter.apply(noise(3, 9, 9), "gray", axes="cyx")
    assert clfilter.apply(noise(3, 9, 9), "gray", axes="syx").shape == (9, 9)


def test_files_follows_the_options_of_its_chain():
    clfilter.write("a.png", noise(9, 9))
    Path("list.txt").write_text("a.png\n")
    with pytest.raises(clfilter.FileError, match="nothing was joined"):
        Chain(join=True).files(["a.png", "absent.png"], "all.tif", errors="skip")
    assert Chain(files_from="list.txt").files([], "listed/")[0]["status"] == "ok"
    assert Chain().files(["a.png"], Path("new/"))[0]["output"] == "new/a.png"
