"""A guessed binding is used in silence only if a measurement proves it."""

import re
from pathlib import Path

import numpy as np
from support import Case, noise, read, write

PROOFS = Path(__file__).resolve().parent / "kernels/proofs.cl"
GREY, COLOUR = noise(1, width=40, height=22), noise(3, width=40, height=22)
LUMA = ((COLOUR @ [299, 587, 114] + 500) // 1000).astype(np.uint8)


def padded(picture, x, y):
    return np.pad(picture, [(y, y), (x, x), (0, 0)][: picture.ndim], "edge")


class Proofs(Case):
    def apply(self, words, picture=COLOUR, *more, status=0):
        write("in.png", picture)
        kernel = words if "@kernel" in words else f"{PROOFS}:@kernel={words}"
        words = ["apply", "in.png", "-f", kernel, *more, "-o", "out.png"]
        return self.clfilter(*words, status=status).stderr

    def gives(self, words, picture, expected, *more):
        with self.subTest(words):
            said = self.apply(words, picture, *more)
            self.assertNotIn("warning", said)
            self.same(read("out.png"), expected)

    def test_a_pad_leaves_the_picture_where_it_was(self):
        wide = padded(COLOUR, 1, 0)
        self.gives("widened", COLOUR, np.maximum(wide[:, :-2], wide[:, 2:]))
        self.assertIn(
            "RGBA, one byte a channel; 1 column and 0 rows added on each side; an item for each",
            self.apply("widened"),
        )
        tall = padded(GREY, 0, 2)
        self.gives("heightened", GREY, np.minimum(tall[:-4], tall[4:]))
        strips = ["--strip-rows", "3"]
        self.gives("heightened:@pad=0,2:@halo=0", GREY, np.minimum(tall[:-4], tall[4:]), *strips)
        self.gives("told_pitch:mask=0,0,0,0,0,0,0,0,1", GREY, padded(GREY, 1, 1)[2:, 2:])

    def test_grey_pixels_are_not_taken_for_channels(self):
        self.gives("four_mirrored", COLOUR, LUMA[:, ::-1])
        self.gives("four_halved", COLOUR, np.maximum(LUMA[::2, ::2], LUMA[::2, 1::2]))
        self.gives("four_negated", COLOUR, ~LUMA)
        self.assertIn("as a kernel for grey does", self.apply("four_in_a_texel", status=3))

    def test_colour_is_kept_where_it_fits(self):
        self.gives("every_byte", COLOUR, ~COLOUR)
        self.gives("pixel_stride", COLOUR, ~COLOUR)
        for picture in (COLOUR, GREY, noise(4)):
            sunk = np.zeros_like(picture)
            sunk[5:] = picture[:-5]
            self.gives("sunk_words", picture, sunk)

    def test_each_channel_in_turn(self):
        for picture in (COLOUR, GREY, noise(4)):
            expected = np.minimum(picture, padded(picture, 0, 1)[2:])
            if picture.shape[-1] == 4:
                expected[..., 3] = picture[..., 3]
            self.gives("first_channel:@layout=each", picture, expected)

    def test_an_image_of_one_channel_gets_the_luma(self):
        self.gives("first_channel", COLOUR, np.minimum(LUMA, padded(LUMA, 0, 1)[2:]))

    def test_sizes(self):
        self.gives("mirrored_in_groups", COLOUR[:16, :32], COLOUR[:16, 31::-1])
        self.gives("doubled", COLOUR, COLOUR.repeat(2, 0).repeat(2, 1))
        self.gives("list_length:taps=0,0,1", COLOUR, padded(COLOUR, 1, 0)[:, 2:])
        both = padded(GREY, 1, 1)
        self.gives("overlapping", GREY, np.maximum(both[:-2, :-2], both[2:, 2:]))
        wide = noise(1, width=320, height=50)
        self.assertIn("seem to overlap", self.apply("short_groups", wide))
        self.same(read("out.png"), ~wide)
        self.gives("turned_tiles", wide, wide.T)
        self.gives(
            "cut:outWidth=9:outHeight=300", np.tile(GREY, (14, 1)), np.tile(GREY, (14, 1))[:300, :9]
        )
        self.assertRegex(self.apply("a_little_smaller"), r"not proved.*@out-size=w\*0.8")
        self.assertRegex(self.apply("fitted"), "not proved.*whatever size.*@out-size")
        self.gives("only_320", wide, wide[:, ::-1])
        self.assertIn("@size", self.apply("only_320", GREY, status=3))
        for words in ("turned_planes", "turned_planes:@range=swapped"):
            self.gives(words, COLOUR, COLOUR.transpose(1, 0, 2))

    def test_a_pad_and_a_size_are_measured(self):
        def corners(picture, side):
            return np.maximum(picture[:-side, :-side], picture[side:, side:])

        self.gives("far_corners", GREY, corners(padded(GREY, 9, 9), 18))
        self.gives("two_widths", COLOUR, corners(padded(COLOUR, 1, 1), 2))
        self.gives("valid_part", COLOUR, corners(COLOUR, 4))
        self.gives("fifth", GREY[:20], GREY[:20:5, ::5])
        self.gives("quarter", GREY[:20], GREY[:20:4, ::4])
        self.gives("spread", GREY, GREY.repeat(2, 0).repeat(2, 1))
        self.gives("quads", COLOUR, ~COLOUR)

    def test_a_measured_pad_does_not_settle_a_guess_of_the_groups(self):
        self.assertIn("seem to overlap", self.apply("short_padded_groups", GREY))
        both = padded(GREY, 1, 1)
        self.same(read("out.png"), np.maximum(both[:-2, :-2], both[2:, 2:]))

    def test_the_layout_keeps_neighbours_together(self):
        self.gives("upside_down", COLOUR, COLOUR[::-1])
        y, x = np.indices(GREY.shape)
        self.gives("slanted", COLOUR, np.pad(COLOUR, [(0, 10), (0, 0), (0, 0)])[y + x // 4, x])
        self.gives("mosaic", GREY, GREY[y // 6 * 6, x // 6 * 6])

    def test_an_item_for_each_sample(self):
        self.gives("each_sample", COLOUR, ~COLOUR)
        self.gives("channel_first", COLOUR, ~COLOUR)

    def test_a_number_is_bound_only_if_the_whole_output_needs_it(self):
        for name in ("told_depth", "told_end", "told_film"):
            self.gives(name, COLOUR, ~COLOUR)
        for name in ("darker_than", "one_of_them", "times_larger"):
            self.assertIn("cannot tell what to pass", self.apply(name, status=3))

    def test_a_guess_of_grey_says_how_to_keep_the_colours(self):
        self.assertIn("given the luma; :@layout=each", self.apply("heightened"))
        self.assertNotIn("luma", self.apply("heightened", GREY))

    def test_rows_that_are_torn_apart_are_refused(self):
        self.assertRegex(self.apply("height_for_pitch", status=3), "shears its picture.*@pad")
        self.assertNotIn("warning", self.apply("on_a_corner"))

    def test_further_outputs(self):
        self.gives("least:dark=new(dark)", COLOUR, COLOUR.min(2), "-f", "use:@dark")
        said = self.apply("brightest:top=new(top,1):@output=none", GREY)
        self.assertIn("@layout=gray", said)

    def test_the_weights_of_luma_prove_the_order_of_the_colours(self):
        self.gives("weighted", COLOUR, LUMA)
        self.gives("weighted_backwards:@layout=bgra", COLOUR, LUMA)
        self.gives("weighted_backwards", GREY, GREY)

    def test_what_is_not_proved_gets_one_warning_with_the_other_reading(self):
        for name, option in [
            ("weighted_backwards", "@layout=bgra"),
            ("first_of_four", "@layout=each"),
            ("overlapping_texels", "@layout=gray"),
            ("mirrored_in_groups", "@round"),
            ("every_byte_cut", "@layout=gray"),
            ("added", "@start=input"),
            ("only_bright", "@start=zeros"),
            ("shadow", "@alpha=kernel"),
            ("by_columns", "@range and @local"),
            ("led_by_red", "@layout=each"),
            ("third_neighbours", r"@layout=rgb.*width=3\*w"),
            ("into_red", "@layout=gray"),
            ("steeper", "@scale=255"),
            ("reads_ahead", "@pad=1,1"),
        ]:
            with self.subTest(name):
                said = self.apply(name)
                self.assertEqual(said.count("warning"), 1, said)
                self.assertRegex(said, f"not proved. It is taken as .*{option}")
                # The binding that it prints settles the matter.
                binding = re.search("binding: '?([^'\n]*)", said)[1]
                self.assertNotIn("warning", self.apply(binding))

    def test_a_verdict_is_not_cached_after_a_crash(self):
        Path("k.cl").write_text(
            "kernel void k(global const float4* in, global float4* out, int pitch) {"
            " const long x = get_global_id(0), y = get_global_id(1);"
            " if (pitch > 8 * get_global_size(0)) out[1L << 30] = 0;"
            " out[y * pitch + x] = in[y * pitch + x]; }"
        )
        for words, is_cached in (("k.cl:@kernel=k", False), ("k.cl:@kernel=k:pitch=w", True)):
            self.apply(words, COLOUR, "--device", "cpu")
            said = self.apply(words, COLOUR, "--device", "cpu", "-v")
            self.assertEqual("trial is cached" in said, is_cached)
