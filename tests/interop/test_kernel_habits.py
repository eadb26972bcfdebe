"""A stranger's kernel gives the right picture, or clfilter says that it may not."""

from pathlib import Path

import numpy as np
from support import Case, noise, read, write

HABITS = Path(__file__).resolve().parent / "kernels/habits.cl"
GREY, COLOUR = noise(1), noise(3)


class Habits(Case):
    def apply(self, words, picture=COLOUR, *options, status=0):
        write("in.png", picture)
        kernel = f"{HABITS}:@kernel={words}"
        done = self.clfilter(
            "apply", "in.png", "-f", kernel, "-o", "out.png", *options, status=status
        )
        return done.stderr

    def gives(self, words, picture, expected):
        with self.subTest(words):
            self.assertNotIn("warning", self.apply(words, picture))
            self.same(read("out.png"), expected.astype(np.uint8))

    def test_groups_and_layouts(self):
        self.gives("right_by_row_groups", GREY, np.hstack([GREY[:, 1:], GREY[:, -1:]]))
        y, x = np.indices(GREY.shape)
        inside = (abs(x - 18) + abs(y - 10) < 9)[..., None]
        self.assertIn("not proved", self.apply("diamond"))
        self.same(read("out.png"), np.where(inside, ~COLOUR, COLOUR))
        self.gives("planes", COLOUR, COLOUR[..., [1, 2, 0]])
        self.gives("only_red", COLOUR, COLOUR * [1, 0, 0])
        self.gives("matrix", GREY, np.vstack([GREY[1:], GREY[-1:]]))
        self.gives("pitch_in_elements", COLOUR, ~COLOUR)
        self.gives("levels", GREY, ~GREY)
        self.gives("ceiling", GREY, np.minimum(GREY, 200))
        self.gives("mixed:how=2,1.5", GREY, (GREY >> 2) * 1.5)
        self.gives("sixteen:@layout=gray:@multiple=16:@range=w/16,h", GREY, ~GREY)

    def test_alpha_is_the_result_only_where_the_colours_stay(self):
        self.gives("key", COLOUR, np.dstack([COLOUR, 255 * (COLOUR[..., 1] > 127)]))
        self.gives("bright_part", COLOUR, COLOUR * (COLOUR[..., 1:2] > 127))
        edges = COLOUR.copy()
        edges[1:, 1:] = abs(np.diff(COLOUR.astype(int), axis=1))[1:]
        self.gives("edges_without_alpha", COLOUR, edges)

    def test_other_sizes(self):
        self.gives("pick:outWidth=w/3", COLOUR, COLOUR[:, :36:3])
        translucent = noise(4)
        self.gives("every_other", translucent, translucent[:20:2, :36:2])
        self.gives("mirror", translucent, translucent[:, ::-1])
        for name in ("transpose", "transpose_image"):
            self.gives(name, COLOUR, COLOUR.transpose(1, 0, 2))
        padded = np.pad(COLOUR, ((3, 3), (3, 3), (0, 0)), "edge")
        self.gives("corners:radius=3", COLOUR, np.maximum(padded[:-6, :-6], padded[6:, 6:]))

    def test_a_kernel_is_not_blamed_for_a_small_trial_picture(self):
        large = noise(3, width=300, height=200)
        self.gives("crop:skip=50:@out-size=60,40", large, large[50:90, 50:110])
        spotted = large.copy()
        spotted[190, 290] = 255
        self.assertIn("not proved", self.apply("spot", large))
        self.same(read("out.png"), spotted)

    def test_a_size_in_figures_must_be_the_pictures(self):
        large = noise(3, width=300, height=200)
        self.gives("negate:width=300:height=200", large, ~large)
        self.assertIn("width=300 does not fit", self.apply("negate:width=300:height=200", status=1))

    def test_a_doubtful_picture_gets_a_warning_with_an_option(self):
        for name, picture, said, option in [
            ("sheared:@layout=rgba", COLOUR, "sheared", "@pad"),
            ("corner", COLOUR, "not of its output's size", "@out-size=w/3,h/3"),
            ("smeared", COLOUR, "not of its output's size", "@out-size=w/5,h"),
            ("black", COLOUR, "no change of its input", "@scale"),
            ("tinted_key", COLOUR, "alpha of its own", "@alpha=kernel"),
            ("in_eights:@local=4x4", COLOUR, "work-groups", "@local=8,8"),
            ("root", GREY, "not numbers", "0/0"),
            ("levels:@scale=1", GREY, "above white", "@scale=255"),
        ]:
            with self.subTest(name):
                self.assertRegex(self.apply(name, picture), f"warning: .*{said}.*{option}")

    def test_a_refusal_shows_the_way_on(self):
        self.assertIn(":bins=new(NAME,COUNT)", self.apply("count", GREY, status=3))
        self.assertIn(
            "under clfilter's guess", self.apply("pick:outWidth=w*9:@out-size=w,h", status=3)
        )
        self.assertIn("as NaN", self.clfilter("check", f"{HABITS}:@kernel=root", status=3).stdout)

    def test_a_hint_makes_it_build(self):
        Path("k.cl").write_text(
            "kernel void k(global T* p) {"
            " p[mul24(get_group_id(0), get_local_size(0)) + get_local_id(0)] /= BY; }"
        )
        write("in.png", COLOUR)
        words = ["apply", "in.png", "-f", "k.cl", "-o", "out.png"]
        for hinted, given in [
            ("T=uchar4", "T=uchar4"),
            ("BY=VALUE", "BY=(uchar)2"),
            ("'mul24(a,b)=((int)(a)*(int)(b))'", "mul24(a,b)=((int)(a)*(int)(b))"),
        ]:
            self.assertIn(f"-D {hinted}", self.clfilter(*words, status=3).stderr)
            words += ["-D", given]
        self.assertNotIn("warning", self.clfilter(*words).stderr)
        self.same(read("out.png"), COLOUR // 2)
