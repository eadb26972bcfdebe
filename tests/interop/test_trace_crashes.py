"""`clfilter trace` tells a kernel's crash from the host's, in a first launch or a late one."""

import signal

from support import tool
from tracing import PROGRAMS, Traced, launches

ROUNDS = [3, 150]
IN_A_CHILD = ["sh", "-c", '"$@"; true', "sh"]


class Crashes(Traced):
    def kinds(self, report):
        return [(each["severity"], each["kind"]) for each in report["findings"]]

    def test_a_kernels_crash_whatever_the_program_does_about_it(self):
        for handler in ("none", "aborts", "exits", "recovers", "blocks", "late,aborts"):
            for rounds in ROUNDS:
                for parent in ([], IN_A_CHILD) if handler in ("none", "exits") else ([],):
                    with self.subTest((handler, rounds, parent)):
                        command = parent + self.compiled("crashing", rounds, "far", handler)
                        finding = self.only_finding(self.trace(command, status=3), "crash")
                        self.assertEqual((finding["kernel"], finding["launch"]), ("store", rounds))
                        self.assertIn("index far outside a buffer", finding["message"])

    def test_a_crash_among_launches_that_wait_for_a_user_event(self):
        command = self.script("""
            store = build("kernel void store(global float* a, long at) { a[at] = 1; }").store
            gate, data = cl.UserEvent(context), buffer(numbers)
            for number in range(1, 200):
                store(queue, (1,), None, data, np.int64((number == 150) << 44), wait_for=[gate])
            gate.set_status(cl.command_execution_status.COMPLETE)
            queue.finish()
        """)
        finding = self.only_finding(self.trace(command, status=3), "crash")
        self.assertIn("launch 150 of kernel 'store' crashed", finding["message"])

    def test_a_kernel_that_writes_on_until_it_crashes(self):
        command = IN_A_CHILD + self.compiled("crashing", 150, "runaway")
        self.assertEqual(self.only_finding(self.trace(command, status=3), "crash")["launch"], 150)

    def test_a_transfer_to_memory_that_is_gone(self):
        for rounds in ROUNDS:
            report = self.trace(self.compiled("crashing", rounds, "transfer"), status=3)
            self.assertIn("in a transfer", self.only_finding(report, "crash")["message"])

    def test_the_hosts_crash_keeps_its_signal(self):
        for rounds, fault, number in [
            (150, "spins,segfault", signal.SIGSEGV),
            (150, "spins,abort", signal.SIGABRT),
            (3, "spins,thread", signal.SIGSEGV),
        ]:
            with self.subTest(fault):
                report = self.trace(self.compiled("crashing", rounds, fault), status=-number)
                self.assertEqual(self.kinds(report), [("warning", "process"), ("warning", "crash")])
                self.assertIn("outside its kernels", report["findings"][1]["message"])

    def test_a_child_that_crashes_or_leaves_by_itself(self):
        for fault in ("spins,segfault", "spins,leave"):
            report = self.trace(IN_A_CHILD + self.compiled("crashing", 150, fault))
            self.only_finding(report, "process", "warning")

    def test_a_bad_transfer_beside_a_sound_launch(self):
        self.with_environment(POCL_MAX_PTHREAD_COUNT="2")
        for fault in ("spins,beside", "spins,beside,long"):
            report = self.trace(self.compiled("crashing", 150, fault), status=-signal.SIGSEGV)
            self.only_finding(report, "crash", "warning")

    def test_a_crash_for_which_another_work_group_waits(self):
        self.with_environment(POCL_MAX_PTHREAD_COUNT="2")
        command = self.script("""
            build('''kernel void k(volatile global float* a, long at) {
                atomic_inc((volatile global int*)a);
                while (as_int(a[0]) < 2) {}
                if (get_global_id(0) == 0) { a[at] = 1; a[1] = 1; }
                while (a[1] == 0) {} }''').k(
                queue, (2,), (1,), buffer(numbers * 0), np.int64(1 << 44))
        """)
        self.only_finding(self.trace(command, "--timeout", "2", status=3), "crash")

    def test_a_handler_that_is_set_while_the_kernel_runs(self):
        for handler in ("meanwhile,exits", "meanwhile,passes"):
            command = IN_A_CHILD + self.compiled("crashing", 150, "spins,far", handler)
            finding = self.only_finding(self.trace(command, status=3), "crash")
            self.assertEqual(finding["launch"], 150)

    def test_a_program_that_keeps_setting_its_handler(self):
        command = self.compiled("crashing", 150, "far", "always,aborts")
        self.assertEqual(self.only_finding(self.trace(command, status=3), "crash")["launch"], 150)

    def test_a_handler_that_sets_itself_again_and_passes_on(self):
        for handler in ("always,insists", "always,insists,restores"):
            for rounds in ROUNDS:
                with self.subTest((handler, rounds)):
                    command = ["timeout", "30", *self.compiled("crashing", rounds)]
                    self.trace([*command, "segfault", handler], status=-signal.SIGSEGV)
                    report = self.trace([*command, "far", handler], status=3)
                    self.assertEqual(self.only_finding(report, "crash")["launch"], rounds)
                    self.assertEqual(report["signal"], signal.SIGSEGV)

    def test_a_handler_that_calls_the_earlier_one_with_one_argument(self):
        self.trace(self.compiled("crashing", 150, "segfault", "exits,twice"), status=0)

    def test_a_kernels_crash_while_another_thread_keeps_the_driver_busy(self):
        self.with_environment(POCL_MAX_PTHREAD_COUNT="2")
        command = ["timeout", "30", *self.compiled("crashing", 150, "far,busy")]
        report = self.trace(command, status=3)
        self.assertEqual(self.only_finding(report, "crash")["launch"], 150)
        self.assertEqual(report["signal"], signal.SIGSEGV)

    def test_a_kernels_crash_after_the_handler_has_gone(self):
        command = self.compiled("crashing", 150, "far", "recovers,forgets")
        self.assertEqual(self.only_finding(self.trace(command, status=3), "crash")["launch"], 150)

    def test_a_host_that_is_built_with_a_sanitizer(self):
        source = PROGRAMS / "crashing.c"
        tool("cc", "-fsanitize=address", "-o", "crashing", source, "-lOpenCL")
        self.with_environment(ASAN_OPTIONS="detect_leaks=0")
        self.assertEqual(self.trace(["./crashing", "40", "none"])["findings"], [])

    def test_a_program_that_recovers_from_its_faults(self):
        for fault in ("none", "transfer"):
            command = self.compiled("crashing", 150, fault, "recovers")
            report = self.trace(command)
            self.assertEqual(
                (report["stdout"], report["findings"]), (self.plain(command).stdout, [])
            )
            self.assertEqual(launches(report), {"store": 150})
