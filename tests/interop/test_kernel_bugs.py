"""`check` finds the bugs that a teacher would, in a whole class at once."""

import csv
import json
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
from support import Case, noise, write

EXAMPLES = Path(__file__).resolve().parents[2] / "kernels/examples"
NEGATE = """kernel void k(global const uchar4* in, global uchar4* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    out[y * width + x] = in[y * width + x] ^ (uchar4)(255, 255, 255, 0);
}"""
MEAN = """kernel void k(global const float* in, global float* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float window[9], sum = 0;
    for (int k = 0; k < 9; ++k) window[k] =
        in[clamp(y + k / 3 - 1, 0, height - 1) * width + clamp(x + k % 3 - 1, 0, width - 1)];
    for (int i = 0; i < 9; ++i) sum += window[i];
    out[y * width + x] = sum / 9;
}"""
TILED = """kernel void k(global const uchar* in, global uchar* out, int width, int height) {
    local int t[16][17];
    const int x = get_global_id(0), y = get_global_id(1), i = get_local_id(0), j = get_local_id(1);
    const int row = min(y, height - 1) * width;
    t[j][i] = in[row + min(x, width - 1)];
    if (i == 15) t[j][16] = in[row + min(x + 1, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x < width && y < height) out[y * width + x] = (t[j][i] + t[j][i + 1]) / 2;
}"""
COUNT = """// clfilter: bins=new(bins,256) @layout=gray @local=256
kernel void k(global const uchar* in, global uint* bins, int n) {
    local uint own[256];
    const int i = get_global_id(0), j = get_local_id(0);
    own[j] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < n) atomic_inc(&own[in[i]]);
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&bins[j], own[j]);
}"""
TONE = """// clfilter: @layout=gray table=zeros(256)
kernel void k(global const uchar* in, global uchar* out, global const uchar* table, int n) {
    const int i = get_global_id(0);
    if (i < n) out[i] = in[i] + table[in[i]];
}"""
IMAGES = """kernel void k(read_only image2d_t in, write_only image2d_t out) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= get_image_width(out) || y >= get_image_dim(in).y) return;
    write_imagef(out, (int2)(x, y), read_imagef(in, (int2)(x, y)).zyxw);
}"""

# A right kernel, what is changed in it, and what is said of that.
BUGS = [
    (NEGATE, "x >= width", "x > width", "wrong bounds guard"),
    (NEGATE, "y >= height", "y > height", "wrong bounds guard"),
    (NEGATE, "||", "&&", "wrong bounds guard"),
    (NEGATE, " || y >= height", "", "wrong bounds guard"),
    (NEGATE, "in[y * width + x]", "in[y * height + x]", "wrong row pitch"),
    (NEGATE, "out[y * width + x]", "out[y * width + x + 1]", "past the end of 'out'"),
    (NEGATE, "    if (x >= w", "    uchar4 p = in[y * width + x];\n    if (x >= w", "Invalid read"),
    (MEAN, "sum = 0", "sum", "Uninitialized"),
    (MEAN, "0, height - 1", "0, height", "past the end of 'in'"),
    (MEAN, "clamp(x + k % 3 - 1, 0, width - 1)", "x + k % 3 - 1", "before the start of 'in'"),
    (MEAN, "k < 9", "k < 8", "Uninitialized"),
    (MEAN, "i < 9", "i <= 9", "Invalid read"),
    (MEAN, "x] = sum", "x] += sum", "reads 'out' before"),
    (TILED, "barrier(CLK_LOCAL_MEM_FENCE);", "", "data race"),
    (TILED, "i == 15", "i == 16", "Uninitialized"),
    (TILED, "    const int row", "    if (x >= width) return;\n    const int row", "divergence"),
    (TILED, "x < width &&", "x <= width &&", "wrong bounds guard"),
    (COUNT, "atomic_inc(&own[in[i]])", "++own[in[i]]", "data race"),
    (COUNT, "own[j] = 0;", "", "Uninitialized"),
    (TONE, "zeros(256)", "zeros(255)", "past the end of 'table'"),
]


def saved(sources):
    names = [f"k{number:02}.cl" for number in range(len(sources))]
    for name, source in zip(names, sources, strict=True):
        Path(name).write_text(source)
    return names


class Bugs(Case):
    def findings(self, sources, *options, status):
        printed = self.clfilter("check", *saved(sources), "--json", *options, status=status).stdout
        return [json.loads(line) for line in printed.splitlines()]

    def test_no_right_kernel_is_blamed(self):
        for found in self.findings([NEGATE, MEAN, TILED, COUNT, TONE, IMAGES], "--deep", status=0):
            self.assertEqual(found["errors"] + found["warnings"], [])

    def test_twenty_ordinary_bugs(self):
        sources = [right.replace(old, new, 1) for right, old, new, _ in BUGS]
        found = self.findings(sources, "--deep", status=3)
        self.assertEqual(len(found), 20)
        for (_, old, new, said), each in zip(BUGS, found, strict=True):
            with self.subTest(f"{old} -> {new}"):
                self.assertIn(said, " ".join(each["errors"]))

    def test_a_kernel_without_a_guard_needs_an_exact_range(self):
        bare = NEGATE.replace("if (x >= width || y >= height) return;", "")
        [found] = self.findings([bare], status=0)
        self.assertIn("needs an exact range", found["warnings"][0])
        [found] = self.findings([bare], "--set", "@round=range", status=3)
        self.assertIn("past the end of 'out'", found["errors"][0])

    def test_the_guard_of_an_image(self):
        changes = [
            ("x >=", "x >"),
            ("y >=", "y >"),
            ("||", "&&"),
            ("y >= get_image_dim(in).y", "0"),
        ]
        for found in self.findings([IMAGES.replace(*each) for each in changes], status=3):
            self.assertRegex(" ".join(found["errors"]), "wrong bounds guard.*outside of 'out'")
        [found] = self.findings([IMAGES.replace("return;", ";")], status=0)
        self.assertIn("needs an exact range", found["warnings"][0])

    def test_verify_fails_a_wrong_guard_and_with_deep_a_race(self):
        right, wrong = saved([NEGATE, NEGATE.replace(">=", ">")])
        self.clfilter("verify", right, "--against", "invert", "--deep")
        said = self.clfilter("verify", wrong, "--against", "invert", status=1).stdout
        self.assertIn("wrong bounds guard", said)
        # It gives the right picture on every device.
        Path("racing.cl").write_text(
            NEGATE.replace("    out[", "    local int t; t = x;\n    out[")
        )
        case = '[[case]]\nkernel = "racing.cl"\nagainst = "invert"\n'
        Path("suite.toml").write_text(case)
        self.clfilter("verify", "--suite", "suite.toml")
        Path("suite.toml").write_text(case + "deep = true")
        self.assertIn("race", self.clfilter("verify", "--suite", "suite.toml", status=1).stdout)

    def test_a_launch_in_a_suite_can_be_deep(self):
        Path("k.cl").write_text("kernel void k(global int* p) { int a[2]; p[0] = 0 * a[p[1]]; }")
        Path("suite.toml").write_text(
            '[[case]]\nkernel = "k.cl"\nglobal = 1\narguments = {p = [1, 1]}\nexpect = {p = [0, 1]}'
        )
        said = self.clfilter("verify", "--suite", "suite.toml", "--deep", status=1).stdout
        self.assertIn("Uninitialized", said)

    def test_a_picture_of_ones_own(self):
        rare = NEGATE.replace("= in[y * width + x]", "= in[y * width + x + (x == 99 && y == 1)]")
        self.findings([rare], status=0)
        write("in.png", noise(3, width=100, height=2))
        [found] = self.findings([rare], "--input", "in.png", "--deep", status=3)
        self.assertRegex(" ".join(found["errors"]), "on 100x2 pixels.*Invalid read")
        self.assertEqual(found["range"], {"global": [100, 2], "local": None, "offset": [0, 0]})
        self.assertEqual([each["bytes"] for each in found["arguments"]], [800, 800, 4, 4])

    def test_a_class_is_judged_through_crashes_and_hangs(self):
        renamed = NEGATE.replace("width", "breite").replace("height", "高さ")
        names = saved(
            [
                NEGATE.replace("return;", "return; out[1L << 30] = 0;"),
                NEGATE.replace("return;", "return; while (((volatile global uchar*)in)[3]) {}"),
                NEGATE.replace(";", ""),
                renamed,
            ]
        )
        names[3] = str(Path(names[3]).rename('=1,"<b>.cl'))
        common = ["--set", "3=w", "--set", "4=h", "--timeout", "1", "--device", "cpu"]
        files = ["--csv", "marks.csv", "--junit", "marks.xml"]
        for command, status in ((["check"], 3), (["verify", "--against", "invert"], 1)):
            printed = self.clfilter(*command, *names, *common, *files, status=status).stdout
            self.assertIn("1 of 4 kernels passed", printed)
            rows = list(csv.DictReader(Path("marks.csv").read_text().splitlines()))
            self.assertEqual([row["result"] for row in rows], ["failed"] * 3 + ["ok"])
            self.assertEqual(rows[3]["subject"], "'" + names[3])
            for row, cause in zip(rows[:3], ("crashed", "1 s", "error: expected"), strict=True):
                self.assertIn(cause, row["finding"])
            cases = list(ElementTree.parse("marks.xml").iter("testcase"))
            self.assertEqual([case.get("name") for case in cases], names)
            self.assertEqual([len(case) for case in cases], [1, 1, 1, 0])

    def test_a_report_never_replaces_a_source(self):
        names = saved([NEGATE, MEAN])
        self.clfilter("check", *names, "--csv", names[1], status=2)
        self.assertEqual(Path(names[1]).read_text(), MEAN)
        Path("mean.h").write_text(MEAN)
        names = saved([NEGATE, '#include "mean.h"'])
        self.clfilter("check", *names, "--csv", "mean.h", status=2)
        self.clfilter("verify", *names, "--against", "copy", "--junit", "mean.h", status=2)
        self.clfilter("verify", names[0], "--against", names[1], "--csv", "mean.h", status=2)
        self.assertEqual(Path("mean.h").read_text(), MEAN)

    def test_a_reference_that_fails_is_no_fault_of_the_class(self):
        *names, broken = saved([NEGATE, MEAN, "kernel void k(itn* p) {}"])
        done = self.clfilter("verify", *names, "--against", broken, status=3)
        self.assertIn(broken, done.stderr)
        self.assertNotIn("FAILED", done.stdout)

    def test_tune_takes_one_kernel_of_a_recipe(self):
        write("in.png", np.tile(noise(1), (4, 4)))
        recipe = str(EXAMPLES / "equalize.recipe")
        self.assertIn("3 (look_up)", self.clfilter("tune", recipe, "in.png", status=2).stderr)
        tried = ["--kernel", "look_up", "--try", "@local=8x8", "--try", "width=w,w-1"]
        found = self.json("tune", recipe, "in.png", *tried)
        statuses = {each["settings"]: each["status"] for each in found["variants"]}
        self.assertEqual(statuses["@local=8x8 width=w"], "ok")
        self.assertNotEqual(statuses["@local=8x8 width=w-1"], "ok")
