"""`clfilter trace --record`, and what the other commands do with a recording."""

import shutil
from pathlib import Path

import numpy as np
import tomllib
from support import IMAGES, read
from test_docs import Page, blocks
from tracing import Traced

SUITE = ("--suite", "kept/suite.toml")


class Recorded(Traced):
    def record(self, body, *options, status=0):
        report = self.trace(self.script(body), "--record", "kept", *options, status=status)
        suite = Path("kept/suite.toml")
        cases = tomllib.loads(suite.read_text())["case"] if suite.exists() else []
        self.cases = {case["name"]: case for case in cases}
        self.assertEqual([case["name"] for case in report["cases"]], list(self.cases))
        return report

    def edit(self, path, old, new):
        text = Path("kept", path).read_text()
        self.assertIn(old, text)
        Path("kept", path).write_text(text.replace(old, new))


class Arguments(Recorded):
    def test_every_kind(self):
        Path("parts").mkdir()
        Path("parts/types.h").write_text("typedef struct { char tag; double weight; } Item;\n")
        Path("all.cl").write_text("""#include "types.h"
            typedef ushort Count;
            kernel void each(global const float3* points, global Item* items,
                            Item first, global Count* counts,
                            global Count* again, global int* absent, local float* spare,
                            float odd, float4 four,
                            ulong large, constant int* table, global int* uneven) {
                int i = get_global_id(0);
                spare[get_local_id(0)] = points[i].z * GAIN + four.w;
                items[i].weight += first.weight + spare[get_local_id(0)] + table[1];
                counts[i] = again[i] + (absent ? 0 : 1) + isnan(odd) + (large & 7);
                uneven[0] = 5;
            }""")
        report = self.record("""
            item = np.dtype([("tag", "i1"), ("weight", "f8")], align=True)
            counts = buffer(np.arange(12, dtype="u2"))
            build(open("all.cl").read(), "-I", "parts", "-DGAIN=3", "-cl-mad-enable").each(
                queue, (8,), (4,), buffer(np.arange(48, dtype="f4")), buffer(np.zeros(12, item)),
                np.array([(1, 0.5)], item)[0], counts, counts, None,
                cl.LocalMemory(16), np.float32("nan"),
                np.array([0.1, 0, 2, 1e-30], "f4"), np.uint64(2**64 - 1),
                buffer(np.arange(2, dtype="i4")),
                buffer(np.zeros(6, "u1")), global_offset=(4,))
        """)
        self.assertEqual(report["findings"], [])
        case = self.cases["each-1"]
        self.assertEqual((case["global"], case["local"], case["offset"]), ([8], [4], [4]))
        self.assertEqual((case["define"], case["build-options"]), (["GAIN=3"], ["-cl-mad-enable"]))
        self.assertEqual(set(case["expect"]), {"items", "counts", "uneven"})
        plain = {name: case["arguments"][name] for name in ("again", "absent", "spare", "four")}
        self.assertEqual(
            plain, {"again": "same:counts", "absent": "null", "spare": 4, "four": "0.1,0,2,1e-30"}
        )
        self.equal(
            np.load("kept/each-1/counts.after.npy"), np.array([0, 1, 2, 3, *range(13, 21)], "u2")
        )
        self.equal(
            np.load("kept/each-1/points.before.npy"),
            np.arange(48, dtype="f4").reshape(12, 4)[:, :3],
        )

        shutil.rmtree("parts")
        Path("kept").rename("moved, and 移動")
        self.clfilter("verify", "--suite", "moved, and 移動/suite.toml")

    def test_images_and_samplers(self):
        self.record(f"""
            import cv2
            photo = cv2.imread("{IMAGES}/coffee.png")[:40, :60].copy()
            bgra = cv2.cvtColor(photo, cv2.COLOR_BGR2BGRA)
            def image(order, kind, array):
                form = cl.ImageFormat(order, kind)
                return cl.Image(context, flags.COPY_HOST_PTR, form,
                    shape=array.shape[1::-1], hostbuf=array)
            source = image(cl.channel_order.BGRA, cl.channel_type.UNORM_INT8, bgra)
            target = image(cl.channel_order.RGBA, cl.channel_type.UNORM_INT16,
                np.zeros((20, 30, 4), "u2"))
            sampler = cl.Sampler(context, True, cl.addressing_mode.REPEAT, cl.filter_mode.LINEAR)
            build("kernel void shrink(read_only image2d_t in, write_only image2d_t out, "
                  "sampler_t how) {{"
                  "int2 at = (int2)(get_global_id(0), get_global_id(1));"
                  "write_imagef(out, at, read_imagef(in, how, convert_float2(at) / 20)); }}"
            ).shrink(queue, (30, 20), None, source, target, sampler)
        """)
        arguments = self.cases["shrink-1"]["arguments"]
        self.assertEqual(arguments["how"], "repeat,normalized,linear")
        self.assertEqual(arguments["in"], "image:bgra:unorm_int8:shrink-1/in.before.npy")
        self.same(read("kept/shrink-1/in.before.png"), read(str(IMAGES / "coffee.png"))[:40, :60])
        self.assertEqual(np.load("kept/shrink-1/out.after.npy").shape, (20, 30, 4))
        self.clfilter("verify", *SUITE)
        self.edit("suite.toml", "repeat,", "clamp,")
        self.clfilter("verify", *SUITE, status=1)

    def test_sub_buffers_mapped_memory_and_a_picture(self):
        self.record("""
            whole = cl.Buffer(context, flags.ALLOC_HOST_PTR, 8192)
            mapped, _ = cl.enqueue_map_buffer(queue, whole, cl.map_flags.WRITE, 0, (8192,), "u1")
            mapped[:] = np.arange(8192) % 251
            mapped.base.release(queue)
            out = cl.Buffer(context, flags.HOST_NO_ACCESS, 600)
            build("kernel void negate(global const uchar* in, global uchar* out, "
                  "int width, int height) {"
                  "int i = get_global_id(0); out[i] = 255 - in[i]; }"
            ).negate(queue, (600,), None, whole.get_sub_region(4096, 600),
                out, np.int32(20), np.int32(10))
        """)
        picture = (np.arange(4096, 4696) % 251).astype("u1").reshape(10, 20, 3)
        self.equal(np.load("kept/negate-1/in.before.npy"), picture)
        self.same(read("kept/negate-1/out.after.png"), 255 - picture)
        self.clfilter("verify", *SUITE)

    def test_what_is_declined_is_named(self):
        report = self.record("""
            program = build(TWICE + "kernel void two(global float* a, global float* b) {}")
            whole = buffer(np.zeros(4096, "f4"))
            program.two(queue, (1,), None, whole, whole.get_sub_region(4096, 64))
            program.twice(queue, (100,), None, cl.SVM(cl.csvm_empty(context, 100, "f4")))
            cached = cl.Program(context, context.devices, program.binaries).build()
            cached.twice(queue, (100,), None, whole)
        """)
        messages = "\n".join(
            each["message"] for each in report["findings"] if each["kind"] == "recording"
        )
        self.mentions(
            messages, "shares a part of its memory", "is shared virtual memory", "cache of kernels"
        )
        self.assertFalse(Path("kept").exists())


class Bounds(Recorded):
    LAUNCHES = """
        program, data = build(TWICE + TWICE.replace("twice", "other")), buffer(numbers)
        for _ in range(5):
            program.other(queue, (100,), None, buffer(numbers))
        for _ in range(5):
            program.twice(queue, (100,), None, data)
    """

    def test_a_few_distinct_launches_of_each(self):
        self.record(self.LAUNCHES)
        self.assertEqual(list(self.cases), ["other-1", "twice-1", "twice-2", "twice-3"])
        self.assertEqual(np.load("kept/twice-3/data.after.npy")[0], 8)

    def test_more_of_one(self):
        report = self.record(self.LAUNCHES, "--kernel=twice", "--kernel=othr", "--launches=4")
        self.assertEqual(list(self.cases), [f"twice-{n}" for n in (1, 2, 3, 4)])
        self.assertIn(
            "did you mean 'other'", self.only_finding(report, "recording", "warning")["message"]
        )

    def test_the_size(self):
        report = self.record(
            self.LAUNCHES.replace("numbers", "np.ones(10**5, 'f4')"), "--max-size=2M"
        )
        self.assertEqual(list(self.cases), ["other-1", "twice-1"])
        self.assertLess(sum(path.stat().st_size for path in Path("kept").rglob("*.*")), 2 << 20)
        self.assertTrue(all("--max-size" in each["message"] for each in report["findings"]))
        self.assertTrue(report["findings"])

    def test_it_replaces_nothing_and_says_what_it_holds(self):
        command = self.compiled("rounded_range", 64)
        self.assertIn(
            "the program's sources and data",
            self.clfilter("trace", "--record", "kept", *command).stderr,
        )
        done = self.clfilter("trace", "--record", "kept", *command, status=2)
        self.assertEqual((done.stdout, "is not empty" in done.stderr), ("", True))
        self.clfilter("trace", "--json", command[0], *command, status=2)
        self.clfilter("trace", "--launches", "2", *command, status=2)


class Replay(Recorded):
    def test_an_edit_and_the_tolerances(self):
        self.record("""
            build(TWICE).twice(queue, (100,), None, buffer(np.append(numbers, np.float32(1e30))))
        """)
        self.edit("twice.cl", "*= 2", "*= 2.000001f")
        self.clfilter("verify", *SUITE)
        self.clfilter("verify", *SUITE, "--tolerance", "0", status=1)
        # The huge number that the kernel leaves alone widens nothing.
        self.edit("twice.cl", "2.000001f", "2.01f")
        self.assertIn("data[0] is 2.01, not 2", self.clfilter("verify", *SUITE, status=1).stdout)
        self.clfilter("verify", *SUITE, "--tolerance", "1.1")
        self.edit("suite.toml", "version = 1", "relative-tolerance = 0.01")
        self.clfilter("verify", *SUITE)
        self.edit("suite.toml", "relative-tolerance = 0.01", "")
        self.clfilter("verify", *SUITE, "--update")
        self.assertEqual(np.load("kept/twice-1/data.after.npy")[0], np.float32(2.01))
        self.assertEqual(np.load("kept/twice-1/data.before.npy")[0], 1)
        self.clfilter("verify", *SUITE)

    def test_faults_that_large_numbers_could_hide(self):
        self.record("""
            build("kernel void hit(global float* a) { int i = get_global_id(0); "
                  "a[i] = i % 9 ? FLT_MAX : i; }"
            ).hit(queue, (100,), None, buffer(numbers * 0))
            build("kernel void move(global float* a) { a[get_global_id(0)] += 0.001f; }"
            ).move(queue, (100,), None, buffer(numbers * 10))
            build("kernel void root(global double* a) { int i = get_global_id(0); "
                  "a[i] = sqrt(a[i]); }"
            ).root(queue, (100,), None, buffer(numbers.astype("f8")))
        """)
        self.clfilter("verify", *SUITE)
        self.edit("hit.cl", ": i;", ": -77;")
        self.edit("move.cl", "+=", "-=")
        self.edit("root.cl", "sqrt(a[i])", "sqrt((float)a[i])")
        self.assertEqual(self.clfilter("verify", *SUITE, status=1).stdout.count(" differ"), 3)

    def test_an_output_that_varies(self):
        report = self.record("""
            build("kernel void append(global int* count, global int* list) {"
                  "list[atomic_inc(count)] = get_global_id(0); }"
            ).append(queue, (8,), None, buffer(np.zeros(1, "i4")), buffer(np.zeros(8, "i4")))
        """)
        self.assertEqual(self.only_finding(report, "varies", "warning")["argument"], "list")
        self.assertEqual(self.cases["append-1"]["varies"], ["list"])
        self.edit("append.cl", "= get_global_id(0)", "= 1")
        self.clfilter("verify", *SUITE)
        self.edit("append.cl", "atomic_inc(count)", "0")
        self.clfilter("verify", *SUITE, status=1)

    def test_only_verify_warns_of_a_case_that_compares_nothing(self):
        self.record("build(TWICE).twice(queue, (100,), None, buffer(numbers))")
        for command in ("verify", "check"):
            self.assertNotIn("is compared", self.clfilter(command, *SUITE).stderr)
        self.edit("suite.toml", "global =", 'varies = ["data"]\nglobal =')
        self.assertIn("no output that is compared", self.clfilter("verify", *SUITE).stderr)

    def test_a_crash_is_recorded_and_mended(self):
        self.record(
            """
            build(TWICE.replace("(0)", "(0) << 40")).twice(
                queue, (100,), None, buffer(numbers)).wait()
            """,
            status=3,
        )
        self.assertIn("crashed", self.clfilter("verify", *SUITE, status=1).stdout)
        self.edit("twice.cl", " << 40", "")
        self.assertIn("--update writes it", self.clfilter("verify", *SUITE, status=1).stdout)
        self.clfilter("verify", *SUITE, "--update")
        self.assertEqual(np.load("kept/twice-1/data.after.npy").sum(), 10100)

    def test_check_bench_and_tune(self):
        self.record("""
            source = ("kernel void sum(global const float* in, global float* out, int n) {\\n"
                      "int i = get_global_id(0); float s = 0;\\n"
                      "for (int k = 0; k < n; k += STEP) s += in[i];\\n"
                      "out[i] = s * SCALE; }")
            data = np.arange(256, dtype="f4")
            build(source, "-DSTEP=1", "-DSCALE=STEP").sum(
                queue, (256,), None, buffer(data), buffer(data), np.int32(64))
        """)
        timed = self.json("bench", *SUITE, "sum-1")
        self.assertEqual((timed["case"], timed["passes"][0]["name"]), ("sum-1", "sum"))
        self.assertGreater(timed["kernel_ms"], 0)
        self.assertIn(
            "did you mean 'sum-1'", self.clfilter("bench", *SUITE, "sum-2", status=2).stderr
        )

        knobs = ["--try=STEP=2,3", "--try=n=64,66", "--try=@local=64,100"]
        tuned = self.json("tune", *SUITE, "sum-1", *knobs)
        statuses = {each["settings"]: each["status"] for each in tuned["variants"]}
        right = {name for name, status in statuses.items() if status == "ok"}
        self.assertEqual(right, {"", "STEP=2 n=64 @local=64"})
        self.assertEqual(statuses["STEP=2 n=66 @local=64"], "wrong")
        self.assertEqual(statuses["STEP=2 n=64 @local=100"], "failed")

        if not shutil.which("oclgrind"):
            self.skipTest("Oclgrind is not installed")
        self.clfilter("check", "--deep", *SUITE, "sum-1")
        self.edit("sum.cl", "out[i]", "out[i / 2]")
        self.mentions(
            self.clfilter("check", "--deep", *SUITE, "sum-1", status=3).stdout,
            "data race",
            "sum.cl:4:",
        )
        self.assertIn("fails its case", self.clfilter("tune", *SUITE, "sum-1", status=3).stderr)


class Manual(Page):
    def test_from_a_failing_program_to_a_suite(self):
        (host,) = blocks("docs/tracing.md", "python")
        faulty, mended = blocks("docs/tracing.md", "c")
        shown = blocks("docs/tracing.md", "text")[0].splitlines()
        Path("brighten.py").write_text(host)
        Path("brighten.cl").write_text(faulty)
        output = self.run_line(f"{shown[0].removeprefix('$ ')} 2>&1 || test $? = 3")
        self.assertIn("\n".join(shown[1:3]), output)
        Path("brighten.cl").write_text(mended)
        self.run_page("docs/tracing.md")
