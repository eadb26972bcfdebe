"""Chains of users' kernels, against NumPy."""

from pathlib import Path

import numpy as np
from scipy import ndimage
from support import IMAGES, Case, chain, noise, photo, read, reals, write

STAGES = Path(__file__).resolve().parent / "kernels/stages.cl"
EXAMPLES = IMAGES.parent / "kernels/examples"
GREY = noise(1)


def stage(words):
    return f"{STAGES}:@kernel={words}"


class Pipeline(Case):
    def apply(self, picture, *words, output="out.png", status=0):
        write("in.png", picture)
        return self.clfilter("apply", "in.png", *words, "-o", output, status=status).stderr

    def result(self, picture, *words):
        self.assertNotIn("warning", self.apply(picture, *words))
        return read("out.png")


class Examples(Pipeline):
    def test_blur(self):
        # Past 100,000 pixels, the conversions are built for their forms.
        for picture in (noise(3), noise(4, width=401, height=251), noise(3, width=401, height=251)):
            exact = ndimage.gaussian_filter(picture.astype(float), (2, 2, 0), mode="nearest")
            exact[..., 3:] = picture[..., 3:]
            blurred = self.result(picture, "--recipe", EXAMPLES / "blur.recipe")
            self.assertLessEqual(abs(blurred - exact).max(), 0.51)

    def test_canny(self):
        grey = np.array(photo().convert("L"))
        dy, dx = (ndimage.sobel(grey.astype(float), axis, mode="nearest") for axis in (0, 1))
        size = abs(dx) + abs(dy)
        sector = np.round(np.degrees(np.arctan2(dy, dx)) / 45).astype(int) % 4
        y, x = np.indices(grey.shape) + 1
        down, across = np.array([0, 1, 1, 1])[sector], np.array([1, 1, 0, -1])[sector]
        padded = np.pad(size, 1, "edge")
        ridge = (size > padded[y - down, x - across]) & (size >= padded[y + down, x + across])
        strong, weak = ridge & (size > 200), ridge & (size > 80)
        edges = ndimage.binary_dilation(strong, np.ones((3, 3)), 50, weak)
        self.assertTrue(0 < strong.sum() < edges.sum() < weak.sum())
        self.same(self.result(grey, "--recipe", EXAMPLES / "canny.recipe"), edges * np.uint8(255))

    def test_equalize_counts_each_picture_of_a_folder_apart(self):
        Path("in").mkdir()
        pictures = [noise(1, width=30 + 9 * k, height=50 - k, seed=k) // (k + 1) for k in range(4)]
        for k, picture in enumerate(pictures):
            write(f"in/{k}.png", picture)
        self.clfilter("apply", "in", "--recipe", EXAMPLES / "equalize.recipe", "-o", "out/")
        for k, picture in enumerate(pictures):
            table = 255 * np.bincount(picture.flat, minlength=256).cumsum() // picture.size
            self.same(read(f"out/{k}.png"), table[picture].astype(np.uint8))

    def test_halve(self):
        picture = noise(4)
        sums = picture[:20, :36].reshape(10, 2, 18, 2, 4).sum((1, 3))
        self.same(
            self.result(picture, "-f", EXAMPLES / "halve.cl"), ((sums + 2) // 4).astype(np.uint8)
        )
        self.assertIn(
            "makes 0x0", self.apply(picture[:1, :1], "-f", EXAMPLES / "halve.cl", status=1)
        )

    def test_heat(self):
        start = 1000 * reals(23, 58)
        grid = start.astype(float)
        for _ in range(100):
            grid[1:-1, 1:-1] += 0.2 * ndimage.laplace(grid)[1:-1, 1:-1]
        self.close(self.through(start, EXAMPLES / "heat.cl"), grid, start)

    def test_check_takes_a_recipe(self):
        found = self.json("check", EXAMPLES / "equalize.recipe")
        self.assertEqual(
            [each["kernel"] for each in found["kernels"]], ["count", "make_table", "look_up"]
        )
        self.assertEqual(found["errors"], [])
        self.assertEqual([each for each in found["warnings"] if "exact range" not in each], [])


class Numbers(Pipeline):
    def test_nothing_is_rounded_between_kernels(self):
        self.same(self.result(GREY, *chain(stage("widen"), stage("narrow"))), GREY)
        for halo in ("", ":@halo=0"):
            down, up = (stage(f"line:gain=1:add={add}{halo}") for add in (-0.5, 0.5))
            self.same(self.result(GREY, *chain(down, up), "--strip-rows=4"), GREY)
        self.assertIn("below black", self.apply(GREY, *chain(down, "copy", up)))
        self.same(read("out.png"), np.maximum(GREY, 128), 1)

    def test_all_that_a_kernel_is_given_is_on_one_scale(self):
        for filters in (
            [stage("widen"), stage("apart:other=@input")],
            [stage("widen"), stage("apart:other=in.png")],
            [stage("widen"), "keep:wide", "use:@input", stage("apart:other=@wide")],
        ):
            self.same(self.result(GREY, *chain(*filters)), 0 * GREY)
        deep = noise(1, np.uint16)
        self.same(self.result(deep, "-f", stage("to_int")), deep)

    def test_a_nan_is_told_unless_it_was_given(self):
        for grid, is_told in ((reals(5, 6), True), (np.float32([[1, np.nan]]), False)):
            np.save("in.npy", grid)
            words = chain(stage("line:gain=1:add=0"), stage("root"))
            said = self.clfilter("apply", "in.npy", *words, "-o", "out.npy").stderr
            self.assertEqual("not numbers" in said, is_told)

    def test_an_array_gets_the_kernels_own_numbers(self):
        signs = chain(stage("signs:up=new(up)"), "save:suffix=-down", "use:@up")
        self.apply(GREY, *signs, output="out.npy")
        self.equal(np.load("out-down.npy"), GREY - np.float32(200))
        self.equal(np.load("out.npy"), GREY * np.float32(3))
        self.apply(GREY, *signs[:2], "-f", "abs", "--depth=float", output="out.npy")
        np.testing.assert_allclose(np.load("out.npy"), abs(GREY - 200.0) / 255, atol=1e-6)
        self.apply(GREY, *chain(stage("count:bins=new(bins,256)"), "use:@bins"), output="out.npy")
        self.equal(np.load("out.npy"), np.float32([np.bincount(GREY.flat, minlength=256)]))

    def test_a_kernel_may_change_a_named_picture(self):
        signs = stage("signs:up=new(up)")
        adding = stage("add_to:sums=@up:@output=none")
        words = chain(signs, "use:@up", "keep:before", "use:@input", adding, adding)
        self.apply(GREY, *words, *chain("use:@before", "save:suffix=-3", "use:@up"), output="o.npy")
        self.equal(np.load("o-3.npy"), GREY * np.float32(3))
        self.equal(np.load("o.npy"), GREY * np.float32(5))

    def test_each_repeat_gets_a_fresh_border(self):
        grid = reals(9, 14)
        moved = self.through(grid, stage("from_left:@pad=1:@repeat=3"), options=["--border=zero"])
        self.equal(moved, np.pad(grid, ((0, 0), (3, 0)))[:, :14])

    def test_a_table_from_a_file_has_its_type_checked(self):
        table = np.array([[5, 6], [70, 80]], ">f4", order="F")
        np.save("table.npy", table)
        look_up = chain(stage("look_up:table=file:table.npy"))
        self.same(self.result(GREY, *look_up), table.flatten()[GREY // 64].astype(np.uint8))
        np.save("table.npy", table.astype(float))
        self.assertIn("holds float64", self.apply(GREY, *look_up, status=3))

    def test_wrong_names_are_told(self):
        count = stage("count:bins=new(bins,256)")
        for filters, status, said in [
            ([count, stage("look_up:table=@bin")], 2, "did you mean '@bins'"),
            ([count, stage("look_up:table=@bins")], 3, "a buffer of uint"),
            ([stage("count:bins=new(a,b)")], 2, "must be new(NAME) or new(NAME,COUNT)"),
            (["keep:a", "crop:0:0:5:4", stage("add_to:sums=@a")], 1, "is 37x21"),
        ]:
            with self.subTest(said):
                self.assertIn(said, self.apply(GREY, *chain(*filters), status=status))
