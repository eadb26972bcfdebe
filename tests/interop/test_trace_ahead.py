"""`clfilter trace` once a program runs ahead of its launches, as it may after the first few."""

import signal

from tracing import SIMULATOR, Traced, launches

HABITS = ["none", "buffers", "maps", "callbacks", "queues"]


class Ahead(Traced):
    def repeated(self, *words, options=(), status=3):
        return self.trace(self.compiled("repeated", *words), *options, status=status)

    def place(self, report, kind):
        finding = self.only_finding(report, kind)
        return [finding[key] for key in ("kernel", "launch", "count")]

    def test_sound_programs(self):
        for habit in HABITS:
            with self.subTest(habit):
                report = self.repeated(3000, "none", habit, status=0)
                expected = self.plain(self.compiled("repeated", 3000, "none", habit)).stdout
                self.assertEqual((report["stdout"], report["findings"]), (expected, []))
                self.assertEqual(launches(report), {"add": 3000, "store": 3000})
                self.assertTrue(all(each["ms"] > 0 for each in report["kernels"]))

    def test_an_overrun_is_blamed_on_its_launch_and_on_no_later_one(self):
        for habit in [*HABITS, "returns", "vanishes"]:
            with self.subTest(habit):
                report = self.repeated(1500, "past", habit)
                self.assertEqual(self.place(report, "overrun"), ["store", 1496, 1])
                self.assertIn(
                    "40 bytes past the end of argument 1", report["findings"][0]["message"]
                )

    def test_a_crash(self):
        self.assertEqual(self.place(self.repeated(200, "far"), "crash"), ["store", 196, 1])

    def test_a_crash_that_may_be_the_hosts_says_so(self):
        finding = self.only_finding(self.repeated(200, "segfault"), "crash")
        self.assertIn("may be what crashed; --wait tells which", finding["message"])
        finding = self.only_finding(self.repeated(200, "far", options=["--wait"]), "crash")
        self.assertEqual(finding["launch"], 196)
        self.assertNotIn("--wait", finding["message"])

    def test_an_abort_is_the_hosts(self):
        self.only_finding(self.repeated(200, "abort", status=-signal.SIGABRT), "crash", "warning")

    def test_a_hang(self):
        for habit in ("none", "returns"):
            report = self.repeated(200, "hang", habit, options=["--timeout", "1"])
            self.assertEqual(self.place(report, "hang"), ["store", 196, 1])

    def test_the_kernel_that_compares_bands_on_a_gpu(self):
        if not SIMULATOR.exists():
            self.skipTest("Oclgrind is not installed")
        self.with_environment(OCL_ICD_VENDORS=str(SIMULATOR), PLATFORM="0", OCLGRIND_INST_COUNTS="1")
        for fault, words in {"past": "40 bytes past", "before": "12 bytes before"}.items():
            report = self.repeated(38, fault)
            self.assertEqual(self.place(report, "overrun"), ["store", 34, 1])
            self.mentions(report["findings"][0]["message"], words, "argument 1")
            self.assertIn("kernel 'inspect'", report["stdout"])
