"""What a kernel's author tests and times with: verify, launch, bench and tune."""

import sys
from pathlib import Path

import numpy as np
from support import IMAGES, Case, chain, noise, reals, write
from test_kernel_pipelines import EXAMPLES, stage

DOUBLE = stage("line:gain=2:add=0")


class Verify(Case):
    def causes(self, *words, status):
        (subject,) = self.json("verify", *words, status=status)["filters"]
        return [failure["cause"] for failure in subject["failures"]]

    def test_against_a_kernel_with_real_tolerances(self):
        near = [stage("line:gain=2.002:add=0"), "--against", DOUBLE]
        self.assertEqual(len(self.causes(*near, status=1)), 40)
        self.assertEqual(self.causes(*near, "--relative-tolerance=0.002", status=0), [])
        # Only the pictures with large values are off by more than this.
        self.assertTrue(0 < len(self.causes(*near, "--tolerance=0.01", status=1)) < 40)

    def test_floats_are_negative_too(self):
        Path("abs.recipe").write_text(f"{DOUBLE}\nabs\n")
        self.assertRegex(self.causes(DOUBLE, "--against", "abs.recipe", status=1)[0], " is -")

    def test_a_nan_is_a_mismatch_even_where_black_is_right(self):
        root = stage("root")
        self.assertIn("NaN", self.causes(root, "--against", "contrast:0:pivot=0", status=1)[0])
        self.assertIn(
            "NaN", self.causes(root, "--against", stage("line:gain=0:add=0"), status=1)[0]
        )
        self.assertEqual(self.causes(root, "--against", root, status=0), [])

    def test_own_pictures_and_a_reference_that_reads_arrays(self):
        Path("ref.py").write_text(
            "import sys, numpy\n"
            "numpy.save(sys.argv[2], 2.0 * numpy.load(sys.argv[1]).clip(-9e9, 7e4))"
        )
        np.save("a.npy", reals(5, 7))
        np.save("b.npy", reals(5, 7) + 8e4)
        words = [
            DOUBLE,
            "--against-command",
            f"{sys.executable} ref.py {{in}}.npy {{out}}.npy",
            "--input",
            "a.npy",
            "b.npy",
        ]
        self.assertEqual(self.causes(*words, "--case=41", status=0), [])
        self.assertIn("not 140000", self.causes(*words, "--case=42", status=1)[0])

    def test_a_golden_array(self):
        grid = reals(5, 7)
        np.save("in.npy", grid)
        Path("twice").write_text(DOUBLE)
        Path("s.toml").write_text(
            '[[case]]\nrecipe = "twice"\ninput = "in.npy"\n'
            'golden = "golden.npy"\ntolerance = 0.01\n'
        )
        self.clfilter("verify", "--suite", "s.toml", "--update")
        self.equal(np.load("golden.npy"), 2 * grid)
        for off, status in ((0.009, 0), (0.011, 1)):
            np.save("golden.npy", 2 * grid + off)
            self.assertEqual(len(self.causes("--suite", "s.toml", status=status)), status)


class Launch(Case):
    def test_arrays(self):
        grid = reals(3, 4)
        np.save("in.npy", np.asfortranarray(grid))
        words = ["launch", DOUBLE, "--global=4,3", "in=file:in.npy", "out=out:12", "width=4"]
        self.assertEqual(self.clfilter(*words, "--save", "out=out.npy").stdout, "")
        self.equal(np.load("out.npy"), 2 * grid)
        self.assertEqual(self.clfilter(*words, "--expect", "out=file:out.npy").stdout, "")
        wrong = self.clfilter(*words, "--expect", "out=file:in.npy", status=1)
        self.assertEqual((wrong.stdout, "12 of 12 differ" in wrong.stderr), ("", True))
        self.assertIn("would replace", self.clfilter(*words, "--save=out=in.npy", status=2).stderr)


class Timing(Case):
    def test_bench_shows_each_pass(self):
        write("in.png", noise(1))
        found = self.json(
            "bench", "in.png", *chain(stage("widen"), stage("narrow")), "--against=invert"
        )
        names = [each["name"] for each in found["passes"]]
        self.assertEqual(names[names.index("widen") + 1], "narrow")
        self.assertEqual((found["width"], found["pixels"]), (37, "gray8"))
        self.assertAlmostEqual(found["speedup"], found["against"]["kernel_ms"] / found["kernel_ms"])
        tiled = self.json("bench", "--size=64x64", "-f", EXAMPLES / "tiled.cl")["passes"]
        self.assertEqual([each["group"] for each in tiled if each["yours"]], ["16x16"])

    def test_a_kernel_named_copy_is_told_from_a_copy(self):
        Path("k.cl").write_text("kernel void copy(global uchar4* a, global uchar4* b) { *b = *a; }")
        passes = self.json("bench", "--size=9x7", "--pixels=rgb8", "-f", "k.cl")["passes"]
        self.assertEqual(
            [each["yours"] for each in passes if each["name"] == "copy"], [False, True]
        )

    def test_a_tile_may_be_larger_than_any_group(self):
        tiled = f"{EXAMPLES}/tiled.cl:@local=16x16"
        self.clfilter(
            "verify",
            tiled,
            "-D",
            "TILE=128",
            "-D",
            "ROWS=64",
            "--against=laplacian:output=abs",
            "--case=3",
        )

    def test_a_build_option_reaches_the_compiler(self):
        Path("k.cl").write_text(
            "kernel void k(global int* p) {\n"
            "#ifdef __FAST_RELAXED_MATH__\n*p = 1;\n#else\n*p = 2;\n#endif\n}"
        )
        words = ["launch", "k.cl", "--global=1", "p=out:1"]
        self.assertEqual(self.clfilter(*words).stdout, "p = 2\n")
        self.assertEqual(
            self.clfilter(*words, "--build-option", "-cl-fast-relaxed-math").stdout, "p = 1\n"
        )
        self.assertIn("folders -I", self.clfilter(*words, "--build-option=-I.", status=2).stderr)

    def test_tune_survives_its_variants_and_its_winner_can_be_pasted(self):
        Path("k.cl").write_text(
            """// clfilter: @range=linear
            #define WAY 0
            kernel void k(global const uchar4* in, global uchar4* out, int wait) {
                const size_t i = get_global_id(0);
                while (WAY == 4 && wait)
                    *(volatile global uchar*)out = 1;
                out[WAY == 3 ? i + (wait << 30) : i] = WAY == 2 ? in[i] : ~in[i];
            }"""
        )
        tries = ["--try", "WAY=1,2,3,4,;", "--try", "@local=32"]
        found = self.json("tune", "k.cl:wait=1", "--size=64x64", "--timeout=1", *tries)
        fates = {each["settings"].split(" ")[0]: each for each in found["variants"]}
        self.assertEqual(
            {name: each["status"] for name, each in fates.items()},
            {"": "ok", "WAY=1": "ok", "WAY=2": "wrong"} | {f"WAY={way}": "failed" for way in "34;"},
        )
        for name, said in (("WAY=3", "crashed"), ("WAY=4", "was stopped"), ("WAY=;", "error")):
            self.assertIn(said, fates[name]["cause"])
        self.assertEqual(found["winner"]["status"], "ok")
        source = IMAGES / "text.png"
        self.clfilter("apply", source, *fates["WAY=2"]["arguments"], "-o", "same.png")
        self.clfilter("compare", source, "same.png")
