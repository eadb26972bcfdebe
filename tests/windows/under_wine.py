"""What the tests of the program for Windows share."""

import os
import subprocess
import time
from pathlib import Path

import numpy as np
from support import Case, photo, tool

FOLDER = Path(os.environ["CLFILTER_FOLDER"])
DRIVE_C = Path(os.environ["WINEPREFIX"], "drive_c")
COMPILER = "x86_64-w64-mingw32-gcc-posix"

KERNEL = """
kernel void k(global const uchar* in, global uchar* out, int width, int height, int gain) {
    int i = get_global_id(1) * width + get_global_id(0);
    %s;
    out[i] = min(in[i] * gain, 255);
}
"""
BINDING = "@layout=gray:@input=in:@output=out:width=w:height=h"


def on_z(path):
    """As it is typed on Windows. Wine's drive Z is Linux's root."""
    return "Z:" + str(Path(path).absolute()).replace("/", "\\")


def files_below(folder="."):
    return sorted(str(path.relative_to(folder)) for path in Path(folder).rglob("*"))


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


class UnderWine(Case):
    pixels = np.array(photo())

    def picture(self, *names):
        for name in names:
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            photo().save(name)

    def kernel(self, name, statement=""):
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(KERNEL % statement)

    def helper(self, *words):
        """The command line of helper.c."""
        if not Path("helper.exe").exists():
            tool(COMPILER, "-o", "helper.exe", Path(__file__).with_name("helper.c"))
        return ["wine", "helper.exe", *words]

    def start(self, *words, **options):
        process = subprocess.Popen([os.environ["CLFILTER"], *words], **options)
        self.addCleanup(lambda: (process.kill(), process.wait()))
        return process

    def refused(self, *words, status=1):
        return self.clfilter(*words, status=status).stderr
