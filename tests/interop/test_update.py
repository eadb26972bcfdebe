"""--update redoes exactly what has changed."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from support import Case, chain, noise, read, write

STATE = Path("out/.clfilter-update")
ALL = ["a.png", "b.png", "c.png"]


class Update(Case):
    def setUp(self):
        super().setUp()
        os.mkdir("in")
        for seed, name in enumerate(ALL):
            write(f"in/{name}", noise(3, seed=seed))

    def done(self, *words, target="out/", status=0):
        """The names of the inputs that a run has written."""
        words = ["apply", "in", "-o", target, "--update", "--json", *(words or ("-f", "invert"))]
        lines = map(json.loads, self.clfilter(*words, status=status).stdout.splitlines())
        return [Path(line["input"]).name for line in lines if line["status"] == "ok"]

    def test_only_an_input_with_other_bytes(self):
        self.assertEqual((self.done(), self.done()), (ALL, []))
        os.utime("in/a.png")
        before = os.stat("in/b.png")
        write("in/b.png", noise(3, seed=9))
        os.utime("in/b.png", ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(os.stat("in/b.png").st_size, before.st_size)
        self.assertEqual((self.done(), self.done()), (["b.png"], []))
        self.same(read("out/b.png"), 255 - noise(3, seed=9))

    def test_an_output_that_is_gone_or_edited_and_nothing_is_deleted(self):
        self.done()
        os.remove("out/a.png")
        write("out/b.png", noise(1))
        os.remove("in/c.png")
        self.assertEqual(self.done(), ALL[:2])
        self.assertTrue(Path("out/c.png").exists())

    def test_the_chain_and_the_options_that_matter(self):
        for words in [
            chain("box:1"),
            chain("box:2"),
            [*chain("box:2"), "--border", "zero"],
            [*chain("box:2"), "--depth", "16"],
            [*chain("box:2"), "--palette", "16"],
            [*chain("box:2"), "--strip"],
            chain("box:2"),
        ]:
            self.assertEqual(self.done(*words), ALL, words)
        self.assertEqual(self.done(*chain("box:2"), "--jobs", "1", "--device", "cpu"), [])

    def test_further_files(self):
        kernel = """#include "gain.h"
            kernel void k(global const uchar4* in, global uchar4* out, int width, int height) {
                int i = get_global_id(1) * width + get_global_id(0);
                out[i] = in[i] / (uchar)GAIN; }"""
        changes = [
            lambda n: Path("k.cl").write_text(kernel + " " * n),
            lambda n: Path("gain.h").write_text(f"#define GAIN {n}"),
            lambda n: write("logo.png", noise(4, width=4, height=4, seed=n)),
            lambda n: Path("mask.txt").write_text(f"0 0 0\n0 {n} 0\n0 0 0\n"),
            lambda n: Path("a.cube").write_text(f"LUT_1D_SIZE 2\n0 0 0\n1 1 0.{n}\n"),
        ]
        words = chain(
            "k.cl:@layout=rgba", "overlay:logo.png", "convolve:file=mask.txt", "lut:a.cube"
        )
        for change in changes:
            change(1)
        self.assertEqual((self.done(*words), self.done(*words)), (ALL, []))
        for number, change in enumerate(changes):
            change(2)
            self.assertEqual(self.done(*words), ALL, number)

    def test_save_split_and_join(self):
        words = chain("save:-first", "invert")
        self.done(*words)
        os.remove("out/b-first.png")
        self.assertEqual(self.done(*words), ["b.png"])
        frames = [Image.fromarray(noise(3, seed=seed)) for seed in range(3)]
        frames[0].save("in/d.tif", save_all=True, append_images=frames[1:])
        self.assertEqual((self.done("--split"), self.done("--split")), ([*ALL, "d.tif"], []))
        os.remove("out/d-0003.tif")
        self.assertEqual(self.done("--split"), ["d.tif"])
        for how, target in [("--join", "all.pdf"), ("--sheet", "all.png")]:
            self.assertTrue(self.done(how, target=target))
            self.assertFalse(self.done(how, target=target))
            os.remove(sorted(Path("in").iterdir())[-1])
            self.assertTrue(self.done(how, target=target))

    def test_results_beside_their_inputs(self):
        words = ("--format", "webp")
        self.assertEqual(
            (self.done(*words, target="in/"), self.done(*words, target="in/")), (ALL, [])
        )
        self.assertTrue(self.done("--sheet", target="in/sheet.png"))
        self.assertFalse(self.done("--sheet", target="in/sheet.png"))
        # Now it may be someone's own picture.
        write("in/a.webp", noise(3))
        self.done(*words, target="in/", status=2)

    def test_nothing_to_do_starts_no_driver(self):
        self.done()
        self.shell("OCL_ICD_VENDORS=/none $CLFILTER apply in -o out/ --update -f invert")
        self.shell("OCL_ICD_VENDORS=/none $CLFILTER apply in -o out/ --update -f gray", status=4)

    def test_a_failed_file_and_a_dry_run_leave_no_record(self):
        Path("in/b.png").write_bytes(b"no picture")
        self.clfilter("apply", "in", "-o", "out/", "--update", "--dry-run")
        self.assertFalse(STATE.exists())
        self.assertEqual((self.done(status=1), self.done(status=1)), (["a.png", "c.png"], []))

    def test_a_state_that_is_missing_damaged_or_newer(self):
        self.done()
        for spoil, count in [
            (lambda text: text[:-5], 1),
            (lambda text: text.replace(b"update 1", b"update 2"), 3),
            (lambda text: bytes(np.random.default_rng(1).bytes(len(text))), 3),
            (lambda text: b"", 3),
        ]:
            STATE.write_bytes(spoil(STATE.read_bytes()))
            self.assertEqual((len(self.done()), self.done()), (count, []))

    def test_folders_that_are_moved(self):
        self.done()
        for name in ("in", "out"):
            shutil.copytree(name, f"elsewhere/{name}")
        os.chdir("elsewhere")
        self.assertEqual(self.done(), [])

    def test_shards_at_once_and_a_kill(self):
        for number in range(400):
            os.link("in/a.png", f"in/{number}.png")
        words = [os.environ["CLFILTER"], "apply", "in", "-f", "invert", "-o", "out/", "--update"]
        with subprocess.Popen([*words, "--json", "-j1"], stdout=subprocess.PIPE) as killed:
            for _ in range(5):
                killed.stdout.readline()
            killed.kill()
        first = os.stat("out/0.png").st_ino
        shards = [subprocess.Popen([*words, "-q", "--shard", f"{k}/3"]) for k in (1, 2, 3)]
        self.assertEqual([shard.wait() for shard in shards], [0, 0, 0])
        self.assertEqual((self.done(), os.stat("out/0.png").st_ino), ([], first))
        self.assertEqual(len(list(Path("out").glob("*.png"))), 403)

    def test_what_it_does_not_go_with(self):
        for words in (["--in-place"], ["-o", "-"], ["-o", "out/", "--skip-existing"]):
            done = self.clfilter("apply", "in", "-f", "invert", "--update", *words, status=2)
            self.assertIn("--update compares", done.stderr)
