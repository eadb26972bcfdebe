"""Paths, pipes and consoles as Windows has them."""

import io
import json
import os
import pty
import subprocess
from pathlib import Path
from unittest import mock

import numpy as np
from PIL import Image
from support import read, tool
from under_wine import BINDING, COMPILER, DRIVE_C, FOLDER, UnderWine, files_below, on_z


class Paths(UnderWine):
    def test_japanese_names(self):
        # In Shift-JIS, the second byte of the first letter is a backslash.
        self.picture("表紙 🙂/ソ.png")
        report = self.json("apply", "表紙 🙂", "-f", "invert", "-o", "結果\\")
        self.same(read("結果/ソ.png"), 255 - self.pixels)
        self.assertEqual(report["output"], "結果/ソ.png")

    def test_long_paths(self):
        deep = "/".join(["フォルダー" * 10] * 8)
        self.picture(f"in/{deep}/a.png")
        self.clfilter("apply", "in", "-r", "-f", "invert", "-o", on_z("out"))
        self.clfilter("apply", f"out/{deep}/a.png", "-f", "flip", "--in-place")
        self.clfilter("apply", "\\\\?\\" + on_z(f"out/{deep}"), "-f", "flip", "--in-place")
        self.same(Image.open(f"out/{deep}/a.png"), 255 - self.pixels)

    def test_every_way_to_write_a_folder(self):
        self.picture("in/sub/a.png")
        for number, folder in enumerate(["in\\", ".\\in", "in\\sub\\..", "Z:in", "IN", on_z("in")]):
            self.clfilter("apply", folder, "-r", "--include", "SUB\\[a-c].*", "-o", f"{number}\\")
            self.assertEqual(files_below(str(number)), ["sub", "sub/a.png"])
        self.clfilter("apply", "in\\sub\\a.png", "--base", on_z("in").lower(), "-o", "based\\")
        self.assertEqual(files_below("based"), ["sub", "sub/a.png"])

    def test_a_share_of_a_server(self):
        self.picture("share/a.png")
        server = DRIVE_C.parent / "dosdevices/unc" / Path.cwd().name
        server.parent.mkdir(exist_ok=True)
        server.symlink_to(Path.cwd())
        self.addCleanup(server.unlink)
        share = f"\\\\{server.name}\\share"
        self.clfilter("apply", share, "-f", "invert", "--in-place")
        self.clfilter("apply", share + "\\*.png", "-f", "invert", "-o", share + "\\new\\deep\\")
        self.same(read("share/new/deep/a.png"), self.pixels)

    def test_paths_are_taken_apart_as_the_standard_says(self):
        here = Path(__file__).resolve().parent
        src = here.parents[1] / "src"
        sources = [here / "paths.cpp", src / "base/os/paths.cpp", src / "base/os/windows/path.cpp"]
        tool(COMPILER.replace("gcc", "g++"), "-std=c++20", "-static", "-I", src, *sources)
        self.assertEqual(self.shell("wine a.exe 20000 | cat").stdout, "alike\n")

    def test_drives_inside_a_filter(self):
        self.picture("a.png")
        Image.new("RGB", (8, 8), "red").save("logo.png")
        logo = on_z("logo.png")
        for words in (logo, f"picture={logo}", f"{logo}:opacity=1", f"opacity=1:picture={logo}"):
            self.clfilter("apply", "a.png", "-f", f"overlay:{words}", "-o", "b.png")
            self.assertEqual((read("b.png") == (255, 0, 0)).all(axis=2).sum(), 64)
        absent = self.refused("apply", "a.png", "-f", "overlay:C:\\no.png", "-o", "b.png")
        self.assertIn("C:/no.png: cannot read", absent)

    def test_drives_in_kernels_recipes_and_includes(self):
        Image.new("L", (16, 16), 21).save("a.png")
        self.kernel("k/lap8.cl", 'gain +=\n#include "one.h"\n')
        Path("inc").mkdir()
        Path("inc/one.h").write_text("1\n")
        kernel = f"{on_z('k/lap8.cl')}:gain=2:{BINDING}"
        Path("k/my.recipe").write_bytes(f"{kernel}\r\n".encode("utf-16"))
        for named in (["-f", kernel], ["--recipe", on_z("k/my.recipe")]):
            self.clfilter("apply", "a.png", *named, "-I", on_z("inc"), "-o", "b.png")
            self.same(read("b.png"), np.full((16, 16), 63, np.uint8))

    def test_wildcards(self):
        self.picture("a/1.tif", "a/2.TIF", "a/3.tiff", "a/.4.tif", "b/[5].tif", "b/5.tif")
        for pattern, names in {
            "a\\*.tif": ["1.tif", "2.TIF"],
            "?\\?.tif": ["1.tif", "2.TIF", "5.tif"],
            on_z("b") + "\\[5].*": ["[5].tif"],
        }.items():
            lines = self.clfilter("stats", pattern, "--json").stdout.splitlines()
            self.assertEqual([Path(json.loads(line)["input"]).name for line in lines], names)
        self.assertIn("no file matches '*.jpg'", self.refused("apply", "*.jpg", "-o", "out\\"))

    def test_names_that_windows_would_take_for_something_else(self):
        self.picture("a.png")
        for name, cause in {
            "con.png": "for devices",
            "Aux.tar.png": "for devices",
            "lpt1\\b.png": "for devices",
            "a.png:b.png": "allows none of",
            "what?.png": "allows none of",
            "dot.\\b.png": "ends in a dot",
        }.items():
            self.assertIn(cause, self.refused("apply", "a.png", "-o", name))
        self.assertIn(
            "leave that backslash out", self.refused("apply", 'my photos"', "-o", "b.png")
        )
        self.clfilter("apply", "a.png", "-o", "NUL", "--format", "png")
        self.assertEqual(files_below(), ["a.png"])

    def test_names_that_differ_only_in_case(self):
        self.picture("a/Ä.png", "b/ä.png")
        self.assertIn("ignores case", self.refused("apply", "a", "b", "-o", "out\\", status=2))
        self.refused("apply", "a\\Ä.png", "-f", "invert", "-o", "A\\ä.PNG", status=2)
        self.same(Image.open("a/Ä.png"), self.pixels)

    def test_a_replaced_file_keeps_the_case_of_its_name(self):
        self.picture("IMG_1.PNG")
        self.clfilter("apply", "img_1.png", "-f", "invert", "--in-place")
        self.assertEqual(files_below(), ["IMG_1.PNG"])

    def test_lists_as_powershell_and_cmd_write_them(self):
        self.picture("in/Käse.png")
        Path("list").write_bytes("in\\Käse.png\r\n".encode("utf-16"))
        self.clfilter("apply", "--files-from", "list", "-o", "out")
        self.assertEqual(files_below("out"), ["Käse.png"])
        Path("list").write_bytes("in\\Käse.png\r\n".encode("cp850"))
        self.assertIn("chcp 65001", self.refused("apply", "--files-from", "list", "-o", "out"))

    def test_a_reference_is_found_on_the_path_and_not_beside_the_pictures(self):
        self.kernel("k.cl")
        Path("clfilter.exe").write_text("Someone else's")
        reference = "clfilter apply {in} -f gray -o {out}"
        words = [f"k.cl:gain=1:{BINDING}", "--against-command", reference, "--pixels", "gray8"]
        self.assertIn("cannot start the reference", self.refused("verify", *words, "--case", "1"))
        with mock.patch.dict(os.environ, WINEPATH=on_z(FOLDER)):
            self.assertEqual(self.json("verify", *words, "--case", "1")["passed"], 1)

    def test_hidden_folders_are_passed_over(self):
        self.picture("in/a.png", "in/$RECYCLE.BIN/b.png")
        tool(*self.helper("hide", "in\\$RECYCLE.BIN"))
        self.clfilter("apply", "in", "-r", "-o", "out")
        self.assertEqual(files_below("out"), ["a.png"])

    def test_the_cache_is_in_the_local_data_folder(self):
        self.picture("a.png")
        with mock.patch.dict(os.environ, CLFILTER_CACHE_DIR=""):
            self.clfilter("apply", "a.png", "-f", "invert", "-o", "b.png")
        self.assertTrue(any(DRIVE_C.glob("users/*/AppData/Local/clfilter/cache/*")))


class Streams(UnderWine):
    def test_pipes_carry_every_byte(self):
        # As text, line ends would change and 0x1A would end the input.
        pixels = np.resize(np.frombuffer(b"\r\n\n\x1a\0\r", np.uint8), (700, 701))
        Image.fromarray(pixels).save("a.pgm")
        self.kernel("k.cl", 'if (i == 0) printf("noise")')
        program = on_z(FOLDER / "clfilter.exe")
        Path("line.bat").write_text(
            '@"%CLF%" apply - -f invert --format pgm -o - < a.pgm'
            ' | "%CLF%" apply - -f invert --format pgm -o -'
            f' | "%CLF%" apply - -f k.cl:gain=1:{BINDING} --format pgm -o - > b.pgm\r\n'
        )
        with mock.patch.dict(os.environ, CLF=program):
            tool("wine", "cmd", "/c", "line.bat")
        self.assertEqual(Path("b.pgm").read_bytes(), Path("a.pgm").read_bytes())
        piped = subprocess.run(
            [os.environ["CLFILTER"], "apply", "-", "--format", "png", "-o", "-"],
            input=Path("a.pgm").read_bytes(),
            capture_output=True,
            check=True,
        )
        self.same(Image.open(io.BytesIO(piped.stdout)), pixels)

    def test_a_console_gets_japanese_and_colour(self):
        screen, terminal = pty.openpty()
        self.addCleanup(os.close, screen)
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), terminal)
        process = self.start("stats", "写真.png", **streams, start_new_session=True)
        shown = b""
        while b"such" not in shown:
            shown += os.read(screen, 4096)
        os.close(terminal)
        self.assertEqual(process.wait(), 1)
        self.assertIn("写真.png".encode(), shown)
        self.assertIn(b"[1;31m", shown)
        self.assertNotIn("\x1b", self.refused("stats", "写真.png"))
