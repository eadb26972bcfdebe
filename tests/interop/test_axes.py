"""The axes of arrays and stacks, against NumPy and tifffile."""

import itertools
import os
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from scipy import ndimage
from support import Case, chain
from tiff_support import planes


def median(array, letters):
    return ndimage.median_filter(array, [3 if x in "yx" else 1 for x in letters], mode="nearest")


def described(path):
    with tifffile.TiffFile(path) as tiff:
        return tiff.series[0].axes, tiff.imagej_metadata or tiff.ome_metadata


def write_ome_set(values, axis="C"):
    """Files c0.ome.tif and c1.ome.tif, with the two slices of one channel or time point each."""
    uuid = "urn:uuid:00000000-0000-0000-0000-00000000000{}".format
    inside = "".join(
        f'<Channel ID="Channel:0:{c}" Name="dye{c}" SamplesPerPixel="1"/>' for c in range(2)
    ) + "".join(
        f'<TiffData First{axis}="{c}" IFD="0" PlaneCount="2">'
        f'<UUID FileName="c{c}.ome.tif">{uuid(c)}</UUID></TiffData>'
        for c in range(2)
    )
    for c in range(2):
        text = (
            '<?xml version="1.0"?><OME xmlns="http://www.openmicroscopy.org/Schemas/OME/2016-06" '
            f'UUID="{uuid(c)}"><Image ID="Image:0"><Pixels ID="Pixels:0" DimensionOrder="XYZCT" '
            f'Type="uint8" SizeX="6" SizeY="8" SizeZ="2" SizeC="{1 + (axis == "C")}" '
            f'SizeT="{1 + (axis == "T")}">{inside}'
            "</Pixels></Image></OME>"
        )
        tifffile.imwrite(f"c{c}.ome.tif", values[c], description=text, metadata=None)


class Axes(Case):
    def apply(self, source, filters, target, *options, status=0):
        words = ["apply", source, *chain(*filters), "-o", target, *options]
        return self.clfilter(*words, status=status).stderr

    def test_an_array_in_any_order_comes_back_in_it(self):
        sides = {"z": 2, "c": 5, "y": 7, "x": 6}
        for order in map("".join, itertools.permutations("zcyx")):
            with self.subTest(order):
                array = planes(*(sides[letter] for letter in order))
                for given in (array, np.asfortranarray(array), array.astype(">u2")):
                    result = self.through(given, "median", options=["--axes", order])
                    self.equal(result, median(array, order))

    def test_out_axes_gives_any_order(self):
        array = planes(2, 7, 6, 3, dtype=np.uint8)
        for order in map("".join, itertools.permutations("zyxc")):
            result = self.through(array, "copy", options=["--axes", "zyxs", "--out-axes", order])
            self.equal(result, array.transpose(["zyxc".index(letter) for letter in order]))
        large = planes(900, 1100, 3)
        result = self.through(large, "copy", options=["--out-axes", "ncyx"])
        self.equal(result, large.transpose(2, 0, 1)[None])
        np.save("a.npy", array)
        self.assertIn("pages", self.apply("a.npy", ["copy"], "b.npy", "--out-axes=cyx", status=1))
        self.assertIn(".npy", self.apply("a.npy", ["copy"], "b.tif", "--out-axes=ncyx", status=2))

    def test_a_join_has_an_axis_for_its_files(self):
        os.mkdir("in")
        array = planes(3, 7, 6, 3, dtype=np.uint8)
        for i, picture in enumerate(array):
            Image.fromarray(picture).save(f"in/{i}.png")
        self.apply("in", ["copy"], "a.npy", "--join", "--out-axes", "ncyx")
        self.equal(np.load("a.npy"), array.transpose(0, 3, 1, 2))
        stacks = planes(2, 5, 7, 6)
        for i, stack in enumerate(stacks):
            tifffile.imwrite(f"in/{i}.tif", stack, imagej=True, metadata={"axes": "ZYX"})
        self.apply("in", ["copy"], "a.npy", "--join", "--include=*.tif", "--out-axes=nczyx")
        self.equal(np.load("a.npy"), stacks[:, None])

    def test_only_the_fourth_of_four_bytes_is_alpha(self):
        for channels, dtype, options, is_alpha in [
            (4, np.uint8, [], True),
            (4, np.uint8, ["--axes", "yxc"], False),
            (4, np.uint16, [], False),
            (4, np.uint16, ["--axes", "yxs"], True),
            (2, np.uint8, [], False),
        ]:
            array = planes(9, 8, channels, dtype=dtype)
            expected = ~array
            expected[..., -1] = array[..., -1] if is_alpha else expected[..., -1]
            self.equal(self.through(array, "invert", options=options), expected)
            tifffile.imwrite("a.tif", array, planarconfig="contig")
            self.apply("a.tif", ["invert"], "b.tif", *(options if channels == 4 else []))
            self.equal(tifffile.imread("b.tif"), expected)

    def test_planes_of_tifffile_keep_their_shape(self):
        for shape in [(4, 9, 8), (3, 9, 8), (2, 4, 9, 8), (4, 700, 500)]:
            array = planes(*shape)
            tifffile.imwrite("a.tif", array, photometric="rgb", planarconfig="separate")
            self.assertEqual(self.apply("a.tif", ["median"], "b.tif"), "")
            self.equal(tifffile.imread("b.tif"), median(array, "c" * (len(shape) - 2) + "yx"))
            self.apply("a.tif", ["invert"], "b.npy")
            self.equal(np.load("b.npy"), ~array)

    def test_alpha_that_we_write_is_read_as_alpha(self):
        array = planes(2, 3, 9, 8, 4)
        np.save("a.npy", array)
        self.apply("a.npy", ["copy"], "a.tif", "--axes", "tzyxs")
        self.assertEqual(described("a.tif")[0], "TZYXS")
        self.apply("a.tif", ["invert"], "b.npy")
        self.equal(np.load("b.npy")[..., 3], array[..., 3])

    def test_the_bands_of_an_array_meet(self):
        array = planes(2, 6, 9, 8).astype(np.float32)
        options = ["--axes", "tcyx"]
        result = self.through(array, "expr:b5 - b2", options=options)
        self.equal(result, array[:, 4] - array[:, 1])
        for choice, part in [("c=2", array[:, 1]), ("c=3,5-6", array[:, [2, 4, 5]])]:
            self.equal(self.through(array, "copy", options=[*options, "--select", choice]), part)

    def test_three_bands_that_are_taken_make_a_picture(self):
        array = planes(9, 8, 5, dtype=np.uint8)
        np.save("a.npy", array)
        tifffile.imwrite("a.tif", array, photometric="minisblack", planarconfig="contig")
        for source in ("a.npy", "a.tif"):
            self.apply(source, ["copy"], "b.png", "--axes=yxc", "--select=c=4-5,2")
            self.same(Image.open("b.png"), array[..., [3, 4, 1]])
        np.save("a.npy", array[..., :3])
        tifffile.imwrite("a.tif", array[..., :3])
        for source in ("a.npy", "a.tif"):
            self.apply(source, ["copy"], "b.png", "--axes=yxc", "--select=c=3,2,1")
            self.same(Image.open("b.png"), array[..., 2::-1])

    def test_the_users_letters_reach_the_description(self):
        array = planes(2, 5, 9, 8)
        for options in ({"imagej": True}, {"ome": True}, {"photometric": "minisblack"}):
            for letters in ("tzyx", "ctyx"):
                tifffile.imwrite("a.tif", array, **options)
                self.apply("a.tif", ["invert"], "b.tif", "--axes", letters)
                self.assertEqual(described("b.tif")[0], letters.upper())
                self.equal(tifffile.imread("b.tif"), ~array)

    def test_one_hot_booleans_have_no_alpha(self):
        array = np.zeros((6, 6, 4), bool)
        array[..., 0] = True
        self.equal(self.through(array, "box:1"), array * np.uint8(255))

    def test_select_takes_part_of_a_stack_and_keeps_its_description_true(self):
        array = planes(3, 6, 2, 9, 8)
        labels = [str(page) for page in range(36)]
        kinds = {
            "imagej": {"imagej": True, "metadata": {"spacing": 0.5, "Labels": labels}},
            "ome": {"ome": True, "metadata": {"PhysicalSizeZ": 0.5}},
            "shaped": {"metadata": {}},
        }
        for (kind, options), (choices, part, axes) in itertools.product(
            kinds.items(),
            [
                (["c=2"], array[:, :, 1], "TZYX"),
                (["z=2,4,6", "t=2-3"], array[1:, 1::2], "TZCYX"),
                (["t=3", "z=1", "c=2"], array[2, 0, 1], "YX"),
            ],
        ):
            with self.subTest(kind=kind, choices=choices):
                options["metadata"]["axes"] = "TZCYX"
                tifffile.imwrite("a.tif", array, photometric="minisblack", **options)
                words = [f"--select={choice}" for choice in choices]
                self.assertEqual(self.apply("a.tif", ["invert"], "b.tif", *words), "")
                self.equal(tifffile.imread("b.tif"), ~part)
                self.assertEqual(described("b.tif")[0], axes)
                self.apply("a.tif", ["copy"], "b.npy", *words)
                self.equal(np.load("b.npy"), part)
                if kind == "imagej" and len(choices) == 2:
                    self.assertEqual(described("b.tif")[1]["spacing"], 1)
                    self.assertEqual(described("b.tif")[1]["Labels"][:3], ["14", "15", "18"])
                if kind == "ome" and len(choices) == 2:
                    self.assertIn('PhysicalSizeZ="1"', described("b.tif")[1])

    def test_choices_that_do_not_suit_a_file_are_named(self):
        tifffile.imwrite("a.tif", planes(3, 2, 9, 8), imagej=True, metadata={"axes": "ZCYX"})
        for filters, options, status, words in [
            (["channel:g"], [], 1, "--select c=N"),
            (["gaussian:1", "expr:b2"], [], 1, "--select c=N"),
            (["copy"], ["--select=c=3"], 1, "last is 2"),
            (["copy"], ["--select=t=2"], 1, "z of 3, c of 2"),
            (["copy"], ["--select=z=3,1"], 1, "in their order"),
            (["copy"], ["--select=z=0"], 2, "from 1"),
            (["copy"], ["--select=z=1", "--page=1"], 2, "--page"),
            (["copy"], ["--axes=zyx"], 1, "z of 3, c of 2"),
            (["copy"], ["--axes=zzyx"], 2, "each once"),
        ]:
            self.assertIn(words, self.apply("a.tif", filters, "b.tif", *options, status=status))
        self.assertFalse(Path("b.tif").exists())

    def test_channels_that_become_one_leave_the_description(self):
        text = "ImageJ=1.53c\nchannels=3\nmode=composite\n"
        tifffile.imwrite("a.tif", planes(8, 8, 3), description=text, metadata=None)
        self.apply("a.tif", ["gray"], "b.tif")
        self.assertNotIn("channels", described("b.tif")[1])
        self.assertEqual(tifffile.imread("b.tif").shape, (8, 8))

    def test_the_files_of_a_set_link_to_each_others_results(self):
        array = planes(2, 2, 8, 6, dtype=np.uint8)
        write_ome_set(array)
        both = ["apply", "c0.ome.tif", "c1.ome.tif", "-f", "invert"]
        self.clfilter(*both, *chain("save:suffix=-all", "crop:1:2"), "-o", ".", "--suffix=-x")
        self.equal(tifffile.imread("c1-x.ome.tif"), ~array[..., 2:, 1:])
        self.equal(tifffile.imread("c0-x-all.ome.tif"), ~array)

        self.assertIn("links", self.apply("c1.ome.tif", ["invert"], "alone.ome.tif"))
        self.equal(tifffile.imread("alone.ome.tif"), ~array[1])
        self.assertNotIn("dye0", described("alone.ome.tif")[1])
        self.clfilter("apply", "c1.ome.tif", "-f", "invert", "--in-place", status=1)
        self.clfilter(*both, "--in-place")
        self.equal(tifffile.imread("c0.ome.tif"), ~array)

    def test_an_axis_that_runs_across_files_is_not_cut_short_in_silence(self):
        array = planes(2, 2, 8, 6, dtype=np.uint8)
        write_ome_set(array, "T")
        for filters, options in [
            (["normalize"], []),
            (["project:max:t"], []),
            ([], ["--select=t=1"]),
        ]:
            self.assertIn(
                "other files", self.apply("c0.ome.tif", filters, "b.tif", *options, status=1)
            )
        self.apply("c0.ome.tif", ["normalize:over=stack", "project"], "b.tif")
        self.apply("c0.ome.tif", [], "all.ome.tif", "c1.ome.tif", "--join")
        self.equal(tifffile.imread("all.ome.tif"), array)
        self.assertEqual(described("all.ome.tif")[0], "TZYX")
        write_ome_set(array)
        self.apply("c0.ome.tif", [], "all.ome.tif", "c1.ome.tif", "--join")
        self.assertNotIn("T", described("all.ome.tif")[0])
