"""Animations and palettes, as Pillow and FFmpeg read them."""

import os
from pathlib import Path

import numpy as np
from PIL import Image, ImageSequence
from skimage.metrics import peak_signal_noise_ratio
from support import Case, noise, photo, tool

FORMATS = ("gif", "png", "webp")
TIMES = [40, 70, 250, 1000]


def moving(is_clear=False):
    """A square that crosses a picture of few colours, and then rests but for one pixel."""
    frames = np.tile(noise(4, width=41, height=30) // 64 * 85, (len(TIMES), 1, 1, 1))
    frames[..., 3] = 0 if is_clear else 255
    for frame, left in zip(frames, (1, 12, 23, 23), strict=True):
        frame[5:15, left : left + 9] = (200, 10, 30, 255)
    frames[-1, -1, -1] = (120, 200, 40, 255)
    return frames * (frames[..., 3:] > 0)


def save(path, frames, **options):
    first, *rest = map(Image.fromarray, frames)
    options |= {"disposal": 2} if path.endswith("gif") else {"lossless": True}
    first.save(path, save_all=True, append_images=rest, duration=TIMES[: len(frames)], **options)


def shown(path):
    """The frames with black under what is clear, their times, and the number of plays."""
    with Image.open(path) as picture:
        loop = picture.info.get("loop")
        plays = 1 if loop is None else loop + (picture.format == "GIF" and loop > 0)
        found = [
            (np.array(frame.convert("RGBA")), frame.info.get("duration"))
            for frame in ImageSequence.Iterator(picture)
        ]
    frames = np.array([frame for frame, _ in found])
    if not path.endswith("webp"):
        # Pillow disposes of frames in ways of its own.
        raw = tool("ffmpeg", "-i", path, "-vsync", "0", "-f", "rawvideo", "-pix_fmt", "rgba", "-")
        frames = np.frombuffer(raw, np.uint8).reshape(frames.shape)
    return frames * (frames[..., 3:] > 0), [time for _, time in found], plays


class Animations(Case):
    def test_each_format_into_each(self):
        for source in FORMATS:
            for is_clear, loop in [(False, 0), (True, 3)]:
                save(f"in.{source}", moving(is_clear), loop=loop)
                _, times, plays = shown(f"in.{source}")
                self.assertEqual(times, TIMES)
                for target in FORMATS:
                    with self.subTest((source, target, is_clear)):
                        done = self.clfilter(
                            "apply", f"in.{source}", "-f", "flip", "-o", f"out.{target}"
                        )
                        actual, *timing = shown(f"out.{target}")
                        self.assertEqual((timing, done.stderr), ([times, plays], ""))
                        self.same(actual, moving(is_clear)[:, :, ::-1])

    def test_a_folder_and_in_place(self):
        os.mkdir("in")
        save("in/a.gif", moving())
        photo().save("in/b.jpg")
        photo().save("in/c.gif")
        self.clfilter("apply", "in", "-f", "flip", "-o", "out/")
        self.assertEqual(sorted(os.listdir("out")), ["a.gif", "b.jpg", "c.png"])
        self.clfilter("apply", "out/a.gif", "-f", "flip", "--in-place")
        frames, times, plays = shown("out/a.gif")
        self.same(frames, shown("in/a.gif")[0])
        self.assertEqual((times, plays), (TIMES, 1))

    def test_an_animation_that_turns_clear_later(self):
        frames = np.concatenate([moving()[:2], moving(True)[2:]])
        save("in.webp", frames)
        self.copy("in.webp", "out.gif")
        self.same(shown("out.gif")[0], frames)
        with Image.open("out.gif") as picture:
            picture.seek(3)
            self.same(np.array(picture.convert("RGBA"))[..., 3], frames[3, ..., 3])

    def test_statistics_cover_all_frames(self):
        frames = np.tile(np.arange(50, 100, dtype=np.uint8), (2, 8, 1))
        frames[1, 0, 0] = 200
        for source in FORMATS:
            save(f"in.{source}", frames)
            self.clfilter("apply", f"in.{source}", "-f", "rgb", "-f", "normalize", "-o", "out.png")
            first, second = shown("out.png")[0][..., 0]
            self.same(first[1], second[1])
            self.assertEqual((first.max(), second.max()), (83, 255))

    def test_times_that_a_gif_cannot_hold(self):
        first, *rest = (Image.new("L", (4, 4), level) for level in range(30))
        first.save("in.webp", save_all=True, append_images=rest, duration=33, lossless=True)
        self.assertIn("the exact times", self.copy("in.webp", "out.gif"))
        self.assertEqual(sum(shown("out.gif")[1]), 990)

    def test_what_holds_no_animation(self):
        save("in.gif", moving(True))
        self.assertIn("--page", self.copy("in.gif", "out.jpg", status=1))
        done = self.clfilter("apply", "in.gif", "-f", "trim", "-o", "out.gif", status=1)
        self.assertIn("must be alike", done.stderr)
        self.assertEqual(os.listdir(), ["in.gif"])


class Palettes(Case):
    def test_a_still_gif_of_a_photo(self):
        photo().save("in.png")
        self.assertIn("256", self.copy("in.png", "out.gif"))
        ours, theirs = (
            peak_signal_noise_ratio(np.array(photo()), np.array(each.convert("RGB")))
            for each in (Image.open("out.gif"), photo().quantize(256))
        )
        self.assertGreater(ours, theirs)
        self.assertEqual(self.copy("in.png", "out.gif", "--palette", "16"), "")
        self.assertEqual(len(Image.open("out.gif").getcolors()), 16)

    def test_few_colours_stay_exact(self):
        pixels = noise(4) // 86 * 127
        pixels[..., 3] |= 1
        Image.fromarray(pixels).save("in.png")
        self.copy("in.png", "out.png", "--palette", "81")
        self.assertEqual(Image.open("out.png").mode, "P")
        self.same(Image.open("out.png").convert("RGBA"), pixels)

    def test_keep_gives_one_only_where_there_was_one(self):
        os.mkdir("in")
        photo().quantize(64).save("in/icon.png")
        photo().save("in/photo.png")
        for folder, more in [("kept/", ["--palette", "keep"]), ("full/", [])]:
            self.clfilter("apply", "in", "-f", "resize:75%", "-o", folder, *more)
        icon, full = Image.open("kept/icon.png"), Image.open("full/icon.png")
        self.assertEqual((icon.mode, Image.open("kept/photo.png").mode), ("P", "RGB"))
        self.assertGreater(
            peak_signal_noise_ratio(np.array(full), np.array(icon.convert("RGB"))), 38
        )
        self.assertLess(*(Path(each.filename).stat().st_size for each in (icon, full)))
