"""Batches, the random filters, and the very bytes of torchvision."""

import io
import itertools
import time
from pathlib import Path

import clfilter
import numpy as np
import pytest
from clfilter import Chain
from colour_files import press_profile
from helpers import coded, command, kernel, noise, photo, same
from PIL import Image
from torchvision import transforms

MEAN, STD = (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)
CROP = Chain("rgb", "resize:short=64:like=torchvision", "crop:size=56x56:like=torchvision")


def jpegs():
    sizes = [(125, 94), (94, 125), (64, 67), (31, 200), (333, 250), (40, 40), (69, 64), (9, 1000)]
    kinds = [{"subsampling": each} for each in (0, 1, 2)] + [{"progressive": True}]
    files = [coded(photo(*size), **kind) for size, kind in itertools.product(sizes, kinds)]
    return [*files, coded(photo(90, 70).convert("L")), coded(photo(90, 70).convert("CMYK"))]


@pytest.mark.parametrize("options", [{}, {"shape": "gpu"}, {"codec": "device"}])
def test_the_bytes_and_floats_of_torchvision(options):
    steps = [transforms.Resize(64), transforms.CenterCrop(56), transforms.ToTensor()]
    theirs = transforms.Compose([*steps, transforms.Normalize(MEAN, STD)])
    files = jpegs()
    expected = np.stack([theirs(Image.open(io.BytesIO(file)).convert("RGB")) for file in files])
    batches = list(CROP.standardize(MEAN, STD).batches(files, 16, out_axes="ncyx", **options))
    assert [batch.indices for batch in batches] == [[*range(16)], [*range(16, 32)], [32, 33]]
    same(np.concatenate([batch.array for batch in batches]), expected)


def test_paths_of_any_spelling_among_other_inputs(tmp_path):
    pictures = [noise(8, 8, 3) // (i + 1) for i in range(5)]
    names = ["\u6027\u80fd.png", "caf\udce9.png", "a b.png"]
    paths = [tmp_path / name for name in names]
    for path, picture in zip(paths, pictures[::2], strict=True):
        Image.fromarray(picture).save(path)
    inputs = [str(paths[0]), pictures[1], paths[1], pictures[3], str(paths[2])]
    (batch,) = Chain("rgb").batches(inputs, 5)
    same(batch.array, np.stack(pictures))
    with pytest.raises(clfilter.UsageError, match=r"'a\\x00b' has a NUL"):
        next(Chain("rgb").batches([*inputs, "a\0b"], 5))


@pytest.mark.parametrize("channels", [1, 2, 3, 4])
@pytest.mark.parametrize("method", ["bilinear", "bicubic", "lanczos", "area"])
def test_each_of_pillows_methods(method, channels):
    array = noise(45, 61, channels).squeeze()
    theirs = getattr(Image, "BOX" if method == "area" else method.upper())
    for size in [(20, 13), (100, 45), (61, 90), (1, 1)]:
        chain = Chain().resize(*size, method=method, like="torchvision")
        same(chain(array, axes="yxs"[: array.ndim]), Image.fromarray(array).resize(size, theirs))


def test_a_file_is_read_as_pillow_opens_it():
    exif = Image.Exif()
    exif[0x0112] = 6
    turned = coded(photo(90, 70), exif=exif) + b"trailing bytes"
    same(CROP(turned), CROP(Image.open(io.BytesIO(turned))))
    same(CROP(turned, turn=True), CROP(clfilter.read(turned)))
    inks = photo(90, 70).convert("CMYK")
    printed = coded(inks, icc_profile=press_profile())
    assert (clfilter.read(printed) != clfilter.read(coded(inks))).any()
    same(CROP(printed), CROP(Image.open(io.BytesIO(printed)).convert("RGB")))


def test_center_crop_rounds_and_pads_as_torchvision():
    for height, width in itertools.product(range(3, 14), (2, 7, 9, 11)):
        array = noise(height, width)
        theirs = transforms.CenterCrop((8, 6))(Image.fromarray(array))
        same(clfilter.apply(array, "crop:size=6x8:like=torchvision"), theirs)


def test_what_torchvision_has_no_bytes_for():
    with pytest.raises(clfilter.FileError, match="depth:8"):
        CROP(noise(9, 9, dtype=np.uint16))
    with pytest.raises(clfilter.FileError, match="rgb"):
        Chain().standardize(MEAN, STD)(noise(9, 9))


@pytest.mark.parametrize("in_worker", [False, True])
def test_a_bad_input_is_raised_at_its_batch_or_skipped(in_worker):
    chain = Chain(kernel() if in_worker else "invert")
    arrays = [noise(40, 50, seed=i) for i in range(9)]
    inputs = [coded(Image.fromarray(array), "PNG") for array in arrays]
    Path("1.png").write_bytes(inputs[1])
    inputs[1:7] = "1.png", arrays[2], inputs[3][:900], "absent.png", b"text", arrays[6]
    batches = chain.batches(inputs, 2)
    same(next(batches).array, ~np.stack(arrays[:2]))
    with pytest.raises(clfilter.FileError, match="input 3: .*truncated"):
        next(batches)
    with pytest.warns(clfilter.Warning, match="skipped") as caught:
        batches = list(chain.batches(inputs, 2, errors="skip"))
    assert [str(each.message).split(":")[0] for each in caught] == [
        "input 3",
        "absent.png",
        "input 5",
    ]
    assert [batch.indices for batch in batches] == [[0, 1], [2], [6, 7], [8]]
    for array, indices in batches:
        same(array, ~np.stack(arrays)[indices])


@pytest.mark.parametrize("errors", ["raise", "skip"])
def test_pictures_that_are_unlike_are_never_skipped(errors):
    with pytest.raises(
        clfilter.UsageError, match=r"input 0 gives \(5, 5\).*input 2 gives \(5, 6\)"
    ):
        list(Chain().batches([noise(5, 5), noise(5, 5), noise(5, 6)], 3, errors=errors))


@pytest.mark.parametrize(
    ("filters", "jobs", "size", "first_unread"),
    [([], 2, 10, 5), ([], 8, 2, 23), (["resize:width=4000"], 8, 2, 8)],
)
def test_it_works_ahead_but_not_far(filters, jobs, size, first_unread):
    paths = [Path(f"{i}.pgm") for i in range(30 * size)]
    for path in paths:
        path.write_text("P2 1 1 255 1\n")
    batches = Chain(*filters, jobs=jobs).batches(paths, size)
    assert next(batches).array.max() == 1
    time.sleep(1)
    for path in paths:
        path.write_text("P2 1 1 255 2\n")
    values = [int(batch.array.max()) for batch in batches]
    assert values[0] == 1 and set(values[first_unread:]) == {2}


def test_an_endless_iterator_draws_as_a_list_does():
    chain, array = Chain("random-crop:2x2", seed=5), noise(9, 9)
    endless = list(itertools.islice(chain.batches(itertools.repeat(array), 700), 4))
    assert endless[3].indices == [*range(2100, 2800)]
    same(endless[3].array[:3], next(chain.batches([array] * 3, 3, index=2100)).array)
    same(endless[3].array[1], chain(array, index=2101))
    same(endless[0].array[:4], chain(np.stack([array] * 4), axes="nyx"))
    assert list(chain.batches([], 4)) == []


def test_a_photo_and_its_mask_get_the_same_draw():
    y, x = np.mgrid[:90, :120].astype(np.uint8)
    for folder in ("photos/a", "masks/a"):
        Path(folder).mkdir(parents=True)
    for i in range(20):
        Image.fromarray(np.dstack([x, y, x])).save(f"photos/a/{i}.tif")
        Image.fromarray(x).save(f"masks/a/{i}.png")
    draw = ["-r", "-f", "random-crop:32x32:area=0.08,1", "-f", "random-flip", "--join"]
    command("apply", "photos", *draw, "--seed", 3, "-o", "photos.npy")
    command("apply", "masks", *draw, "--seed", 3, "--labels", "-o", "masks.npy")
    command("apply", "masks", *draw, "--seed", 4, "--labels", "-o", "others.npy")
    photos, masks = np.load("photos.npy"), np.load("masks.npy")
    assert np.abs(photos[..., 0].astype(int) - masks).max() <= 1
    assert len({mask.tobytes() for mask in [*masks, *np.load("others.npy")]}) > 35
    chain = Chain("random-crop:32x32:area=0.08,1", "random-flip", seed=3, base="photos")
    same(next(chain.batches(sorted(map(str, Path("photos/a").iterdir())), 20)).array, photos)


def test_the_draws_are_even():
    places = np.arange(100, dtype=np.uint8).reshape(10, 10)
    chain = Chain().random_crop((8, 7)).random_flip(chance=0.25)
    crops = next(chain.batches([places] * 2400, 2400)).array
    starts, counts = np.unique(crops.min((1, 2)), return_counts=True)
    assert starts.tolist() == [10 * y + x for y in range(4) for x in range(3)]
    assert 150 < counts.min() and counts.max() < 250
    assert 530 < np.sum(crops[:, 0, 0] > crops[:, 0, 1]) < 670


def test_a_stack_shares_one_draw_and_a_lone_array_needs_a_seed():
    stack = clfilter.apply(np.stack([noise(30, 30)] * 5), "random-crop:4x4", axes="zyx", seed=1)
    assert (stack == stack[0]).all()
    with pytest.warns(clfilter.Warning, match="seed or index"):
        clfilter.apply(noise(9, 9), "random-flip")


def test_an_iterator_may_fill_one_buffer_again_and_again():
    def frames():
        frame = np.zeros((4, 4), np.uint8)
        for frame[:] in range(6):
            yield frame

    assert [batch.array[:, 0, 0].tolist() for batch in Chain().batches(frames(), 3)] == [
        [0, 1, 2],
        [3, 4, 5],
    ]
    with pytest.raises(clfilter.UsageError, match="one picture"):
        Chain().batches(noise(9, 9, 3), 3)


def test_with_an_index_files_draw_as_arrays_do():
    clfilter.write("a.png", array := noise(30, 30))
    chain = Chain("random-crop:4x4", index=7)
    crops = next(chain.batches(["a.png"] * 4, 4)).array
    same(crops, next(chain.batches([array] * 4, 4)).array)
    same(crops[1], chain("a.png", index=8))
    assert len({crop.tobytes() for crop in crops}) == 4


def test_a_worker_gets_a_long_list_in_parts():
    arrays = [np.broadcast_to(np.full((1, 2000), i, np.uint8), (2000, 2000)) for i in range(40)]
    batches = Chain("crop:0:0:8:8", kernel()).batches(arrays, 7)
    assert [int(each[0, 0]) for batch in batches for each in batch.array] == [
        255 - i for i in range(40)
    ]


def test_a_tiff_is_turned_as_pillow_turns_it():
    turned = coded(photo(90, 70), "TIFF", tiffinfo={0x0112: 6})
    same(CROP(turned), CROP(np.rot90(np.array(photo(90, 70)), -1)))
