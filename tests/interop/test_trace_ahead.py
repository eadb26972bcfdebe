"""`clfilter trace` once a program runs ahead of its launches, as it may after the first few."""

import os

from tracing import SIMULATOR, Traced, launches

HABITS = [
    "none",
    "buffers",
    "maps",
    "callbacks",
    "queues",
    "queues,callbacks",
    "eventless",
    "eventless,held",
]
ENDINGS = [
    "returns",
    "returns,callbacks",
    "returns,gate",
    "returns,quits",
    "returns,queues,callbacks",
    "returns,eventless",
    "finishes,eventless",
    "waits",
    "polls",
]


class Ahead(Traced):
    def repeated(self, *words, options=(), status=3):
        command = ["timeout", "--foreground", "60"] if status == 0 else []
        return self.trace(command + self.compiled("repeated", *words), *options, status=status)

    def test_sound_programs(self):
        for habit, rounds in [*((each, 3000) for each in HABITS), ("forks", 200)]:
            with self.subTest(habit):
                report = self.repeated(rounds, 0, "none", habit, status=0)
                expected = self.plain(self.compiled("repeated", rounds, 0, "none", habit)).stdout
                self.assertEqual((report["stdout"], report["findings"]), (expected, []))
                self.assertEqual(launches(report), {"add": rounds, "store": rounds})
                self.assertTrue(all(each["ms"] > 0 for each in report["kernels"]))

    def test_an_overrun_is_blamed_on_its_launch_and_on_no_later_one(self):
        for habit in HABITS:
            for rounds, faulty in [(50, 40), (1500, 1400)]:
                with self.subTest((habit, faulty)):
                    report = self.repeated(rounds, faulty, "past", habit)
                    self.assertEqual(self.place(report, "overrun"), ["store", faulty, 1])
                    message = report["findings"][0]["message"]
                    self.assertIn("40 bytes past the end of argument 1", message)

    def test_an_overrun_in_the_last_launch_however_the_program_ends(self):
        for ending in ENDINGS:
            with self.subTest(ending):
                report = self.repeated(300, 300, "past", ending)
                self.assertEqual(self.place(report, "overrun"), ["store", 300, 1])

    def test_a_crash(self):
        self.assertEqual(self.place(self.repeated(200, 150, "far"), "crash"), ["store", 150, 1])
        crash = self.repeated(200, 150, "far", "refusals")["findings"][-1]
        self.assertEqual((crash["kind"], crash["kernel"], crash["launch"]), ("crash", "store", 150))

    def test_a_launch_that_its_process_leaves_behind(self):
        finding = self.only_finding(
            self.repeated(200, 150, "leave", status=0), "process", "warning"
        )
        self.assertRegex(finding["message"], r"has ended before launch \d+ of kernel '\w+' had")

    def test_a_program_ends_while_a_thread_goes_on_launching(self):
        command = ["timeout", "60", *self.compiled("repeated", 2000, 0, "none", "thread,returns")]
        done = self.plain([os.environ["CLFILTER"], "trace", *command])
        self.assertNotIn("error", done.stderr)
        self.assertNotEqual(done.returncode, 124)

    def test_a_hang(self):
        for habit in ("none", "returns", "eventless"):
            report = self.repeated(200, 150, "hang", habit, options=["--timeout", "1"])
            self.assertEqual(self.place(report, "hang"), ["store", 150, 1])

    def test_the_kernel_that_compares_bands_on_a_gpu(self):
        if not SIMULATOR.exists():
            self.skipTest("Oclgrind is not installed")
        self.with_environment(
            OCL_ICD_VENDORS=str(SIMULATOR), PLATFORM="0", OCLGRIND_INST_COUNTS="1"
        )
        for fault, habit, words in [
            ("past", "none", "40 bytes past"),
            ("before", "buffers", "12 bytes before"),
        ]:
            report = self.repeated(35, 34, fault, habit)
            self.assertEqual(self.place(report, "overrun"), ["store", 34, 1])
            self.mentions(report["findings"][0]["message"], words, "argument 1")
            self.assertIn("kernel 'inspect'", report["stdout"])
