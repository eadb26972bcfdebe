"""Floats and wide integers in TIFF, .npy and PFM, against NumPy, tifffile and OpenCV."""

import itertools
import os
from pathlib import Path

import numpy as np
import tifffile
from support import chain, noise, read, reals, tool, write
from tiff_support import GEO_KEYS, TiffCase, planes, tags_of

TYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8"]


def numbers(dtype, *shape):
    """Of those that a float holds exactly."""
    if np.dtype(dtype).kind == "f":
        return reals(*shape).astype(dtype)
    limits = np.iinfo(dtype)
    low, high = max(limits.min, -(2**24)), min(limits.max, 2**24)
    return np.random.default_rng(3).integers(low, high + 1, shape).astype(dtype)


class Npy(TiffCase):
    def test_every_type_and_order_comes_back(self):
        Path("in").mkdir()
        arrays = {}
        shapes = [(7, 9), (7, 9, 1), (7, 9, 3), (5, 7, 19), (2, 3, 7, 9, 3)]
        for dtype, order, layout, shape in itertools.product(TYPES, "<>", "CF", shapes):
            name = f"{len(arrays)}.npy"
            arrays[name] = numbers(dtype, *shape)
            np.save(f"in/{name}", np.array(arrays[name], order + dtype, order=layout))
        done = self.clfilter("apply", "in", "-f", "copy", "-o", "out/")
        self.assertNotIn("warning", done.stderr)
        for name, array in arrays.items():
            self.equal(np.load(f"out/{name}"), array)

    def test_a_page_of_a_fortran_array(self):
        array = reals(2, 3, 5, 6)
        self.equal(
            self.through(np.asfortranarray(array), "copy", options=["--page=5"]), array[1, 1]
        )

    def test_later_versions_of_the_header(self):
        for version in [(2, 0), (3, 0)]:
            with open("a.npy", "wb") as file:
                np.lib.format.write_array(file, reals(5, 6), version)
            self.copy("a.npy", "b.npy")
            self.equal(np.load("b.npy"), reals(5, 6))

    def test_a_mask_of_booleans_is_black_and_white(self):
        np.save("a.npy", noise(1) > 99)
        self.same(self.decoded("a.npy"), (noise(1) > 99).astype(np.uint8) * 255)

    def test_doubtful_shapes_say_what_was_assumed(self):
        for shape, words in [
            ((3, 20, 30), "read as 3 pages of 30x20 gray32f"),
            ((20, 30, 6), "read as 20 pages of 6x30"),
            ((2, 30, 3), "taken for channels"),
        ]:
            np.save("a.npy", reals(*shape))
            self.assertIn(words, self.copy("a.npy", "b.npy"))

    def test_what_is_no_picture_is_refused(self):
        for array, words in [
            (np.array([[{"a": 1}]], object), "pickled"),
            (np.zeros((2, 2), "f4,i4"), "records"),
            (np.zeros((2, 2), "c8"), "'<c8'"),
            (np.zeros(5), "shape (5,) is no picture"),
            (np.zeros((0, 5)), "is no picture"),
        ]:
            np.save("a.npy", array)
            self.assertRegex(self.copy("a.npy", "b.npy", status=1), "a.npy: cannot read")
            self.assertIn(words, self.copy("a.npy", "b.npy", status=1))
        np.save("a.npy", reals(20, 30))
        os.truncate("a.npy", 1000)
        self.assertIn("truncated", self.copy("a.npy", "b.npy", status=1))
        self.assertFalse(Path("b.npy").exists())
        self.copy("a.npy", "b.npy", "--lenient")
        self.assertEqual(np.isnan(np.load("b.npy")).all(axis=1).tolist(), [False] * 7 + [True] * 13)

    def test_axes_pass_through_a_tiff(self):
        np.save("a.npy", reals(2, 5, 20, 30))
        self.copy("a.npy", "a.tif")
        self.equal(tifffile.imread("a.tif"), reals(2, 5, 20, 30))
        self.copy("a.tif", "b.npy")
        self.equal(np.load("b.npy"), reals(2, 5, 20, 30))


class Tiff(TiffCase):
    def test_every_type_and_layout_comes_back(self):
        Path("in").mkdir()
        arrays = {}
        layouts = [{}, {"byteorder": ">"}, {"tile": (16, 16)}, {"compression": "zlib"}]
        for dtype, layout, planar in itertools.product(TYPES, layouts, [False, True]):
            name = f"{len(arrays)}.tif"
            array = arrays[name] = numbers(dtype, 21, 37, *([3] if planar else []))
            if planar:
                array = arrays[name] = array.transpose(2, 0, 1)
                layout = {**layout, "photometric": "rgb", "planarconfig": "separate"}
            tifffile.imwrite(f"in/{name}", array, **layout)
        done = self.clfilter("apply", "in", "-f", "copy", "-o", "out/")
        self.assertNotIn("warning", done.stderr)
        for name, array in arrays.items():
            self.equal(tifffile.imread(f"out/{name}"), array)

    def test_the_predictor_for_floats(self):
        tifffile.imwrite("plain.tif", reals(21, 37))
        tool("tiffcp", "-c", "zip:3", "plain.tif", "a.tif")
        self.copy("a.tif", "b.tif")
        self.equal(read("b.tif"), reals(21, 37))

    def test_numbers_that_a_float_cannot_hold_get_one_warning(self):
        for array in (np.full((3, 9, 9), 2**24 + 1, "i4"), np.full((3, 9, 9), 0.1)):
            tifffile.imwrite("a.tif", array, photometric="minisblack")
            self.assertEqual(self.filtered("dilate").count("warning"), 1)
            self.loses("last digits", chain="dilate")

    def test_integers_are_written_back_only_while_they_are_counts(self):
        array = numbers("i2", 21, 37) // 16
        tifffile.imwrite("a.tif", array)
        self.filtered("brightness:2")
        self.equal(tifffile.imread("b.tif"), array * 2)
        self.filtered("copy", "--depth", "float")
        self.equal(tifffile.imread("b.tif"), array.astype("f4"))
        self.filtered("normalize")
        self.close(tifffile.imread("b.tif"), (array - array.min()) / np.ptp(array), [0, 1])

    def test_the_type_follows_in_an_ome_description(self):
        tifffile.imwrite("a.tif", planes(2, 5, 20, 30), ome=True, metadata={"axes": "CZYX"})
        self.filtered("depth:float:raw=yes")
        with tifffile.TiffFile("b.tif") as tiff:
            self.assertIn('Type="float"', tiff.ome_metadata)
            self.assertEqual(tiff.series[0].axes, "CZYX")
            self.equal(tiff.asarray(), planes(2, 5, 20, 30).astype("f4"))

    def test_each_band_is_filtered_as_grey(self):
        names = "".join(f'<Item name="DESCRIPTION" sample="{i}">b{i}</Item>' for i in range(6))
        tags = [GEO_KEYS, (42112, "s", 0, f"<GDALMetadata>{names}</GDALMetadata>")]
        for dtype, count, planar in itertools.product(["u2", "i2", "f4"], [2, 3, 6], [False, True]):
            with self.subTest(dtype=dtype, count=count, planar=planar):
                array = numbers(dtype, 21, 37, count)
                tifffile.imwrite(
                    "a.tif",
                    array.transpose(2, 0, 1) if planar else array,
                    photometric="minisblack",
                    planarconfig="separate" if planar else "contig",
                    extrasamples=["unspecified"] * (count - 1),
                    extratags=tags if count == 6 else [],
                )
                self.assertNotIn(".tif", self.filtered("gray flip save:-kept:npy dilate"))
                order = (2, 0, 1) if planar else (0, 1, 2)
                self.equal(np.load("b-kept.npy"), array[:, ::-1].transpose(order))
                wider = np.pad(array[:, ::-1], ((1, 1), (1, 1), (0, 0)), "edge")
                windows = np.lib.stride_tricks.sliding_window_view(wider, (3, 3), (0, 1))
                self.equal(tifffile.imread("b.tif"), windows.max(axis=(3, 4)).transpose(order))
                if count == 6:
                    self.assertIn('sample="5">b5', tags_of("b.tif")[42112])

    def test_a_chain_that_names_colours_has_three_bands_for_them(self):
        array = reals(21, 37, 5)
        options = {"photometric": "minisblack", "planarconfig": "contig"}
        tifffile.imwrite("a.tif", array[..., :3], **options)
        for filters in ("channel:r keep:r use:@input channel:g subtract:@r", "expr:g-r channel:b"):
            self.filtered(filters)
            self.equal(tifffile.imread("b.tif"), array[..., 1] - array[..., 0])
        tifffile.imwrite("a.tif", array, **options)
        self.assertIn("all mean the first", self.filtered("channel:g"))

    def test_a_picture_with_bands_goes_band_by_band(self):
        options = {"photometric": "minisblack", "planarconfig": "contig"}
        for count in (3, 5):
            tifffile.imwrite("a.tif", reals(600, 700, count), **options)
            tifffile.imwrite("dark.tif", reals(600, 700, count, seed=2), **options)
            for limit in ("1G", "16M"):  # The second leaves no room to hold all bands.
                self.assertEqual(self.filtered("subtract:dark.tif", "--max-memory", limit), "")
                self.equal(
                    tifffile.imread("b.tif"),
                    reals(600, 700, count) - reals(600, 700, count, seed=2),
                )
        tifffile.imwrite("a.tif", reals(600, 700))
        done = self.clfilter("apply", "a.tif", "-f", "add:dark.tif", "--in-place", status=1)
        self.assertIn("it has 0 further bands, and 'dark.tif' has 4", done.stderr)

    def test_bands_keep_their_places_around_alpha(self):
        array = planes(21, 37, 6)
        kinds = ["unspecified", "unassalpha", "unspecified"]
        tifffile.imwrite(
            "a.tif", array, photometric="rgb", planarconfig="contig", extrasamples=kinds
        )
        self.filtered("invert")
        self.equal(tifffile.imread("b.tif"), np.where(np.arange(6) == 4, array, 65535 - array))
        self.assertEqual(tags_of("b.tif")[338], (0, 2, 0))
        self.replaced("a.tif")
        self.assertIn("2 further bands", self.copy("a.tif", "b.png"))
        self.assertIn("2 further bands", self.filtered("sepia"))
        names = [channel["name"] for channel in self.json("stats", "a.tif")["channels"]]
        self.assertEqual(names, ["red", "green", "blue", "band4", "alpha", "band6"])


class Conversions(TiffCase):
    def test_pfm(self):
        for array in (reals(21, 37), reals(21, 37, 3)):
            write("a.pfm", array)
            self.filtered("flip", source="a.pfm", target="b.pfm")
            self.equal(read("b.pfm"), array[:, ::-1])
            self.copy("a.pfm", "b.npy")
            self.equal(np.load("b.npy"), array)
        Path("a.pfm").write_bytes(b"Pf\n2 2\n1.0\n" + np.arange(4, dtype=">f4").tobytes())
        self.copy("a.pfm", "b.npy")
        self.assertEqual(np.load("b.npy").tolist(), [[2, 3], [0, 1]])

    def test_white_stays_white_unless_raw(self):
        array = np.array([[0, 300, 65535]], np.uint16)
        expected = (array / 65535).astype("f4")
        self.equal(self.through(array, "depth:float"), expected)
        self.equal(self.through(array, "copy", options=["--depth=float"]), expected)
        self.equal(self.through(array, "depth:float:raw=yes"), array.astype("f4"))
        self.equal(self.through(array.astype("f4"), "depth:16:raw=yes"), array)

    def test_fractions_survive_a_file_of_integers(self):
        labels = np.arange(12).reshape(3, 4)
        np.save("half.npy", np.full((3, 4), 0.5, "f4"))
        np.save("labels.npy", labels)
        for name in ("multiply:half.npy", "expr:v*0.5f"):
            self.equal(self.through(labels, name), (labels / 2).astype("f4"))
        self.equal(self.through(labels, "add:labels.npy"), 2 * labels)

    def test_integers_that_meet_a_file_of_floats_get_a_warning(self):
        tifffile.imwrite("a.tif", np.full((3, 4), 300, "u2"))
        tifffile.imwrite("dark.tif", np.full((3, 4), 100.5, "f4"))
        self.assertIn("raw=yes", self.filtered("subtract:dark.tif"))
        self.assertEqual(self.filtered("subtract:dark.tif:raw=yes"), "")
        self.equal(tifffile.imread("b.tif"), np.full((3, 4), 199.5, "f4"))

    def test_the_depth_of_a_picture_is_not_that_of_the_values_beside_it(self):
        np.save("a.npy", reals(5, 6))
        self.filtered("save:format=npy normalize", "--depth=8", source="a.npy", target="b.png")
        self.equal(np.load("b.npy"), reals(5, 6))

    def test_floats_that_become_integers_are_counted(self):
        np.save("a.npy", np.array([[[-1, 0, 0.5, 1, 2, np.inf, np.nan]] * 5] * 2, "f4"))
        for words in (["-f", "copy", "--depth=8"], ["-f", "depth:8"]):
            messages = self.clfilter("apply", "a.npy", *words, "-o", "b.tif").stderr
            self.assertRegex(messages, "30 samples clipped, and 10 NaNs .* normalize")
            self.assertEqual(messages.count("clipped"), 1)
            self.assertEqual(tifffile.imread("b.tif")[1, 0].tolist(), [0, 0, 128, 255, 255, 255, 0])

    def test_a_format_without_floats_gets_the_depth_of_the_source(self):
        for dtype in (np.uint8, np.uint16):
            write("a.png", noise(3, dtype))
            filters = chain("depth:float", "gamma:0.25", "gamma:4")
            self.assertEqual(self.clfilter("apply", "a.png", *filters, "-o", "b.png").stderr, "")
            self.same(read("b.png"), noise(3, dtype))

    def test_compare_and_stats(self):
        a = reals(21, 37, 3)
        a[0, 0, 0] = np.nan
        b = a.copy()
        b[3, 4, 1] += 0.25
        np.save("a.npy", a)
        np.save("b.npy", b)
        found = self.json("compare", "a.npy", "b.npy", "--tolerance", "0.26")
        self.assertAlmostEqual(found["max_difference"], 0.25, 6)
        self.assertEqual((found["pixels"], found["differing_pixels"]), ("rgb32f", 1))
        self.clfilter("compare", "a.npy", "b.npy", "--tolerance", "2.4e-1", status=1)
        np.save("b.npy", np.nan_to_num(a))
        self.clfilter("compare", "a.npy", "b.npy", "--tolerance", "1e30", status=1)

        red, values = (
            self.json("stats", "a.npy")["channels"][0],
            a[..., 0].ravel()[1:].astype(float),
        )
        np.testing.assert_allclose(
            [red[name] for name in ("min", "max", "mean", "deviation", "non_finite")],
            [values.min(), values.max(), values.mean(), values.std(), 1],
        )
