"""Which drivers `apply` starts. The dynamic linker says which libraries were asked for."""

import os
import re
import subprocess
from pathlib import Path

from PIL import Image
from support import Case, noise, read, write

GPU_DRIVER = "libstand-in-for-a-gpu.so"
LIGHT, HEAVY = "laplacian", "bilateral:20"


class DeviceRule(Case):
    def setUp(self):
        super().setUp()
        installed = Path(os.environ.get("OCL_ICD_VENDORS", "/etc/OpenCL/vendors"))
        names = [file.read_text().strip() for file in installed.glob("*.icd")]
        names += os.environ.get("OCL_ICD_FILENAMES", "").split(":")
        pocl = [name for name in names if "libpocl" in name]
        if not pocl:
            self.skipTest("PoCL is not installed")
        Path("vendors").mkdir()
        Path("vendors/cpu.icd").write_text(pocl[0] + "\n")
        Path("vendors/gpu.icd").write_text(GPU_DRIVER + "\n")
        write("small.png", noise(3))
        write("large.png", noise(3, width=1000, height=800))

    def apply(self, source, work, *options, status=0, stdin=None, **variables):
        """On one core. Returns whether the GPU's driver was opened, and the messages."""
        environment = {k: v for k, v in os.environ.items() if not k.startswith("OCL_ICD")}
        environment |= {"OCL_ICD_VENDORS": "vendors", "LD_DEBUG": "files", "CLFILTER_DEVICE": ""}
        target = "out/" if Path(source).is_dir() else "out.png"
        done = subprocess.run(
            [os.environ["CLFILTER"], "apply", source, "-f", work, "-o", target, "-v", *options],
            env=environment | variables,
            input=stdin,
            capture_output=True,
            preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
            check=False,
        )
        text = done.stderr.decode()
        messages = "\n".join(line for line in text.splitlines() if "clfilter: " in line)
        self.assertEqual(done.returncode, status, messages)
        return f"file={GPU_DRIVER}" in text, messages

    def estimate(self, *words, **options):
        return float(re.search(r"take about ([\d.]+) s", self.apply(*words, **options)[1])[1])

    def test_light_work_starts_only_the_cpu(self):
        for source, work in (("large.png", LIGHT), ("small.png", HEAVY)):
            opened, messages = self.apply(source, work)
            self.assertFalse(opened)
            self.assertRegex(messages, "1 file on 1 core.*only the CPU's driver is started")

    def test_heavy_work_looks_for_a_gpu_and_does_without(self):
        opened, messages = self.apply("large.png", HEAVY)
        self.assertTrue(opened)
        self.assertIn("a GPU comes first", messages)
        expected = read("out.png")
        self.assertFalse(self.apply("large.png", HEAVY, "--device", "cpu")[0])
        self.same(read("out.png"), expected)

    def test_a_named_device_and_a_users_kernel_see_every_driver(self):
        self.assertTrue(self.apply("small.png", LIGHT, "--device", "0")[0])
        self.assertTrue(self.apply("small.png", LIGHT, "--device", "gpu", status=4)[0])
        negate = Path(__file__).resolve().parents[2] / "kernels/examples/negate.cl"
        self.assertTrue(self.apply("small.png", str(negate))[0])

    def test_a_cpu_driver_that_fails_does_not_hide_the_others(self):
        opened, messages = self.apply("small.png", LIGHT, status=4, POCL_DEVICES="none")
        self.assertTrue(opened)
        self.assertIn("all drivers are started", messages)
        Path("vendors/gpu.icd").write_text(Path("vendors/cpu.icd").read_text())
        Path("vendors/other.icd").write_text(GPU_DRIVER)
        Path("vendors/cpu.icd").write_text("/gone/libpocl.so.2")
        self.assertTrue(self.apply("small.png", LIGHT)[0])

    def test_the_estimate_follows_the_files_and_the_chain(self):
        work = "bilateral:8"
        one = self.estimate("large.png", work)
        Path("in").mkdir()
        for i in range(15):
            os.link("large.png", f"in/{i:02}.png")
        self.assertAlmostEqual(self.estimate("in", work) / one, 15, delta=1.5)
        self.assertLess(self.estimate("large.png", "resize:scale=0.1", "-f", work), one / 4)

    def test_jpeg_counts_as_work_for_a_gpu_unless_the_host_must_code_it(self):
        Path("in").mkdir()
        Image.open("large.png").save("in/00.jpg")
        for i in range(1, 60):
            os.link("in/00.jpg", f"in/{i:02}.jpg")
        self.assertTrue(self.apply("in", LIGHT)[0])
        self.assertFalse(self.apply("in", LIGHT, "--codec", "host")[0])

    def test_a_driver_that_is_listed_twice_is_still_started_alone(self):
        name = Path("vendors/cpu.icd").read_text().strip()
        short = name[: name.index(".so.") + 5]
        self.assertFalse(
            self.apply("small.png", LIGHT, "--device", "cpu", OCL_ICD_FILENAMES=short)[0]
        )

    def test_apply_uses_no_driver_that_devices_does_not_see(self):
        pocl = Path("vendors/cpu.icd").read_text().strip()
        plain = {k: v for k, v in os.environ.items() if not k.startswith("OCL_ICD")}
        # Only some loaders read the variable, and none takes off a carriage return.
        for listed, variables in [("", {"OCL_ICD_FILENAMES": pocl}), (pocl + "\r\n", {})]:
            Path("vendors/cpu.icd").write_text(listed or GPU_DRIVER)
            seen = subprocess.run(
                [os.environ["CLFILTER"], "devices"],
                env=plain | variables | {"OCL_ICD_VENDORS": "vendors"},
                capture_output=True,
                check=False,
            )
            self.apply("small.png", LIGHT, status=seen.returncode, **variables)

    def test_nvidias_driver_without_a_gpu_does_not_hide_the_cpu(self):
        Path("vendors/gpu.icd").write_text("/gone/libnvidia-opencl.so.1\n")
        messages = self.apply("large.png", HEAVY)[1]
        self.assertIn("the GPU's driver offers no device, so all drivers are started", messages)

    def test_a_pipe_is_read_once_and_a_bad_file_is_reported_once(self):
        self.apply("-", "copy", stdin=Path("small.png").read_bytes())
        self.same(read("out.png"), read("small.png"))
        Path("bad.png").write_text("not a picture")
        self.assertEqual(self.apply("bad.png", LIGHT, status=1)[1].count("bad.png"), 1)
