"""The pages of joins, stacks and splits are filtered side by side, and written in their order."""

import os
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image, ImageSequence
from support import Case, chain, noise, write

JOBS = ("--jobs", "6", "--max-memory", "4G")


def pages(count):
    """Every fourth is slow, so that those behind it are done first."""
    sides = [600 if i % 4 == 1 else 20 for i in range(count)]
    return [noise(1, width=side, height=side) // 2 + i for i, side in enumerate(sides)]


def write_stack(name, stack):
    with tifffile.TiffWriter(name) as file:
        for each in stack:
            file.write(each, metadata=None)


class Pool(Case):
    def holds(self, name, expected):
        with tifffile.TiffFile(name) as file:
            for actual, wanted in zip(file.pages, expected, strict=True):
                # The frames of an animation are RGBA.
                self.same(np.atleast_3d(actual.asarray())[..., 0], wanted)

    def test_files_stacks_animations_and_pipes_join_in_order(self):
        every = pages(30)
        os.mkdir("in")
        for i in range(12):
            write(f"in/{i:02}.png", every[i])
        write_stack("in/12.tif", every[12:24])
        frames = [Image.fromarray(every[i]) for i in (24, 26, 27)]
        frames[0].save("in/13.png", save_all=True, append_images=frames[1:])
        expected = [*every[:25], *every[26:28]]
        filters = chain("save:suffix=-kept", "invert")
        self.clfilter("apply", "in", *filters, "--join", "-o", "a.tif", *JOBS)
        self.holds("a.tif", [255 - each for each in expected])
        self.holds("a-kept.tif", expected)
        for files, wanted in (("in/0*.png", every[:10]), ("in/12.tif", every[12:24])):
            self.shell(f'cat {files} | "$CLFILTER" apply - --join -o b.tif {" ".join(JOBS)}')
            self.holds("b.tif", wanted)

    def test_a_pipe_among_the_files_of_a_join_gives_its_pages(self):
        every = pages(4)
        for i, each in enumerate(every):
            write(f"{i}.png", each)
        self.shell('"$CLFILTER" apply 0.png <(cat 1.png 2.png) 3.png --join -o a.tif')
        self.holds("a.tif", every)

    def test_a_join_fails_at_once_though_a_later_pipe_is_silent(self):
        write("a.png", pages(1)[0])
        write("b.png", pages(2)[1])
        Path("b.png").write_bytes(Path("b.png").read_bytes()[:-9000])
        write("c.tif", pages(2)[1])
        os.mkfifo("unopened.png")
        os.mkfifo("stalled.tif")
        with open("stalled.tif", "r+b", buffering=0) as stalled:
            stalled.write(Path("c.tif").read_bytes()[:999])
            for pipe in ("unopened.png", "stalled.tif"):
                words = ["apply", "a.png", "b.png", pipe, "--join", "-o", "j.tif", *JOBS]
                self.assertIn("b.png", self.clfilter(*words, status=1).stderr)

    def test_no_input_is_blamed_for_the_output_of_a_join(self):
        for name in ("a.png", "b.png"):
            write(name, pages(1)[0])
        said = self.clfilter("apply", "a.png", "b.png", "--join", "-o", "no/j.tif", status=1).stderr
        self.assertRegex(said, "^clfilter: error: no/j.tif: .*nothing was joined")

    def test_a_stack_in_place_keeps_the_depth_of_each_page(self):
        every = [each > 60 if i % 3 == 0 else each for i, each in enumerate(pages(12))]
        write_stack("in.tif", every)

        def shown():
            with Image.open("in.tif") as file:
                return [np.array(page) for page in ImageSequence.Iterator(file)]

        before = shown()
        self.assertEqual([page.dtype for page in before], [bool, np.uint8, np.uint8] * 4)
        self.clfilter("apply", "in.tif", "-f", "flip", "--in-place", *JOBS)
        for page, original in zip(shown(), before, strict=True):
            self.equal(page, original[:, ::-1])

    def test_the_number_of_jobs_changes_no_byte_of_a_stack(self):
        stack = np.random.default_rng(1).integers(0, 4096, (5, 8, 60, 70), np.uint16)
        tifffile.imwrite("in.tif", stack, imagej=True, metadata={"axes": "TZYX"})
        np.save("in.npy", stack)
        for source in ("in.tif", "in.npy"):
            for kind in ("tif", "npy"):
                words = ["apply", source, *chain("median", "normalize"), "-o"]
                self.clfilter(*words, f"one.{kind}", "--jobs", "1")
                self.clfilter(*words, f"six.{kind}", *JOBS)
                self.assertEqual(Path(f"six.{kind}").read_bytes(), Path(f"one.{kind}").read_bytes())

    def test_the_first_failure_counts_and_nothing_behind_it_is_written(self):
        every = pages(12)
        every[5], every[6] = every[1][:, :9], every[0][:, :9]
        write_stack("in.tif", every)
        words = ["apply", "in.tif", "-f", "crop:10:0:5:5", *JOBS, "-o"]
        for more in (["all.tif"], ["all.tif", "--join"], ["out/", "--split"]):
            said = self.clfilter(*words, *more, status=1).stderr
            self.assertIn("9x600", said)
            self.assertNotIn("9x20", said)
        self.assertFalse(Path("all.tif").exists())
        self.assertEqual(sorted(os.listdir("out")), [f"in-{i:04}.tif" for i in range(1, 6)])
