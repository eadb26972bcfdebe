"""Missing samples, against GDAL and SciPy."""

from pathlib import Path

import numpy as np
import tifffile
from osgeo import gdal, gdal_array
from scipy import ndimage
from support import Case, chain

gdal.UseExceptions()

KINDS = [
    ("uint8", 0),
    ("uint8", 255),
    ("uint16", 65535),
    ("int16", -9999),
    ("int16", -32768),
    ("int32", -2147483647),
    ("int32", 2147483647),
    ("float32", -9999),
    ("float32", -3.4028234663852886e38),
    ("float32", np.nan),
    ("float64", -9999.9),
]


def heights(dtype="float32", bands=1):
    """From 1 to 71, with a lake, a coast and single holes."""
    random = np.random.default_rng(3)
    holes = random.random((bands, 32, 48)) < 0.03
    holes[:, 9:18, 13:24] = holes[:, :, :5] = True
    return np.ma.array(random.integers(1, 72, holes.shape).astype(dtype), mask=holes)


def write_map(path, data, missing, options=()):
    kind = gdal_array.NumericTypeCodeToGDALTypeCode(data.dtype)
    file = gdal.GetDriverByName("GTiff").Create(path, *data.shape[::-1], kind, list(options))
    file.SetGeoTransform((0, 1, 0, 0, 0, -1))
    for number, band in enumerate(data, 1):
        if missing is not None:
            file.GetRasterBand(number).SetNoDataValue(float(missing))
        file.GetRasterBand(number).WriteArray(np.ma.filled(band, missing))
    return file


def read_map(path):
    """With what GDAL takes for missing masked."""
    file = gdal.Open(path)
    bands = [file.GetRasterBand(i + 1) for i in range(file.RasterCount)]
    mask = [band.GetMaskBand().ReadAsArray() == 0 for band in bands]
    return np.ma.array([band.ReadAsArray() for band in bands], mask=mask)


def mean_of_valid(data, blur):
    with np.errstate(invalid="ignore"):
        mean = blur(data.filled(0).astype(float)) / blur(1.0 - data.mask)
    return np.ma.array(mean, mask=data.mask)


def square(radius):
    return (1, 2 * radius + 1, 2 * radius + 1)


class Missing(Case):
    def filtered(self, *filters, options=(), source="a.tif"):
        done = self.clfilter("apply", source, *chain(*filters), "-o", "b.tif", *options)
        # The last digits of a wide missing value are lost, and its tag follows.
        self.assertRegex(done.stderr, r"\A(.*read as 32-bit floats.*\n)?\Z")
        return read_map("b.tif")

    def agree(self, actual, expected, tolerance=0):
        self.equal(actual.mask, np.ma.getmaskarray(expected))
        wanted = expected.compressed().astype(float)
        self.same(actual.compressed().astype(float), wanted, tolerance)

    def test_a_blur_uses_the_valid_samples_in_every_type(self):
        for dtype, missing in KINDS:
            with self.subTest(dtype=dtype, missing=missing):
                data = heights(dtype)
                write_map("a.tif", data, missing)
                expected = mean_of_valid(
                    data,
                    lambda a: ndimage.gaussian_filter(a, (0, 2, 2), mode="nearest", truncate=3),
                )
                result = self.filtered("gaussian:2")
                self.assertEqual(result.dtype, data.dtype)
                self.agree(result, expected, 1e-3 if "float" in dtype else 0.501)
                self.agree(self.filtered("flip"), data[..., ::-1])

    def test_ranks_use_the_valid_samples(self):
        data = heights("int16")
        write_map("a.tif", data, -9999)

        def lower_median(window):
            valid = np.sort(window[window > 0])
            return valid[(len(valid) - 1) // 2] if len(valid) else 0

        for name, fill, pick in ("median", 0, lower_median), ("erode", 99, min), ("dilate", 0, max):
            expected = ndimage.generic_filter(data.filled(fill), pick, square(2), mode="nearest")
            self.agree(self.filtered(f"{name}:2"), np.ma.array(expected, mask=data.mask))

    def test_edges_are_missing_where_their_window_is(self):
        for dtype, missing in ("uint8", 255), ("int16", -9999):
            data = heights(dtype)
            write_map("a.tif", data, missing)
            write_map("plain.tif", data.filled(7), None)
            for name in "sobel", "laplacian:abs", "convolve:mask=1,1,1,1,1,1,1,1,1:scale=9":
                plain = self.filtered(name, source="plain.tif").data
                grown = ndimage.maximum_filter(data.mask, square(1))
                expected = np.ma.array(np.where(plain == missing, 254, plain), mask=grown)
                self.agree(self.filtered(name), expected)

    def test_halving_is_that_of_gdal(self):
        data = heights()
        write_map("a.tif", data, -9999)
        gdal.Translate("c.tif", "a.tif", widthPct=50, heightPct=50, resampleAlg="average")
        self.agree(self.filtered("resize:50%:area"), read_map("c.tif"), 1e-4)
        for method in "lanczos", "bicubic", "bilinear":
            result = self.filtered(f"resize:50%:{method}")
            self.equal(result.mask, read_map("c.tif").mask)
            # A flat map stays flat, however few samples are left in a window.
            write_map("flat.tif", data * 0 + 40, -9999)
            for size in "50%", "310%", "17:9":
                flat = self.filtered(f"resize:{size}:{method}", source="flat.tif")
                self.assertLess(np.abs(flat - 40).max(), 1e-3)

    def test_new_parts_of_a_canvas_are_missing(self):
        data = heights("int16")
        write_map("a.tif", data, -9999)
        margin = ((0, 0), (2, 2), (2, 2))
        padded = np.pad(data.filled(-9999), margin, constant_values=-9999)
        self.agree(self.filtered("pad:2"), np.ma.masked_equal(padded, -9999))
        self.assertEqual(self.filtered("pad:2:color=black")[0, 0, 0], 0)
        write_map("a.tif", data * 0 + 40, -9999)
        turned = self.filtered("rotate:20")
        self.assertEqual(set(turned.compressed()), {40})
        self.assertTrue(turned.mask[0, 0, 0])
        self.assertAlmostEqual(turned.count() / data.count(), 1, delta=0.02)
        self.equal(self.filtered("rotate:20:nearest").mask, turned.mask)

    def test_statistics_skip_them(self):
        for dtype, missing in ("uint8", 255), ("int16", -9999):
            data = heights(dtype)
            write_map("a.tif", data, missing)
            (found,) = self.json("stats", "a.tif")["channels"]
            self.assertEqual((found["min"], found["max"], found["non_finite"]), (1, 71, 0))
            self.assertEqual(found["missing"], data.mask.sum())
            self.assertAlmostEqual(found["mean"], data.mean())
            self.assertAlmostEqual(found["deviation"], data.std())
            result = self.filtered("normalize", options=["--depth", "float"])
            self.agree(result, (data - 1) / 70, 0.004 if dtype == "uint8" else 1e-6)
            white = self.filtered("threshold") > 0.5 + (dtype == "uint8")
            self.assertAlmostEqual(white.mean(), 0.5, delta=0.05)
        (found,) = self.json("stats", "a.tif", "--nodata", "none")["channels"]
        self.assertEqual(found["min"], -9999)

    def test_no_valid_result_is_taken_for_missing(self):
        for dtype, missing, name in (
            ("uint16", 0, "threshold"),
            ("uint8", 255, "brightness:9"),
            ("uint8", 100, "brightness:2"),
            ("int16", 0, "subtract:@input"),
            ("int16", -32768, "convolve:mask=-9000"),
            ("int16", 100, "brightness:1.4141"),
            ("float32", 0, "subtract:@input"),
            ("float32", 100, "brightness:2"),
            ("float64", 100, "brightness:2.0000003"),
        ):
            data = heights(dtype)
            write_map("a.tif", data, missing)
            for depth in [], ["--depth", "8"], ["--depth", "16"], ["--depth", "float"]:
                with self.subTest(dtype=dtype, name=name, depth=depth):
                    self.clfilter("apply", "a.tif", "-f", name, "-o", "b.tif", *depth)
                    self.equal(read_map("b.tif").mask, data.mask)

    def test_black_and_white_stay_apart(self):
        for dtype in "uint8", "int16", "uint32", "float32":
            data = heights(dtype)
            write_map("a.tif", data, 0)
            for name in "threshold", "adaptive-threshold:3":
                result = self.filtered(name)
                self.equal(result.mask, data.mask)
                self.assertEqual(set(result.compressed()), {1, 255} if dtype == "uint8" else {0, 1})

    def test_the_value_is_rounded_as_the_samples_are(self):
        data = heights("int64")
        for dtype, text in ("float16", "-9999"), ("int64", "-9223372036854775807"):
            stored = data.filled(int(text))[0].astype(dtype)
            tifffile.imwrite("a.tif", stored, extratags=[(42113, "s", 0, text)])
            self.equal(self.filtered("box:1").mask, data.mask)
        write_map("a.tif", heights("uint16"), 4001, ["NBITS=12"])
        self.clfilter("apply", "a.tif", "-f", "box:1", "-o", "b.tif")
        self.equal(read_map("b.tif").mask, data.mask)
        self.assertLessEqual(read_map("b.tif").max(), 71 * 65535 / 4095)
        tifffile.imwrite("a.tif", heights("uint8").data[0], colormap=np.ones((3, 256), "uint16"))
        done = self.clfilter("apply", "a.tif", "-f", "box:1", "-o=b.tif", "--nodata=255", status=1)
        self.assertIn("shades", done.stderr)

    def test_a_band_that_is_taken_keeps_its_scale(self):
        file = write_map("a.tif", heights("int16", 5), -9999)
        for number in range(1, 6):
            file.GetRasterBand(number).SetScale(number / 10)
            file.GetRasterBand(number).SetDescription(f"name{number}")
        del file
        for words, numbers in [
            (chain("channel:4", "gaussian:1", "channel:1"), [4]),
            (["--select", "c=2,5"], [2, 5]),
            (["--select", "c=2,5", *chain("flip", "channel:2")], [5]),
        ]:
            self.assertEqual(self.clfilter("apply", "a.tif", *words, "-o", "b.tif").stderr, "")
            file = gdal.Open("b.tif")
            bands = [file.GetRasterBand(i + 1) for i in range(file.RasterCount)]
            self.assertEqual(
                [(band.GetScale(), band.GetDescription()) for band in bands],
                [(number / 10, f"name{number}") for number in numbers],
            )

    def test_stripping_keeps_the_value_and_a_png_shows_black(self):
        data = heights()
        write_map("a.tif", data, 9999)
        self.agree(self.filtered(options=["--strip"]), data)
        done = self.clfilter("apply", "a.tif", "-f", "normalize", "-o", "b.png")
        self.assertIn("missing data", done.stderr)
        self.assertNotIn("clipped", done.stderr)
        self.assertEqual(set(read_map("b.png").data[data.mask]), {0})

    def test_each_band_has_its_own(self):
        for bands, options in (5, ()), (3, ["PHOTOMETRIC=RGB"]):
            data = heights("uint16", bands)
            write_map("a.tif", data, 0, options)
            box = mean_of_valid(
                data, lambda a: ndimage.uniform_filter(a, square(1), mode="nearest")
            )
            self.agree(self.filtered("box:1"), box, 0.501)
        self.equal(self.filtered("gray").mask[0], data.mask.any(axis=0))

    def test_those_of_a_further_picture_count(self):
        data, other = heights("int16"), heights("float32")[:, ::-1, ::-1]
        write_map("other.tif", other, np.nan)
        write_map("a.tif", data, -9999)
        self.agree(self.filtered("subtract:other.tif"), data - other)
        write_map("a.tif", data.filled(5), None)
        self.agree(self.filtered("subtract:other.tif"), data.filled(5) - other)
        write_map("other.tif", other.astype("int32"), -99999)
        self.agree(self.filtered("subtract:other.tif"), data.filled(5) - other)
        self.agree(self.filtered("use:other.tif"), other)

    def test_a_level_in_stored_values_keeps_its_meaning(self):
        data = heights("uint16") * 257
        write_map("a.tif", data, 0)
        by_level = self.filtered("unsharp:2:threshold=9")
        self.agree(self.filtered(f"unsharp:2:threshold={9 * 257}raw"), by_level)
        self.assertLess((by_level == data).mean(), 0.9)

    def test_the_option_gives_or_removes_the_value(self):
        data = heights("int16")
        write_map("a.tif", data.filled(-1), None)
        self.agree(self.filtered(options=["--nodata", "-1"]), data)
        write_map("a.tif", data, -9999)
        plain = self.filtered("box:1", options=["--nodata", "none"])
        self.assertEqual(plain.count(), plain.size)
        self.assertLess(plain[0, 8, 15], -1000)
        array = heights()[0].filled(np.nan)
        result = self.through(array, "gaussian:1", options=["--nodata", "nan"])
        self.equal(np.isnan(result), np.isnan(array))
        for value, status, words in ("1.5", 1, "are int16"), ("x", 2, "a number, nan or none"):
            self.assertIn(words, self.copy("a.tif", "b.tif", "--nodata", value, status=status))

    def test_nan_is_missing_beside_the_value(self):
        data = heights()
        stored = data.filled(-9999)
        stored[0, 12, 13:18] = np.nan
        write_map("a.tif", stored, -9999)
        self.equal(self.filtered("gaussian:1").mask, data.mask)

    def test_what_cannot_leave_them_out_refuses(self):
        write_map("a.tif", heights("uint8"), 0)
        write_map("floats.tif", heights(), -9999)
        for kind in "uchar", "float":
            Path(f"{kind}.cl").write_text(
                f"// clfilter: @layout=gray\nkernel void k(global const {kind}* in, "
                f"global {kind}* out, int width, int height) {{\n"
                "    const int x = get_global_id(0), i = get_global_id(1) * width + x;\n"
                "    out[i] = (in[i] + in[x + 1 < width ? i + 1 : i]) / 2;\n}\n"
            )
        for source, name in ("a", "binarize"), ("a", "uchar.cl"), ("floats", "uchar.cl"):
            words = ["apply", f"{source}.tif", "-f", name, "-o", "b.tif"]
            message = self.clfilter(*words, status=1).stderr
            self.assertRegex(message, rf"{source}\.tif.*{name}.*missing samples.*--nodata none")
            self.clfilter(*words, "--nodata", "none")
        data = heights()
        self.clfilter("apply", "floats.tif", "-f", "float.cl", "-o", "b.tif")
        expected = (data[..., :-1] + data[..., 1:]) / 2
        self.agree(read_map("b.tif")[..., :-1], expected, 1e-4)


class Bands(Case):
    def test_a_scale_stays_only_while_it_is_true(self):
        file = write_map("a.tif", heights("int16"), -9999)
        file.GetRasterBand(1).SetScale(0.01)
        file.GetRasterBand(1).SetUnitType("m")
        del file
        write_map("other.tif", heights("int16"), None)
        for filters, expected in (
            (["gaussian:1", "resize:50%", "median"], (0.01, "m")),
            (["keep:a", "sobel", "use:@a"], (0.01, "m")),
            (["expr:v*0.01"], (None, "")),
            (["normalize", "flip"], (None, "")),
            (["use:other.tif"], (None, "")),
        ):
            done = self.clfilter("apply", "a.tif", *chain(*filters), "-o", "b.tif")
            file = gdal.Open("b.tif")
            band = file.GetRasterBand(1)
            self.assertEqual((band.GetScale(), band.GetUnitType()), expected)
            self.assertEqual("scale" in done.stderr, expected[0] is None)

    def test_gdal_decides_what_is_alpha(self):
        data = np.repeat(heights("uint8").data, 4, axis=0)
        for meaning in gdal.GCI_Undefined, gdal.GCI_AlphaBand:
            file = write_map("a.tif", data, None)
            file.GetRasterBand(4).SetColorInterpretation(meaning)
            del file
            self.clfilter("apply", "a.tif", "-f", "median", "-o", "b.tif")
            result = tifffile.imread("b.tif")
            is_alpha = meaning == gdal.GCI_AlphaBand
            self.equal(result[..., 3], data[3] if is_alpha else result[..., 0])

    def test_a_band_is_taken_by_the_number_that_gdal_gives_it(self):
        for count, options in (
            (2, []),
            (3, []),
            (5, ["INTERLEAVE=BAND"]),
            (5, ["ALPHA=YES"]),
            (6, ["PHOTOMETRIC=RGB", "ALPHA=YES"]),
        ):
            data = heights("uint16", count).data
            write_map("a.tif", data, None, options)
            for number in range(1, count + 1):
                with self.subTest(options=options, number=number):
                    done = self.clfilter("apply", "a.tif", "-f", f"channel:{number}", "-o", "b.tif")
                    self.assertNotIn("further band", done.stderr)
                    self.equal(tifffile.imread("b.tif"), data[number - 1])
            words = ["apply", "a.tif", "-f", f"channel:{count + 1}", "-o", "b.tif"]
            self.assertIn(f"has {count} at this", self.clfilter(*words, status=1).stderr)

    def test_bands_meet_in_an_expression(self):
        data = heights("int16", 18)
        write_map("a.tif", data, -9999)
        for numbers in [7], [18, 2], [1, 2, 3, 4, 5], range(3, 19):
            text = " + ".join(f"b{n} * {n}" for n in numbers)
            self.clfilter("apply", "a.tif", "-f", f"expr:{text}", "-o", "b.tif")
            expected = sum(data[n - 1].astype("float32") * n for n in numbers)
            self.equal(read_map("b.tif")[0].filled(0.5), expected.filled(0.5))
        too_many = "+".join(f"b{n}" for n in range(1, 18))
        for text, words in ("b0", "from b1"), ("b1 + v", "beside bands"), (too_many, "limit of 16"):
            done = self.clfilter("apply", "a.tif", "-f", f"expr:{text}", "-o", "b.tif", status=2)
            self.assertIn(words, done.stderr)

    def test_earlier_filters_work_on_each_band(self):
        stack = heights("float32", 10).data.reshape(2, 5, 32, 48).transpose(0, 2, 3, 1)
        tifffile.imwrite("a.tif", stack, photometric="minisblack", planarconfig="contig")
        for filters, expected in (
            (["flip", "keep:a", "crop:0:0:9:9", "expr:b5 - b1"], None),
            (["channel:2", "keep:a", "use:@input", "channel:4", "subtract:@a"], (3, 1)),
        ):
            self.clfilter("apply", "a.tif", *chain(*filters), "-o", "b.tif")
            source = stack if expected else stack[:, :9, :-10:-1]
            first, second = expected or (4, 0)
            self.equal(tifffile.imread("b.tif"), source[..., first] - source[..., second])
        self.clfilter("apply", "a.tif", "-f", "channel:5", "--split", "-o", "pages/")
        self.equal(tifffile.imread(sorted(Path("pages").iterdir())[1]), stack[1, ..., 4])

    def test_bands_are_not_lost_in_silence(self):
        write_map("a.tif", heights("uint16", 5), 0)
        before = Path("a.tif").read_bytes()
        done = self.clfilter("apply", "a.tif", "-f", "channel:2", "--in-place", status=1)
        self.assertIn("band", done.stderr)
        self.assertEqual(Path("a.tif").read_bytes(), before)
        done = self.shell('cat a.tif | "$CLFILTER" apply - -f channel:2 -o b.tif', status=1)
        self.assertIn("read twice", done.stderr)
