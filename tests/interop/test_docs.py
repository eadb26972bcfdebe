"""Runs the commands that the README and the kernel guides show."""

import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from support import IMAGES, Case

ROOT = IMAGES.parent


def blocks(page, language):
    text = (ROOT / page).read_text().replace("\\\n", "")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(page):
    """Each command of a page, with the start of its output if that is shown."""
    for block in blocks(page, "sh"):
        yield from ((line, "") for line in block.splitlines() if not line.startswith("#"))
    for block in blocks(page, "console"):
        line, output = block.removeprefix("$ ").split("\n", 1)
        yield line, output.removesuffix("...\n")


class Page(Case):
    def setUp(self):
        """A stand-in for the checkout, so that nothing is written into the real one."""
        super().setUp()
        shutil.copytree(IMAGES, "images")
        shutil.copytree(ROOT / "kernels/examples", "kernels/examples")
        for link in (Path("build/clfilter"), Path("scripts/run")):
            link.parent.mkdir()
            link.symlink_to(os.environ["CLFILTER"])
        self.environment = os.environ | {
            "PATH": f"{Path.cwd()}/build:/usr/bin:{os.environ['PATH']}"
        }

    def run_line(self, line):
        done = subprocess.run(
            ["bash", "-e", "-o", "pipefail", "-c", line],
            env=self.environment,
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return re.sub(" +\n", "\n", done.stdout)

    def watch_until_written(self, line, output):
        with subprocess.Popen(["bash", "-c", f"exec {line}"], env=self.environment) as watcher:
            deadline = time.monotonic() + 120
            while not output.exists() and watcher.poll() is None and time.monotonic() < deadline:
                time.sleep(0.05)
            self.assertIsNone(watcher.poll())
            watcher.terminate()

    def run_page(self, page):
        found = [each for each in commands(page) if each[0] != "scripts/test"]
        self.assertGreater(len(found), 1)
        for line, shown in found:
            with self.subTest(line):
                if "--deep" in line and not shutil.which("oclgrind"):
                    self.skipTest("Oclgrind is not installed")
                named = re.search(r" -o (\S+)", line)
                if "--watch" in line:
                    self.watch_until_written(line, Path(named[1]))
                else:
                    self.assertEqual(self.run_line(line)[: len(shown)], shown)
                if named and named[1].endswith(".pdf"):
                    self.run_line(f"qpdf --check {named[1]}")
                elif named:
                    self.clfilter("stats", "-r", "--page=1", named[1])


def anchor_of(title):
    return re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")


class Docs(Page):
    def test_readme(self):
        shutil.copytree(IMAGES, "scans/box 1")
        shutil.copytree(IMAGES, "photos")
        self.run_page("README.md")

    def test_numbers(self):
        self.run_page("docs/numbers.md")

    def test_colour(self):
        self.run_page("docs/colour.md")

    def test_other_tools(self):
        self.run_page("docs/from-other-tools.md")
        rows = re.findall(
            r"^\|.*?\|.*?\| (`.*?`) \|.*\|$", (ROOT / "docs/from-other-tools.md").read_text(), re.M
        )
        filters = [
            word for row in rows for each in re.findall("`(.*?)`", row) for word in ("-f", each)
        ]
        self.assertGreater(len(filters), 70)
        self.clfilter("apply", "images/coffee.png", *filters, "-o", "out.png", "--dry-run")

    def test_pictures(self):
        self.run_page("docs/pictures.md")
        (recipe,) = blocks("docs/pictures.md", "text")
        Path("images/recipe").write_text(recipe)
        shutil.copy("images/chelsea.png", "images/logo.png")
        self.run_line("clfilter apply images/coffee.png --recipe images/recipe -o marked.png")
        self.assertEqual(self.json("stats", "marked-large.png")["width"], 600)

    def test_running_kernels(self):
        os.chdir("kernels/examples")
        self.run_page("docs/kernels.md")

    def test_cuda(self):
        os.chdir("kernels/examples")
        ((line, shown),) = commands("docs/cuda.md")
        self.assertEqual(self.run_line(line), shown)

    def test_pipelines_and_timing(self):
        os.chdir("kernels/examples")
        self.assertEqual(
            blocks("docs/kernel-pipelines.md", "text")[0], Path("equalize.recipe").read_text()
        )
        self.run_page("docs/kernel-pipelines.md")
        self.run_page("docs/kernel-timing.md")

    def test_testing_kernels(self):
        os.chdir("kernels/examples")
        (suite,) = blocks("docs/kernel-tests.md", "toml")
        Path("mine.toml").write_text(suite)
        self.run_page("docs/kernel-tests.md")

    def test_links(self):
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            prose = re.sub(r"```.*?```", "", page.read_text(), flags=re.DOTALL)
            for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
                with self.subTest(f"{page.name}: {path}#{anchor}"):
                    target = page.parent / (path or page.name)
                    self.assertTrue(target.exists())
                    if anchor:
                        titles = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
                        self.assertIn(anchor, [anchor_of(title) for title in titles])
