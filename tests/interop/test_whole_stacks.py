"""Statistics over a stack, projections, and stats of many pages, against NumPy and scikit-image."""

import csv
import io
import json
import os
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from skimage import filters as thresholds
from support import IMAGES, Case, chain
from test_missing import write_map


def cells(dtype=np.uint16, shape=(2, 5, 2, 24, 20)):
    """Noise that grows from page to page, with a bright bead in one slice."""
    array = np.random.default_rng(4).uniform(50, 100, shape)
    array *= np.linspace(1, 2, array[..., 0, 0].size).reshape(*shape[:-2], 1, 1)
    array[:, 2, :, 5:9, 5:9] += 900
    return array.astype(dtype)


def write_stack(path, array, axes="TZCYX"):
    tifffile.imwrite(path, array, imagej=True, metadata={"axes": axes, "spacing": 0.5})


class WholeStacks(Case):
    def result(self, *filters, options=(), source="a.tif"):
        self.said = self.clfilter("apply", source, *chain(*filters), "-o", "b.tif", *options).stderr
        return tifffile.imread("b.tif")

    def test_each_statistic_is_that_of_all_pages_of_a_channel(self):
        names = ["threshold", "threshold:li", "threshold:triangle", "normalize", "normalize:1:99"]
        names += ["autocontrast", "autocontrast:3", "equalize", "contrast:2", "colormap"]
        for dtype in (np.uint8, np.uint16, np.float32):
            array = cells(dtype)
            write_stack("a.tif", array)
            for name in names:
                with self.subTest(dtype=dtype, name=name):
                    result = self.result(name)
                    for c in range(2):
                        as_one = self.through(array[:, :, c].reshape(-1, 20), name)
                        self.same(result[:, :, c].reshape(as_one.shape), as_one, 1e-3)

    def test_one_threshold_finds_the_bead_and_is_told(self):
        array = cells()
        write_stack("a.tif", array)
        result = self.result("threshold", options=["-v"])
        for c in range(2):
            level = thresholds.threshold_otsu(array[:, :, c].ravel())
            self.equal(result[:, :, c] > 0, array[:, :, c] > level)
            self.assertEqual(self.said.count(f"level {level}raw for c={c + 1} over the stack"), 1)
        self.assertEqual(np.count_nonzero(result), 4 * 16)
        self.assertGreater(np.count_nonzero(self.result("threshold:over=page")), 1000)

    def test_statistics_follow_each_other_and_reach_every_output(self):
        array = cells()[0, :, 0]
        write_stack("a.tif", array, "ZYX")
        filters = ["normalize", "save:suffix=-n", "gamma", "threshold"]
        expected = self.through(array.reshape(-1, 20), *filters).reshape(array.shape)
        self.equal(self.result(*filters), expected)
        self.assertEqual(np.count_nonzero(tifffile.imread("b-n.tif") == 65535), 1)
        words = " ".join(chain("normalize", "gamma", "threshold"))
        self.shell(f"cat a.tif | $CLFILTER apply - {words} -o c.tif")
        self.equal(tifffile.imread("c.tif"), expected)
        self.shell(f"$CLFILTER apply a.tif {words} --split -o pages/")
        self.equal(tifffile.imread("pages/a-0001.tif"), expected[0])
        self.shell(f"$CLFILTER apply a.tif {words} --split --format pgm -o - > all.pgm")
        self.shell("$CLFILTER apply all.pgm --join -o d.npy")
        self.equal(np.load("d.npy"), expected)
        self.shell(f"cp a.tif e.tif; $CLFILTER apply a.tif e.tif {words} --join -o e.npy")
        self.equal(np.load("e.npy"), np.concatenate([expected] * 2))
        self.shell(f"$CLFILTER apply a.tif e.tif {words} --in-place --max-memory 64M")
        self.equal(tifffile.imread("e.tif"), expected)

    def test_pages_without_an_axis_are_taken_together_only_on_request(self):
        array = cells()[0, :, 0]
        whole = self.through(array.reshape(-1, 20), "normalize").reshape(array.shape)
        self.assertEqual(self.through(array, "normalize").max((1, 2)).min(), 65535)
        self.equal(self.through(array, "normalize:over=stack"), whole)
        self.equal(self.through(array, "normalize", options=["--axes=zyx"]), whole)
        both = np.stack([array, array // 2])
        self.equal(self.through(both, "normalize", options=["--axes=nzyx"])[0], whole)
        self.equal(self.through(both, "normalize", options=["--axes=czyx"])[0], whole)
        same = np.stack([array[0]] * 3)
        tiles = self.through(same, "clahe:0:2", options=["--axes=zyx"])
        self.same(tiles[1], self.through(array[0], "clahe:0:2"), 1)

    def test_statistics_follow_a_chain_that_suits_only_the_trimmed_pages(self):
        array = np.pad(cells()[0, :, 0] + 20000, [(0, 0), (9, 9), (9, 9)])
        result = self.through(
            array, "trim:margin", "pad:size=26x26:black", "normalize", options=["--axes=zyx"]
        )
        expected = self.through(array[:, 8:-8, 6:-6].reshape(-1, 26), "normalize")
        self.equal(result, expected.reshape(5, 26, 26))

    def test_bands_have_statistics_of_their_own_unless_they_become_colours(self):
        array = np.moveaxis(cells()[0, :3], 0, -1)
        result = self.through(array, "normalize", options=["--axes=zyxc"])
        for band in range(3):
            alone = self.through(array[..., band].reshape(-1, 20), "normalize")
            self.equal(result[..., band], alone.reshape(array.shape[:-1]))
        result = self.through(array, "normalize", "colormap", options=["--axes=zyxc"])
        self.equal(result, self.through(array, "normalize", "colormap", options=["--axes=zyxs"]))

    def test_unlike_pages_are_not_projected(self):
        tag = (42113, "s", 0, "255")
        for dtype, tags in [(np.int16, []), (np.uint8, [tag])]:
            tifffile.imwrite("a.tif", np.ones((4, 4), np.uint8), metadata=None)
            tifffile.imwrite(
                "a.tif", np.ones((4, 4), dtype), append=True, metadata=None, extratags=tags
            )
            self.assertIn(
                "alike", self.shell("$CLFILTER apply a.tif -f project -o b.tif", 1).stderr
            )

    def test_several_files_are_not_taken_for_a_stack_in_silence(self):
        for name in ("project", "normalize:over=stack"):
            done = self.clfilter("apply", str(IMAGES), "-f", name, "--join", "-o=b.tif", status=2)
            self.assertIn("first make one stack", done.stderr)

    def test_projections_equal_numpy(self):
        for dtype in (np.uint8, np.uint16, np.float32):
            array = cells(dtype)
            write_stack("a.tif", array)
            self.equal(self.result("project:max"), array.max(1))
            self.assertEqual(tifffile.TiffFile("b.tif").series[0].axes, "TCYX")
            self.equal(self.result("project:min:axis=t"), array.min(0))
            self.assertEqual(tifffile.TiffFile("b.tif").imagej_metadata["spacing"], 0.5)
            self.equal(self.result("project:sum"), array.sum(1, float).astype(np.float32))
            mean = array.mean(1, float)
            self.equal(
                self.result("project:mean"),
                (mean if dtype == np.float32 else np.rint(mean)).astype(dtype),
            )
            self.equal(
                self.result("flip", "project:max", "crop:2:3", "project:min"),
                array[..., ::-1].max(1)[..., 3:, 2:].min(0),
            )

    def test_a_projection_keeps_bands_missing_samples_and_labels(self):
        array = cells(np.int16)[0]
        array[:3, :, :4], array[:, :, 0] = -9, -9
        valid = np.ma.masked_equal(array, -9)
        options = ["--axes=zcyx", "--nodata=-9"]
        self.equal(self.through(array, "project:min", options=options), valid.min(0).filled(-9))
        self.equal(
            self.through(array, "project:mean", options=options),
            np.rint(valid.mean(0).filled(-9)).astype(np.int16),
        )
        self.equal(
            self.through(array, "project", "channel:2", options=options), valid.max(0).filled(-9)[1]
        )
        self.equal(
            self.through(array, "project", "pad:1:color=7", options=["--axes=zcyx", "--labels"]),
            np.pad(array.max(0), [(0, 0), (1, 1), (1, 1)], constant_values=7),
        )

    def test_a_projection_goes_to_any_output(self):
        array = cells(np.uint8)
        write_stack("a.tif", array)
        self.shell("$CLFILTER apply a.tif --select c=1 --select t=2 -f project -o b.png")
        self.same(Image.open("b.png"), array[1, :, 0].max(0))
        self.assertIn("4 pages", self.shell("$CLFILTER apply a.tif -f project -o c.png", 1).stderr)
        words = "apply a.tif -f project --split -o out/"
        self.assertEqual(len(self.shell(f"$CLFILTER {words} --dry-run").stdout.splitlines()), 4)
        self.shell(f"$CLFILTER {words}; cp a.tif e.tif")
        self.equal(tifffile.imread("out/a-0004.tif"), array[1, :, 1].max(0))
        self.shell("$CLFILTER apply a.tif e.tif -f project --join -o joined.tif")
        self.equal(tifffile.imread("joined.tif"), np.concatenate([array.max(1)] * 2))
        self.shell("$CLFILTER apply a.tif -f project --in-place", 2)
        self.shell("$CLFILTER apply a.tif -f save:suffix=-a -f project -o b.tif", 2)

    def test_a_level_beyond_twelve_bits_is_told(self):
        array = cells()[0, 2, 0] * 2
        Image.fromarray(array).save("a.png")
        Image.fromarray(array * 20).save("bright.png")
        for name in (
            "threshold:200",
            "canny",
            "nlmeans",
            "gaussian:1 bilateral",
            "project threshold:200",
        ):
            self.result(*name.split(), source="a.png")
            self.assertRegex(self.said, rf"beyond its data, which reach only {array.max()}.*raw")
            self.result(*name.split(), source="bright.png")
            self.assertNotIn("beyond", self.said)
        for name in ("threshold", "threshold:2000raw", "threshold:5", "normalize canny"):
            self.result(*name.split(), source="a.png")
            self.assertEqual(self.said, "")

    def check_figures(self, channels, names, arrays):
        self.assertEqual([channel["name"] for channel in channels], names)
        for channel, array in zip(channels, arrays, strict=True):
            self.assertEqual((channel["min"], channel["max"]), (array.min(), array.max()))
            self.assertEqual(channel["samples"], np.ma.count(array))
            self.assertAlmostEqual(channel["mean"], array.mean(dtype=float), 6)
            self.assertAlmostEqual(channel["deviation"], array.std(dtype=float), 6)

    def test_stats_takes_stacks_bands_and_chains(self):
        array = cells()
        write_stack("a.tif", array)
        found = self.json("stats", "a.tif")
        self.assertEqual(found["pages"], 20)
        self.check_figures(found["channels"], ["c1", "c2"], np.moveaxis(array, 2, 0))
        found = self.json("stats", "a.tif", "--select=c=2", *chain("project", "invert"))
        self.check_figures(found["channels"], ["gray"], [~array[:, :, 1].max(1)])
        bands = cells(np.int16)[0, :, 0]
        bands[3, :5] = -9
        write_map("map.tif", bands, -9)
        names = ["gray", "band2", "band3", "band4", "band5"]
        for filters in ([], ["flip"]):
            found = self.json("stats", "map.tif", *chain(*filters))
            self.check_figures(found["channels"], names, np.ma.masked_equal(bands, -9))

    def test_the_total_and_the_rows_of_a_csv(self):
        os.mkdir("in")
        arrays = [cells(shape=(1, 3, 2, 9 + i, 12))[0] * (i + 1) for i in range(3)]
        for i, array in enumerate(arrays):
            write_stack(f"in/{i}.tif", array, "ZCYX")
        Path("in/=bad.png").write_text("no picture")
        samples = [np.concatenate([array[:, c].ravel() for array in arrays]) for c in range(2)]
        for filters in ([], ["-f", "flip"]):
            lines = self.clfilter("stats", "in", "--total", "--json", *filters, status=1).stdout
            total = json.loads(lines.splitlines()[-1])
            self.assertEqual((total["status"], total["files"], total["pages"]), ("total", 3, 18))
            self.check_figures(total["channels"], ["c1", "c2"], samples)
            text = self.clfilter("stats", "in", "--total", "--csv", *filters, status=1).stdout
            rows = list(csv.DictReader(io.StringIO(text), restkey="more", restval="fewer"))
            self.assertEqual([row["status"] for row in rows], [*["ok"] * 3, "failed", "total"])
            self.assertIn("not a", rows[3]["error"])
            self.assertEqual((rows[3]["c2_deviation"], "more" in rows[3]), ("", False))
            self.assertAlmostEqual(float(rows[4]["c2_mean"]), samples[1].mean(), 6)
        Image.new("L", (4, 4)).save("in/=bad.png")
        self.assertIn("depth:float", self.clfilter("stats", "in", "--total", status=1).stderr)
