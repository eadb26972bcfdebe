"""What the tests of `clfilter trace` share."""

import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

from support import Case, tool

PROGRAMS = Path(__file__).resolve().parent / "programs"
SIMULATOR = Path("/usr/lib/oclgrind/liboclgrind-rt-icd.so")

PRELUDE = """
import os, sys, threading, warnings
import numpy as np
import pyopencl as cl
warnings.simplefilter("ignore")
context = cl.Context(cl.get_platforms()[int(os.environ.get("PLATFORM", 0))].get_devices()[:1])
queue = cl.CommandQueue(context)
flags = cl.mem_flags
def build(source, *options):
    return cl.Program(context, source).build(list(options))
def buffer(array, more=0):
    return cl.Buffer(context, flags.COPY_HOST_PTR | more, hostbuf=array)
def read(memory, like):
    result = np.empty_like(like)
    cl.enqueue_copy(queue, result, memory)
    return result
TWICE = "kernel void twice(global float* data) { data[get_global_id(0)] *= 2; }"
numbers = np.arange(1, 101, dtype="f4")
"""


def launches(report):
    return {each["kernel"]: each["launches"] for each in report["kernels"]}


class Traced(Case):
    def compiled(self, name, *arguments):
        """The command line of one of the small host programs."""
        if not Path(name).exists():
            tool("cc", "-o", name, PROGRAMS / f"{name}.c", "-lOpenCL")
        return [f"./{name}", *map(str, arguments)]

    def under(self, layer, command):
        """The same with one of the small layers between trace's and the driver."""
        if not Path(f"{layer}.so").exists():
            tool("cc", "-shared", "-fPIC", "-o", f"{layer}.so", PROGRAMS / f"{layer}.c")
        return ["sh", "-c", f'OPENCL_LAYERS=./{layer}.so:$OPENCL_LAYERS exec "$@"', "sh", *command]

    def script(self, body, name="host.py"):
        """The same for a PyOpenCL script."""
        Path(name).write_text(PRELUDE + textwrap.dedent(body))
        return [sys.executable, "-B", name]

    def plain(self, command):
        return subprocess.run(command, capture_output=True, text=True, check=False)

    def trace(self, command, *options, status=0):
        """The report, with the program's output."""
        words = ["trace", "--json", "report.json", *options, "--", *command]
        done = self.plain([os.environ["CLFILTER"], *words])
        report = json.loads(Path("report.json").read_text())
        self.assertEqual(done.returncode, status, (done.stderr, report["findings"]))
        return report | {"stdout": done.stdout}

    def only_finding(self, report, kind, severity="error"):
        (finding,) = report["findings"]
        self.assertEqual((finding["kind"], finding["severity"]), (kind, severity), finding)
        return finding

    def place(self, report, kind):
        finding = self.only_finding(report, kind)
        return [finding[key] for key in ("kernel", "launch", "count")]

    def with_environment(self, **variables):
        before = dict(os.environ)
        os.environ.update(variables)
        self.addCleanup(lambda: (os.environ.clear(), os.environ.update(before)))

    def mentions(self, text, *parts):
        for part in parts:
            self.assertIn(part, text)
