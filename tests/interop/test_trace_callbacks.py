"""Under `clfilter trace`, the functions that a driver calls do as they would without it."""

import os

from tracing import Traced


class Callbacks(Traced):
    def setUp(self):
        super().setUp()
        self.with_environment(POCL_MAX_PTHREAD_COUNT="2")

    def check(self, program, habit, output, status=0):
        with self.subTest(habit):
            report = self.trace(["timeout", "60", *self.compiled(program, habit)], status=status)
            self.assertEqual((report["stdout"], report["findings"]), (output, []))

    def check_where_usual(self, habit, output):
        """PoCL 7 calls back after clFinish has returned, and Intel's runtime during exit."""
        with self.subTest(habit):
            if not os.environ.get("CI"):  # CI's driver must pass them all.
                without = self.plain(["timeout", "10", *self.compiled("frames", habit)])
                if (without.stdout, without.returncode) != (output, 0):
                    self.skipTest("this driver does otherwise without trace")
            self.check("frames", habit, output)

    def test_they_want_a_lock_of_the_program(self):
        for habit, output in {
            "earlier": "2\n",
            "later": "2\n",
            "destructors": "first\nsecond\n1\n",
            "native": "2\n",
            "read": "2\n",
            "launch": "4\n",
            "launch,same": "4\n",
        }.items():
            self.check("locked_callback", habit, output)

    def test_they_keep_their_order_and_end_before_the_queue_is_finished(self):
        for habit in ("locked", "slow"):
            self.check_where_usual(habit, "".join(f"{frame}\n" for frame in range(20)) + "done\n")

    def test_one_waits_for_the_next(self):
        self.check_where_usual("meets", "1\n0\ndone\n")

    def test_one_ends_the_process(self):
        self.check("frames", "exits", "", status=7)

    def test_an_overrun_in_the_launch_whose_callback_ends_the_process(self):
        command = self.script("""
            import ctypes
            spin = "for (volatile int i = 0; i < n; ++i) {} a[n > 0 ? 100 : 0] = 1;"
            late = build("kernel void late(global float* a, int n) { %s }" % spin).late
            data = buffer(numbers)
            for n in [0] * 40 + [100_000_000]:
                done = late(queue, (1,), None, data, np.int32(n))
            leave = ctypes.CFUNCTYPE(None)(lambda: ctypes.CDLL(None).exit(0))
            ctypes.CDLL("libOpenCL.so.1").clSetEventCallback(
                ctypes.c_void_p(done.int_ptr), 0, leave, None)
            queue.finish()
        """)
        self.assertEqual(self.only_finding(self.trace(command, status=3), "overrun")["launch"], 41)

    def test_a_destructor_of_a_finished_queue_runs_in_the_thread_that_releases(self):
        self.check_where_usual("releases", "")

    def test_none_is_called_after_the_program_has_ended(self):
        self.check_where_usual("leaves", "")
