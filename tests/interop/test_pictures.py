"""Names, further pictures, saved outputs and recipes, against NumPy and Pillow."""

import json
import os
import shutil
import threading
from pathlib import Path

import numpy as np
from PIL import Image
from support import Case, chain, noise, photo, read, reals, write


def files(folder):
    return sorted(str(p.relative_to(folder)) for p in Path(folder).rglob("*") if p.is_file())


class Pictures(Case):
    def apply(self, *words, status=0):
        return self.clfilter("apply", *words, status=status)

    def test_arithmetic(self):
        operations = {
            "add": np.add,
            "subtract": np.subtract,
            "multiply": np.multiply,
            "divide": lambda a, b: np.divide(a, b, out=np.zeros_like(a), where=b != 0),
            "difference": lambda a, b: np.abs(a - b),
            "min": np.minimum,
            "max": np.maximum,
        }
        for a, b, white in [
            (noise(3), noise(3, seed=2), 255),
            (reals(9, 7), reals(9, 7, seed=2), 1),
        ]:
            b[0] = 0
            np.save("b.npy", b)
            for name, operation in operations.items():
                with self.subTest(name, white=white):
                    actual = self.through(a, f"{name}:b.npy")
                    expected = operation(a / white, b / white) * white
                    if white == 1:
                        np.testing.assert_allclose(actual, expected, rtol=1e-6)
                    else:
                        self.assertLessEqual(np.abs(actual - expected.clip(0, 255)).max(), 0.5001)

    def test_names_belong_to_each_page(self):
        stack = reals(5, 20, 30)
        result = self.through(stack, "flip", "keep:mirror", "use:@input", "subtract:@mirror")
        self.equal(result, stack - stack[..., ::-1])

    def test_channels(self):
        image = noise(4)
        parts = [step for c in "bgr" for step in ("use:@input", f"channel:{c}", f"keep:{c}")]
        self.same(self.through(image, *parts, "merge:@b,@g,@r"), image[..., 2::-1])
        self.same(self.through(image, "channel:a", "rgb"), image[..., [3, 3, 3]])
        self.same(self.through(image, *parts, "use:@input", "mask:@g"), image[..., [0, 1, 2, 1]])

    def test_blend_and_overlay(self):
        under, top = photo(), Image.fromarray(noise(4))
        top.save("top.png")
        expected = under.copy()
        expected.paste(top, (under.width - top.width - 5, 5), top)
        self.same(self.through(np.array(under), "overlay:top.png:northeast:5"), expected, 1)
        expected.save("other.png")
        self.same(
            self.through(np.array(under), "blend:other.png:0.3"),
            Image.blend(under, expected, 0.3),
            1,
        )

    def test_errors_name_both_sizes_and_the_nearest_name(self):
        write("a.png", noise(3))
        write("b.png", noise(3, width=5))
        for filters, status, words in [
            (["add:b.png"], 1, "37x21, and 'b.png' is 5x21"),
            (["keep:background", "add:@backgrond"], 2, "did you mean '@background'"),
            (["keep:dark", "add:dark"], 2, "did you mean '@dark'"),
            (["add:@late", "keep:late"], 2, "'@late'"),
            (["add:absent.png"], 1, "absent.png"),
        ]:
            self.assertIn(
                words, self.apply("a.png", *chain(*filters), "-o", "c.png", status=status).stderr
            )
        self.assertIn(
            "the chain's picture",
            self.apply("a.png", "-f", "add:b.png", "-o", "b.png", status=2).stderr,
        )
        self.assertEqual(files("."), ["a.png", "b.png"])

    def test_a_picture_is_decoded_once_for_a_folder(self):
        Path("in").mkdir()
        for number in range(6):
            write(f"in/{number}.png", noise(3, seed=number))
        write("once.png", noise(3, seed=9))
        os.mkfifo("pipe")
        data = Path("once.png").read_bytes()
        threading.Thread(target=Path("pipe").write_bytes, args=[data], daemon=True).start()
        self.apply("in", "-f", "max:pipe", "-o", "out/")
        for number in range(6):
            self.same(
                read(f"out/{number}.png"), np.maximum(noise(3, seed=number), noise(3, seed=9))
            )

    def test_saved_outputs(self):
        Path("in").mkdir()
        photo().save("in/a.jpg")
        photo().rotate(90, expand=True).save("in/b.png")
        filters = chain("invert", "save:suffix=-x", "flip", "save:-y:jpg:quality=30", "gray")
        words = ["in", *filters, "-o", "out/", "--skip-existing"]
        planned = self.apply(*words, "--dry-run").stdout.splitlines()
        self.assertFalse(Path("out").exists())
        lines = [json.loads(line) for line in self.apply(*words, "--json").stdout.splitlines()]
        self.assertEqual(lines[1]["saved"], ["out/b-x.png", "out/b-y.jpg"])
        self.assertEqual(sorted(line.split("out/")[1] for line in planned), files("out"))
        self.apply("in/b.png", *chain("invert", "flip"), "--quality=30", "-o", "alone.jpg")
        self.assertEqual(Path("out/b-y.jpg").read_bytes(), Path("alone.jpg").read_bytes())

        os.remove("out/b-x.png")
        self.assertIn("1 file written, 0 failed, 1 skipped", self.apply(*words).stderr)
        self.same(read("out/b-x.png"), 255 - read("in/b.png"))
        self.apply(*words[:-2], "device/", "--codec=device")
        for name in files("out"):
            self.same(read(f"device/{name}"), read(f"out/{name}"))
        self.assertEqual(Path("device/b-y.jpg").read_bytes(), Path("out/b-y.jpg").read_bytes())

    def test_saved_outputs_are_planned_and_atomic(self):
        Path("in").mkdir()
        write("in/a.png", noise(3))
        shutil.copy("in/a.png", "in/a-x.png")
        self.assertIn("both", self.apply("in", "-f", "save:-x", "-o", "out/", status=2).stderr)
        self.apply("in/a.png", *chain("save:-x", "save:-x"), "-o", "b.png", status=2)
        self.apply("in/a.png", "-f", "save:-x", "-o", "-", status=2)
        self.apply("in", "-f", "save:-x", "--in-place", status=2)
        os.truncate("in/a.png", 1500)
        self.apply("in/a.png", "-f", "save:-x", "-o", "b.png", status=1)
        self.assertEqual(files("."), ["in/a-x.png", "in/a.png"])

    def test_a_recipe_stands_for_its_filters_where_it_is_named(self):
        Path("my recipes").mkdir()
        write("a.png", noise(4))
        write("my recipes/dark é.png", noise(3, seed=2))
        lines = ["# Notes", "version 1", "", "flatten:#3366aa  # blue", "  subtract:dark é.png"]
        filters = chain("invert", "flatten:#3366aa", "subtract:my recipes/dark é.png", "flip")
        self.apply("a.png", *filters, "-o", "expected.png")
        for encoding, end in [("utf-8", "\n"), ("utf-8-sig", "\r\n")]:
            Path("my recipes/r.txt").write_bytes(end.join(lines).encode(encoding))
            self.apply(
                "a.png", "-f", "invert", "--recipe", "my recipes/r.txt", "-f", "flip", "-o", "b.png"
            )
            self.same(read("b.png"), read("expected.png"))
        for text, words in [
            ("gray\n\ngausian\n", "r:3: "),
            ("version 2\n", "version 1"),
            ("#\n", "no filter"),
        ]:
            Path("r").write_text(text)
            self.assertIn(
                words, self.apply("a.png", "--recipe", "r", "-o", "c.png", status=2).stderr
            )

    def test_base_mirrors_listed_files(self):
        for name in ("set/cats/1.png", "set/dogs/1.png", "set/dogs/2.png"):
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            write(name, noise(1))
        Path("list").write_text(f"./set/cats/1.png\n{Path.cwd()}/set/dogs/1.png\n")
        words = ["--files-from", "list", "-f", "copy", "-o", "out/", "--base"]
        self.assertIn("not below", self.apply(*words, "set/dogs", status=2).stderr)
        self.apply(*words, "set/")
        self.assertEqual(files("out"), ["cats/1.png", "dogs/1.png"])
