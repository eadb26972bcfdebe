"""Frames through pipes, from FFmpeg and back."""

import io
import os
import select
import subprocess
from pathlib import Path

import numpy as np
import tifffile
from PIL import Image
from support import IMAGES, Case, noise

FORMATS = ("PPM", "PNG", "JPEG")


def encoded(pixels, kind, **options):
    file = io.BytesIO()
    Image.fromarray(pixels).save(file, kind, **options)
    return file.getvalue()


def command(*options):
    return [os.environ["CLFILTER"], "apply", "-", "-f", "laplacian", "-o", "-", *options]


def piped(data, *options):
    return subprocess.run(
        command(*options), input=data, capture_output=True, check=False, timeout=120
    )


class Streams(Case):
    def test_ffmpeg_gets_every_frame_as_if_it_came_alone(self):
        for codec, extension in [("ppm", "ppm"), ("png", "png"), ("mjpeg", "jpg")]:
            with self.subTest(codec):
                os.mkdir(codec)
                source = ["-v", "error", "-f", "lavfi", "-i", "testsrc=160x90", "-frames", "30"]
                subprocess.run(
                    ["ffmpeg", *source, "-c:v", codec, f"{codec}/%02d.{extension}"], check=True
                )
                self.clfilter("apply", codec, "-f", "laplacian", "-o", f"{codec}-out/")
                given, expected = (
                    b"".join(path.read_bytes() for path in sorted(Path(folder).iterdir()))
                    for folder in (codec, f"{codec}-out")
                )
                for options in ([], ["--jobs=1"], ["--jobs=7", "--codec=device"]):
                    done = piped(given, *options)
                    self.assertEqual((done.returncode, done.stderr), (0, b""))
                    self.assertEqual(done.stdout, expected)

    def test_no_frame_is_lost_while_a_kernels_printf_is_dropped(self):
        frames = [noise(3, seed=seed) for seed in range(100)]
        given, expected = (b"".join(encoded(f ^ mask, "PPM") for f in frames) for mask in (0, 255))
        kernel = IMAGES.parent / "kernels/examples/negate.cl"
        for target in ("-", "/dev/stdout"):
            words = [
                os.environ["CLFILTER"],
                "apply",
                "-",
                "-f",
                kernel,
                "-o",
                target,
                "--format=ppm",
                "-qj6",
            ]
            self.assertEqual(subprocess.check_output(words, input=given), expected)

    def test_a_frame_leaves_before_the_next_one_comes(self):
        for kind in FORMATS:
            frames = [encoded(noise(3, width=3 + 40 * n, height=2, seed=n), kind) for n in range(3)]
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
            with self.subTest(kind), subprocess.Popen(command(), **pipes) as running:
                self.addCleanup(running.kill)
                for frame in frames:
                    expected, answer = piped(frame).stdout, b""
                    running.stdin.write(frame)
                    while (
                        len(answer) < len(expected)
                        and select.select([running.stdout], [], [], 60)[0]
                    ):
                        answer += running.stdout.read(len(expected)) or b"?" * len(expected)
                    self.assertEqual(answer, expected)
                running.stdin.write(b"nonsense " * 9)
                running.stdin.close()
                self.assertEqual(running.wait(60), 1)

    def test_a_broken_frame_ends_the_run_with_its_number(self):
        for kind in FORMATS:
            frame = encoded(noise(3), kind)
            result = piped(frame).stdout
            cases = [
                (3, frame[:-40]),
                (2, b"???" + frame[3:] + frame),
                (4, b"junk"),
                (1, frame[:99]),
            ]
            if kind != "PPM":
                cases.append((3, frame[:-200] + frame * 3))
            for number, rest in cases:
                with self.subTest(kind, number=number):
                    done = piped(frame * (number - 1) + rest)
                    self.assertEqual((done.returncode, done.stdout), (1, result * (number - 1)))
                    self.assertRegex(done.stderr.decode(), rf"standard input: .*\(frame {number}\)")

    def test_memory_is_flat_and_no_file_is_written(self):
        frame = encoded(noise(3, width=1280, height=720), "PPM")
        found = []
        for count in (1, 20, 200):
            timed = ["time", "-o", "usage", "-f", "%M", *command("--jobs=3")]
            # A copy of one frame would be past this limit on the size of a file.
            limited = ["prlimit", f"--fsize={2 << 20}", *timed]
            with subprocess.Popen(
                limited, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
            ) as running:
                for _ in range(count):
                    running.stdin.write(frame)
            self.assertEqual(running.returncode, 0)
            found.append(int(Path("usage").read_text()) / 1024)
        self.assertLess(found[2], found[1] + 20)

    def test_a_folder_goes_into_a_stream_and_back(self):
        os.mkdir("in")
        pictures = [noise(3, seed=seed) for seed in range(3)]
        for name, pixels in zip(("a.png", "b.bmp", "c.tif"), pictures, strict=True):
            Image.fromarray(pixels).save(f"in/{name}")
        self.shell("$CLFILTER apply in -f invert -o - | $CLFILTER apply - --split -o out/")
        self.assertEqual(sorted(os.listdir("out")), [f"frame-000{n}.png" for n in (1, 2, 3)])
        for number, pixels in enumerate(pictures, 1):
            self.same(Image.open(f"out/frame-000{number}.png"), 255 - pixels)

    def test_frames_are_split_and_joined(self):
        stack = np.stack([noise(3, seed=seed) for seed in range(5)])
        data = b"".join(encoded(page, "PNG") for page in stack)
        Path("frames.png").write_bytes(data)
        for source in ("-", "frames.png"):
            for target in ("a.tif", "a.npy", "a.ppm"):
                mode = "--split" if target == "a.ppm" else "--join"
                words = ["apply", source, "-f", "copy", mode, "-o", target]
                subprocess.run([os.environ["CLFILTER"], *words], input=data, check=True)
            self.equal(tifffile.imread("a.tif"), stack)
            self.equal(np.load("a.npy"), stack)
            self.same(Image.open("a-0005.ppm"), stack[4])
        pages = piped(Path("a.tif").read_bytes(), "--split", "--format=png")
        self.assertEqual(pages.stdout, piped(data).stdout)
        self.assertIn("--split", self.copy("frames.png", "b.png", status=1))

    def test_what_follows_a_lone_picture_is_a_loss(self):
        exif = Image.Exif()
        exif[0x010F] = "Maker"
        for picture in (encoded(noise(3), "PNG"), encoded(noise(3), "JPEG", exif=exif)):
            done = piped(picture + b"a note")
            self.assertEqual((done.returncode, done.stdout), (0, piped(picture).stdout))
            self.assertIn(b"6 bytes after the image", done.stderr)
            self.assertEqual(piped(picture * 2).stdout, done.stdout * 2)
