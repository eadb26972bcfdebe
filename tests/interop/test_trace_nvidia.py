"""`clfilter trace` on a device that has some habits of NVIDIA's driver."""

from tracing import Traced, launches


class Nvidia(Traced):
    def repeated(self, *words, options=(), status=3):
        command = self.under("nvidia_layer", self.compiled("repeated", *words))
        return self.trace(command, *options, status=status)

    def sound(self, habit):
        """The report of 3000 rounds, and the number of their events."""
        report = self.repeated(3000, 0, "none", habit, status=0)
        total, events, _ = report["stdout"].split()
        expected = self.plain(self.compiled("repeated", 3000, 0, "none", habit)).stdout
        self.assertEqual((f"{total}\n", report["findings"]), (expected, []))
        self.assertEqual(launches(report), {"add": 3000, "store": 3000})
        return report, int(events)

    def test_a_check_has_no_event(self):
        _, events = self.sound("eventless")
        self.assertIn(events, range(6000, 6100))

    def test_one_long_launch_among_short_ones_is_timed(self):
        for habit, long in [
            ("eventless", 1401),
            ("eventless", 2999),
            ("none", 1401),
            ("queues", 9),
        ]:
            with self.subTest((habit, long)):
                self.with_environment(LONG=str(long))
                report, _ = self.sound(habit)
                times = {each["kernel"]: round(each["ms"], 3) for each in report["kernels"]}
                self.assertEqual(times, {"add": 60, "store": 560})

    def test_an_overrun_is_blamed_on_its_launch(self):
        for habit, faulty in [
            ("eventless", 1401),
            ("eventless,held", 1490),
            ("eventless,held", 1491),
            ("eventless,returns", 1500),
            ("eventless,finishes", 1500),
            ("waits", 1500),
            ("callbacks", 1401),
            ("buffers", 1401),
        ]:
            with self.subTest((habit, faulty)):
                report = self.repeated(1500, faulty, "past", habit)
                self.assertEqual(self.place(report, "overrun"), ["store", faulty, 1])

    def test_a_device_fault(self):
        for habit in ("eventless", "eventless,returns", "eventless,finishes", "none"):
            with self.subTest(habit):
                self.with_environment(FAULT="1401")
                report = self.repeated(1500, 0, "none", habit)
                self.assertEqual(self.place(report, "device-fault"), ["store", 1401, 1])

    def test_a_hang(self):
        report = self.repeated(1500, 1401, "hang", "eventless", options=["--timeout", "2"])
        self.assertEqual(self.place(report, "hang"), ["store", 1401, 1])

    def test_a_program_without_kernels(self):
        command = self.script("""
            program = cl._cl._Program(context, "// Twice." + TWICE)
            program.build(b"")
            cl.Kernel(program, "twice")
        """)
        report = self.trace(self.under("nvidia_layer", command), status=3)
        self.mentions(self.only_finding(report, "call")["message"], "none at all", "swallows")

    def test_a_launch_after_an_event_that_has_failed(self):
        command = self.script("""
            gate = cl.UserEvent(context)
            gate.set_status(-5)
            build(TWICE).twice(queue, (100,), None, buffer(numbers), wait_for=[gate])
        """)
        report = self.trace(self.under("nvidia_layer", command), status=1)
        finding = self.only_finding(report, "launch", "warning")
        self.mentions(finding["message"], "CL_OUT_OF_RESOURCES", "it waits for has failed")
