"""Uses the installation below $PREFIX as its user would. scripts/test-install runs this."""

import json
import os
import pty
import re
import select
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

PREFIX = Path(os.environ["PREFIX"])
EXAMPLES = PREFIX / "share/clfilter/examples"


def output_of(*words):
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def filter_names():
    return [each["name"] for each in json.loads(output_of("clfilter", "filters", "--json"))]


class InFreshFolder(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)


class Library(InFreshFolder):
    def try_example(self, *command):
        Path("dot.pgm").write_text("P2 3 2 255  0 0 0  0 255 0\n")
        self.assertEqual(output_of(*command, "dot.pgm", "edges.pgm"), "3x2\n")
        chain = ["-f", "gaussian:2", "-f", "laplacian:abs", "--border", "mirror"]
        output_of("clfilter", "apply", "dot.pgm", *chain, "-o", "expected.pgm")
        self.assertEqual(Path("edges.pgm").read_bytes(), Path("expected.pgm").read_bytes())
        failed = subprocess.run([*command, "absent.png", "x.png"], capture_output=True, text=True)
        self.assertEqual((failed.returncode, failed.stderr[:11]), (1, "absent.png:"))

    def test_the_example_in_c_with_pkg_config(self):
        (folder,) = (path.parent for path in PREFIX.glob("lib*/**/pkgconfig/clfilter.pc"))
        flags = output_of(
            "env", f"PKG_CONFIG_PATH={folder}", "pkg-config", "--cflags", "--libs", "clfilter"
        )
        strict = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
        output_of("cc", *strict, PREFIX / "share/clfilter/library/edges.c", *flags.split())
        self.try_example("env", f"LD_LIBRARY_PATH={folder.parent}", "./a.out")

    def test_the_example_in_cpp_with_cmake(self):
        output_of(
            "cmake",
            "-S",
            PREFIX / "share/clfilter/library",
            "-B",
            "build",
            f"-DCMAKE_PREFIX_PATH={PREFIX}",
        )
        output_of("cmake", "--build", "build")
        self.try_example("build/edges")

    def test_python_finds_the_library_and_its_workers(self):
        code = (
            "import clfilter, numpy;"
            f"print(clfilter.apply(numpy.ones((1, 1), 'u1'), '{EXAMPLES}/negate.cl').max())"
        )
        path = "" if PREFIX == Path("/usr") else PREFIX / "lib/python3/dist-packages"
        self.assertEqual(output_of("env", f"PYTHONPATH={path}", "python3", "-c", code), "254\n")


class Program(InFreshFolder):
    def test_it_is_the_installed_one_and_the_user_is_not_root(self):
        self.assertEqual(Path(shutil.which("clfilter")), PREFIX / "bin/clfilter")
        self.assertNotEqual(os.geteuid(), 0)

    def test_the_main_job(self):
        Path("dot.pgm").write_text("P2 3 3 255  1 1 1  1 9 1  1 1 1\n")
        output_of("clfilter", "apply", "dot.pgm", "-f", "laplacian", "-o", "edges.png")
        output_of("clfilter", "apply", "edges.png", "-f", "copy", "-o", "edges.pgm")
        self.assertEqual(list(Path("edges.pgm").read_bytes()[-9:]), [0, 0, 0, 0, 64, 0, 0, 0, 0])

    def test_an_example_kernel(self):
        report = output_of(
            "clfilter", "verify", "--suite", EXAMPLES / "suite.toml", "negate", "--json"
        )
        self.assertEqual([json.loads(report)[key] for key in ("passed", "failed")], [1, 0])

    def test_trace_finds_its_layer(self):
        launch = [
            "launch",
            EXAMPLES / "text.cl",
            "--global=1",
            "lines=out:64",
            "first=1",
            "radix=10",
        ]
        output_of("clfilter", "trace", "--json", "report.json", "clfilter", *launch)
        self.assertEqual(len(json.loads(Path("report.json").read_text())["kernels"]), 1)

    def test_the_man_page_has_every_option_and_filter(self):
        self.assertTrue(output_of("man", "-w", "clfilter").startswith(str(PREFIX)))
        page = subprocess.run(
            ["man", "--warnings=w", "clfilter"], check=True, capture_output=True, text=True
        )
        self.assertEqual(page.stderr, "")
        commands = re.findall(r"^  (\w+)  +[A-Z]", output_of("clfilter", "--help"), re.MULTILINE)
        self.assertIn("apply", commands)
        helps = "".join(output_of("clfilter", command, "--help") for command in commands)
        words = set(re.findall(r"[\w-]+", page.stdout))
        self.assertEqual(
            {*commands, *re.findall(r"--[\w-]+", helps), *filter_names()} - words, set()
        )


# What is typed, and the arguments that it must become.
COMPLETIONS = {
    "app\t": "apply",
    "apply --skip-e\t": "apply|--skip-existing",
    "apply --border mi\t": "apply|--border|mirror",
    "apply --format=we\t": "apply|--format=webp",
    "apply pho\t": "apply|photo 1.png",
    "apply a.png -o pho\t": "apply|a.png|-o|photo 1.png",
    "apply -f lapl\t": "apply|-f|laplacian",
    "apply -f gray --filter adapt\t": "apply|-f|gray|--filter|adaptive-threshold",
    "apply -f threshold:ot\t": "apply|-f|threshold:otsu",
    "apply -f laplacian:4:output=ab\t": "apply|-f|laplacian:4:output=abs",
    "apply -f unsharp:am\t2": "apply|-f|unsharp:amount=2",
    "apply -f mine\t": "apply|-f|mine.cl",
    "apply -f kern\tde\t": "apply|-f|kernels/deep.cl",
    "filters nlm\t": "filters|nlmeans",
    "verify --pixels graya1\t": "verify|--pixels|graya16",
    "check kernels/de\t": "check|kernels/deep.cl",
}


class Completions(InFreshFolder):
    """Each shell runs on a terminal, and must find the completions by itself."""

    def setUp(self):
        super().setUp()
        Path("kernels").mkdir()
        for name in ("photo 1.png", "mine.cl", "mine.txt", "kernels/deep.cl"):
            Path(name).touch()
        Path("echo").mkdir()
        Path("echo/clfilter").write_text('#!/bin/sh\nIFS="|"\necho "<<$*>>"\n')
        Path("echo/clfilter").chmod(0o755)

    def read_until(self, pattern):
        text = ""
        while not (found := re.search(pattern, text, re.DOTALL)):
            self.assertTrue(select.select([self.terminal], [], [], 60)[0], text)
            text += os.read(self.terminal, 65536).decode(errors="replace")
        return found

    def complete_in(self, *command):
        environment = os.environ | {
            "PATH": f"{Path.cwd()}/echo:{os.environ['PATH']}",
            "XDG_DATA_DIRS": f"{PREFIX}/share:/usr/share",
            "TERM": "dumb",
            "PS1": "ready%",
        }
        child, self.terminal = pty.fork()
        if child == 0:
            os.execvpe(command[0], command, environment)
        self.addCleanup(os.close, self.terminal)
        self.addCleanup(os.waitpid, child, 0)
        self.addCleanup(os.kill, child, signal.SIGKILL)
        self.read_until("ready")
        names = filter_names()
        whole_names = {
            f"filters {name[:-1]}\t": f"filters|{name}"
            for name in names
            if sum(other.startswith(name[:-1]) for other in names) == 1
        }
        for typed, expected in (COMPLETIONS | whole_names).items():
            with self.subTest(typed):
                os.write(self.terminal, f"clfilter {typed}\n".encode())
                self.assertEqual(self.read_until(r"<<(.*)>>.*ready")[1], expected)

    def test_bash(self):
        Path("rc").write_text("PS1=ready%; . /usr/share/bash-completion/bash_completion\n")
        self.complete_in("bash", "--rcfile", "rc")

    def test_zsh(self):
        folder = PREFIX / "share/zsh/site-functions"
        Path(".zshrc").write_text(f"PS1=ready; fpath+={folder}; autoload compinit; compinit -uD\n")
        self.complete_in("env", f"ZDOTDIR={Path.cwd()}", "zsh")

    def test_fish(self):
        # Unless it finds this folder, fish fills it from the man pages, in a job that outlives it.
        for place in (".local/share", ".cache"):
            (Path.home() / place / "fish/generated_completions").mkdir(parents=True, exist_ok=True)
        self.complete_in("fish", "--init-command", "function fish_prompt; echo ready; end")
