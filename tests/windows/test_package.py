"""The zip: what it holds, what it lacks, and its libraries."""

import os
import re
from pathlib import Path
from unittest import mock

from support import read, tool
from under_wine import BINDING, COMPILER, FOLDER, UnderWine, on_z

OF_WINDOWS = re.compile(r"(kernel32|advapi32|shell32|msvcrt|api-ms-win-crt-.*)\.dll")

PYTHON = f"""
import os, clfilter, numpy as np
picture = clfilter.read("写真.png")
clfilter.write("結果.png", clfilter.apply(picture, "invert"))
grey = np.full((16, 16), 21, "u1")
assert (clfilter.apply(grey, "k.cl:gain=2:{BINDING}") == 42).all()
os.mkdir("gone")
os.chdir("gone")
clfilter.apply(grey, "../k.cl:gain=2:{BINDING}")
os.chdir("..")
os.rmdir("gone")
try:
    clfilter.apply(grey, "crash.cl:gain=2:{BINDING}")
except clfilter.KernelError:
    (batch,) = clfilter.Chain("invert").batches(["結果.png"] * 3, size=3)
    assert (batch.array == picture).all()
    print("ok")
"""


class Package(UnderWine):
    def test_it_needs_nothing_but_windows(self):
        own = {path.name.lower() for path in FOLDER.glob("*.dll")}
        for path in [FOLDER / "clfilter.exe", *FOLDER.glob("*.dll")]:
            table = tool("x86_64-w64-mingw32-objdump", "-p", path).decode().lower()
            needed = set(re.findall(r"dll name: (\S+)", table))
            self.assertTrue(needed)
            self.assertEqual([name for name in needed - own if not OF_WINDOWS.match(name)], [])

    def test_it_has_the_manual_examples_and_licences(self):
        for name in ("docs/windows.md", "LICENSE", "licenses/libtiff*/*", "licenses/pugixml*"):
            self.assertTrue(any(FOLDER.glob(name)), name)
        self.assertGreater(
            self.json("verify", "--suite", on_z(FOLDER / "examples/suite.toml"), "gather", "blur")[
                "passed"
            ],
            0,
        )

    def test_without_a_driver(self):
        self.picture("a.png")
        Path("k.cl").write_bytes("// 性能\nint a;\n".encode("shift_jis"))
        overrides = os.environ["WINEDLLOVERRIDES"] + ";opencl="
        with mock.patch.dict(os.environ, WINEDLLOVERRIDES=overrides):
            self.assertIn("Usage", self.clfilter("--help").stdout)
            self.assertIn("\nint a;", self.clfilter("sanitize", "k.cl").stdout)
            for line in ("devices", "apply a.png -f invert -o b.png", "verify invert"):
                self.assertIn("nvidia.com/drivers", self.refused(*line.split(), status=4))

    def test_what_is_missing_is_named(self):
        self.picture("a.png")
        tool("heif-enc", "-o", "a.heic", "a.png")
        self.picture("a.tif")
        tool("tiffcp", "-c", "webp", "a.tif", "webp.tif")
        for line, status, words in [
            ("stats webp.tif", 1, "compressed by WebP"),
            ("apply a.heic -o b.png", 1, "HEIC"),
            ("apply a.png -o b.avif", 2, "avif"),
            ("apply a.png -f text:x -o b.png", 2, "Pango"),
            ("apply a.png --sheet -o b.png", 2, "Pango"),
            ("trace -- cmd", 4, "trace is missing"),
        ]:
            self.assertIn(words, self.refused(*line.split(), status=status))

    def test_the_c_library(self):
        self.picture("a.png")
        source = FOLDER / "examples/library/edges.c"
        tool(COMPILER, source, "-I", FOLDER / "include", FOLDER / "lib/clfilter.lib", "-o", "e.exe")
        with mock.patch.dict(os.environ, WINEPATH=on_z(FOLDER)):
            self.assertEqual(tool("wine", "e.exe", "a.png", "b.png").strip(), b"128x96")
        chain = "-f gaussian:2 -f laplacian:output=abs --border mirror"
        tool(os.environ["LINUX_CLFILTER"], "apply", "a.png", *chain.split(), "-o", "c.png")
        self.same(read("b.png"), read("c.png"))
        table = tool("x86_64-w64-mingw32-objdump", "-p", FOLDER / "clfilter.dll").decode()
        names = re.findall(r"^\t\[ *\d+\] (\w+)$", table, re.MULTILINE)
        self.assertEqual({name.split("_")[0] for name in names}, {"clfilter"})

    def test_the_python_package(self):
        self.picture("写真.png")
        self.kernel("k.cl")
        self.kernel("crash.cl", "out[(long)gain << 45] = 1")
        Path("job.py").write_text(PYTHON)
        python = Path(os.environ["WINDOWS_PYTHON"])
        paths = {"PYTHONPATH": FOLDER / "python", "WINEPATH": python.parent / "Library/bin"}
        with mock.patch.dict(os.environ, {name: on_z(path) for name, path in paths.items()}):
            self.shell(f"wine '{python}' -B job.py < /dev/null | grep ok")
        self.same(read("結果.png"), 255 - self.pixels)
