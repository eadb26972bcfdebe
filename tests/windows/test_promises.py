"""No file is lost or left behind, whatever ends a run."""

import ctypes
import os
import signal
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image
from support import noise, read, tool
from under_wine import BINDING, UnderWine, files_below, wait_until

SPIN = "while (((volatile global const uchar*)in)[i] < gain + 256) {}"


def processes_of(word):
    found = subprocess.run(["pgrep", "-f", "--", word], capture_output=True, check=False).stdout
    return [pid for pid in found.split() if Path(f"/proc/{int(pid)}/cwd").resolve() == Path.cwd()]


def has_driver(pid):
    return "libpocl" in Path(f"/proc/{int(pid)}/maps").read_text()


def press_ctrl_c(process):
    """As Wine's server does: the signal goes to a thread that Wine knows, and not to PoCL's."""
    assert ctypes.CDLL(None).tgkill(process.pid, process.pid, signal.SIGINT) == 0


class Files(UnderWine):
    def many(self, count=40):
        Path("in").mkdir()
        pixels = noise(3, width=1200, height=900)
        for number in range(count):
            Image.fromarray(pixels).save(f"in/{number:02}.bmp")
        return pixels

    def test_a_file_that_another_program_holds(self):
        self.picture("a.png", "b.png")
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(self.helper("hold", "b.png"), **pipes) as holder:
            self.assertIn(b"held", holder.stdout.readline())
            for words in (["a.png", "-o", "b.png"], ["b.png", "--in-place"]):
                message = self.refused("apply", "-f", "invert", *words)
                self.assertIn("b.png: cannot write: another program has it open", message)
            self.clfilter("stats", "b.png")
        self.same(read("b.png"), self.pixels)
        self.clfilter("apply", "b.png", "-f", "invert", "--in-place")
        self.same(read("b.png"), 255 - self.pixels)
        self.assertEqual(files_below(), ["a.png", "b.png", "helper.exe"])

    def test_in_place_keeps_security_and_attributes(self):
        self.picture("a.png")
        usual = tool(*self.helper("show", "a.png")).split()
        tool(*self.helper("hide", "a.png"))
        Path("a.png").chmod(0o600)
        private = tool(*self.helper("show", "a.png")).split()
        self.assertTrue(all(before != now for before, now in zip(usual, private)))
        self.clfilter("apply", "a.png", "-f", "invert", "--in-place")
        self.same(read("a.png"), 255 - self.pixels)
        self.assertEqual(tool(*self.helper("show", "a.png")).split(), private)

    def test_a_read_only_file_stays(self):
        self.picture("a.png")
        Path("a.png").chmod(0o444)
        self.assertIn("denied", self.refused("apply", "a.png", "-f", "invert", "--in-place"))
        self.same(read("a.png"), self.pixels)

    def test_in_place_resumes_after_a_kill(self):
        pixels = self.many()
        first = Path("in/00.bmp").stat().st_ino
        process = self.start("apply", "in", "-f", "invert", "--in-place")
        wait_until(lambda: Path("in/00.bmp").stat().st_ino != first)
        process.kill()
        process.wait()
        self.same(read("in/39.bmp"), pixels)
        self.clfilter("apply", "IN\\*.BMP", "-f", "invert", "--in-place")
        self.assertEqual(len(files_below("in")), 40)
        for name in files_below("in"):
            self.same(read(f"in/{name}"), 255 - pixels)

    def test_ctrl_c_leaves_only_whole_files(self):
        pixels = self.many()
        words = ["apply", "in", "-f", "invert", "-o", "out", "--format", "png"]
        process = self.start(*words, stderr=subprocess.PIPE)
        wait_until(lambda: any(Path("out").glob("*.png")) and any(Path("out").glob(".*")))
        press_ctrl_c(process)
        # Wine 8 sometimes crashes in its own signal handler as it ends busy threads, so the exit
        # code is tested on an idle process.
        self.assertIn(b"interrupted with", process.communicate()[1])
        wait_until(lambda: not any(Path("out").glob(".*")))  # As the system closes them.
        self.assertIn(len(files_below("out")), range(1, 40))
        for name in files_below("out"):
            self.same(read(f"out/{name}"), 255 - pixels)

    def test_the_exit_code_of_ctrl_c(self):
        with self.start("stats", "-", stdin=subprocess.PIPE) as process:
            process.stdin.write(b"P5 999 999 255 " + bytes(200_000))  # More than a pipe holds.
            process.stdin.flush()
            press_ctrl_c(process)
            self.assertEqual(process.wait(), 0xC000013A % 256)

    def test_memory_is_bounded(self):
        row = np.arange(12000, dtype=np.uint8)
        Image.fromarray(np.broadcast_to(row, (40000, 12000))).save("a.png", compress_level=1)
        words = ["apply", "a.png", "-f", "box:3", "-o", "b.tif", "--max-memory", "300M"]
        self.clfilter(*words)
        tool("time", "-o", "peak", "-f", "%M", os.environ["CLFILTER"], *words)
        peak_kib = int(Path("peak").read_text())
        self.assertLess(peak_kib, 300 * 1024)


class Kernels(UnderWine):
    def applied(self, statement):
        self.picture("a.png")
        self.kernel("k.cl", statement)
        return ["apply", "a.png", "-f", f"k.cl:gain=1:{BINDING}", "-o", "b.png"]

    def test_a_crash(self):
        message = self.refused(*self.applied("out[(long)gain << 45] = 1"), status=3)
        self.assertRegex(message, "kernel 'k' crashed")
        self.assertEqual(files_below(), ["a.png", "k.cl"])

    def test_a_hang(self):
        message = self.refused(*self.applied(SPIN), "--timeout", "1", status=3)
        self.assertIn("kernel 'k' was stopped after running for 1 s", message)
        self.assertEqual(files_below(), ["a.png", "k.cl"])

    def test_a_worker_ends_with_its_parent(self):
        for end in (press_ctrl_c, subprocess.Popen.kill):
            process = self.start(*self.applied(SPIN))
            wait_until(lambda: any(map(has_driver, processes_of("--serve-requests"))))
            end(process)
            process.wait()
            wait_until(lambda: not processes_of("--serve-requests"))
            wait_until(lambda: files_below() == ["a.png", "k.cl"])

    def test_printf_shows_once(self):
        words = self.applied('if (i == 0) printf("%dx%d\\n", width, height)')
        self.assertEqual(self.clfilter(*words).stdout, "128x96\n")
