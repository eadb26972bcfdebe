"""`clfilter trace` tells a kernel's crash from the host's, whether the launch is waited for or not."""

import signal

from tracing import Traced, launches

ROUNDS = [3, 150]
IN_A_CHILD = ["sh", "-c", '"$@"; true', "sh"]


class Crashes(Traced):
    def kinds(self, report):
        return [(each["severity"], each["kind"]) for each in report["findings"]]

    def test_a_kernels_crash_whatever_the_program_does_about_it(self):
        for handler in ("none", "aborts", "exits", "recovers", "blocks", "late,aborts"):
            for rounds in ROUNDS:
                for parent in ([], IN_A_CHILD):
                    with self.subTest((handler, rounds, parent)):
                        command = parent + self.compiled("crashing", rounds, "far", handler)
                        finding = self.only_finding(self.trace(command, status=3), "crash")
                        self.assertEqual((finding["kernel"], finding["launch"]), ("store", rounds))
                        self.assertIn("index far outside a buffer", finding["message"])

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

    def test_an_overrun_just_before_the_hosts_crash(self):
        report = self.trace(self.compiled("crashing", 150, "past,segfault"), status=3)
        self.assertEqual(self.only_finding(report, "overrun")["launch"], 150)

    def test_a_program_that_recovers_from_its_faults(self):
        command = self.compiled("crashing", 150, "none", "recovers")
        report = self.trace(command)
        self.assertEqual((report["stdout"], report["findings"]), (self.plain(command).stdout, []))
        self.assertEqual(launches(report), {"store": 150})
