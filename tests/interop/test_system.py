"""Descriptors as outputs, syncing, journals under other permissions, and names in any case."""

import os
import re
from pathlib import Path

from support import Case

DARK, LIGHT = b"P5\n1 1\n255\n\x10", b"P5\n1 1\n255\n\xef"
# Without these capabilities, modes hold for root too.
BY_MODES = (
    "setpriv --bounding-set=-dac_override,-dac_read_search --inh-caps=-all "
    if os.geteuid() == 0
    else ""
)


class Outputs(Case):
    def setUp(self):
        super().setUp()
        Path("a.pgm").write_bytes(DARK)

    def test_a_descriptor_is_written_to_and_its_file_stays(self):
        Path("link.pgm").symlink_to("/dev/stdout")
        Path("descriptors").symlink_to("/dev/fd")
        for target, number in [
            ("/dev/stdout", 1),
            ("/dev/stderr", 2),
            ("/dev/fd/7", 7),
            ("/proc/self/fd/7", 7),
            ("/proc/thread-self/fd/7", 7),
            ("/proc/$$/fd/7", 7),
            ("link.pgm", 1),
            ("descriptors/7", 7),
        ]:
            with self.subTest(target):
                Path("log").write_bytes(b"before\n")
                self.shell(
                    f'{{ cat a.pgm a.pgm | "$CLFILTER" apply - -f invert -o {target}; '
                    f"echo after >&{number}; }} {number}>>log"
                )
                self.assertEqual(Path("log").read_bytes(), b"before\n" + LIGHT * 2 + b"after\n")

    def test_a_descriptor_keeps_its_position(self):
        self.shell('{ echo a; "$CLFILTER" apply a.pgm -f invert -o /dev/stdout; echo b; } >log')
        self.assertEqual(Path("log").read_bytes(), b"a\n" + LIGHT + b"b\n")

    def test_a_descriptor_that_is_not_open_for_writing_is_an_error(self):
        Path("log").write_text("before")
        for redirection in ("3>&-", "3<log"):
            done = self.shell(f'"$CLFILTER" apply a.pgm -o /dev/fd/3 {redirection}', status=1)
            self.assertIn("/dev/fd/3: cannot write", done.stderr)
        self.assertEqual(Path("log").read_text(), "before")
        self.shell('"$CLFILTER" apply a.pgm -o /dev/stdout >>a.pgm', status=2)

    def test_only_an_output_that_replaces_a_file_is_synced(self):
        line = 'strace -f -y -o calls -e trace=fsync,/^rename "$CLFILTER" apply a.pgm -o out/'
        for expected in ([], ["fsync", "rename"]):
            self.shell(line)
            lines = [line for line in Path("calls").read_text().splitlines() if "out/" in line]
            self.assertEqual(re.findall(r" (fsync|rename)", "\n".join(lines)), expected)


class Journals(Case):
    def setUp(self):
        super().setUp()
        for folder in "ab":
            Path("top", folder).mkdir(parents=True)
            Path("top", folder, "1.pgm").write_bytes(DARK)
        Path("top/b/2.pgm").write_text("broken")
        self.addCleanup(Path("top").absolute().chmod, 0o755)

    def apply(self, inputs, status, may_write_top, name="invert"):
        Path("top").chmod(0o755 if may_write_top else 0o555)
        self.shell(f'{BY_MODES}"$CLFILTER" apply {inputs} -f {name} -f gamma:1 --in-place', status)

    def finish(self, inputs, may_write_top, name="invert"):
        Path("top/b/2.pgm").write_bytes(DARK)
        self.apply(inputs, 0, may_write_top, name)
        self.assertEqual([path.read_bytes() for path in Path("top").rglob("*.pgm")], [LIGHT] * 3)

    def left(self):
        return list(Path().rglob("*.journal"))

    def test_the_same_command_with_more_rights(self):
        self.apply("top/a top/b", 1, may_write_top=False)
        self.finish("top/a top/b", may_write_top=True)
        self.assertEqual(self.left(), [])

    def test_the_folders_in_another_order_or_alone(self):
        self.apply("top/a top/b", 1, may_write_top=False)
        self.apply("top/b top/a", 1, may_write_top=False)
        self.finish("top/b", may_write_top=False)

    def test_the_same_command_with_fewer_rights(self):
        self.apply("top/a top/b", 1, may_write_top=True)
        self.left()[0].chmod(0o444)
        self.finish("top/a top/b", may_write_top=False)

    def test_a_journal_that_cannot_be_read_stops_the_run(self):
        self.apply("top/a top/b", 1, may_write_top=True)
        self.left()[0].chmod(0)
        self.apply("top/a top/b", 1, may_write_top=False)
        self.assertEqual(Path("top/a/1.pgm").read_bytes(), LIGHT)

    def test_files_that_were_reached_through_links(self):
        self.shell("mkdir links; ln -s ../top/a/1.pgm links/a.pgm; ln -s ../top/b/{1,2}.pgm links")
        self.apply("links", 1, may_write_top=True)
        self.finish("top -r", may_write_top=True)
        self.assertEqual(self.left(), [])

    def test_more_folders_than_the_soft_limit_on_open_files(self):
        for number in range(100):
            Path(f"top/{number}").mkdir()
            Path(f"top/{number}/1.pgm").write_bytes(DARK)
        Path("top").chmod(0o555)
        for _ in range(2):
            self.shell(f'ulimit -Sn 64; {BY_MODES}"$CLFILTER" apply top -r -f invert --in-place', 1)
            self.assertEqual({path.read_bytes() for path in Path("top").rglob("1.pgm")}, {LIGHT})

    def test_a_journal_of_the_first_version_in_another_inputs_folder(self):
        """As release 8386689 left it, when it could not write `top`."""
        run, content = "3faf14f70e1cc902623c64b4e88976cc", "6b462a40354369738d167f64124c4452"
        done = ["d7aa45c65b470653c0d3c68c2522d0b3", "289636214c351df79ead3118ae89eb2b"]
        lines = [
            "# clfilter journal 1: a run in place has not finished.",
            *(f"? {key} {run}" for key in ["0c41b74c72e84733e86309a684c0c8f7", *done]),
            *(f"+ {key} {content}" for key in done),
        ]
        for inputs, may_write_top in (("top/b top/a", False), ("top/a top/b", True)):
            Path("top/a/.clfilter-05ff7ec5df64a889.journal").write_text("\n".join(lines) + "\n")
            for folder in "ab":
                Path("top", folder, "1.pgm").write_bytes(LIGHT)
            self.finish(inputs, may_write_top)
            self.assertEqual(self.left(), [])

    def test_a_filters_name_in_another_case_is_the_same_job(self):
        self.apply("top -r", 1, may_write_top=True, name="Invert")
        self.finish("top -r", may_write_top=True, name="INVERT")


class LetterCase(Case):
    def test_every_command_takes_a_filters_name_in_any_case(self):
        Path("a.pgm").write_bytes(DARK)
        Path("r").write_text("INVERT\nGrey\nGamma:1\n")
        for words in (["-f", "Invert"], ["--recipe", "r"]):
            self.clfilter("apply", "a.pgm", *words, "-o", "b.pgm")
            self.assertEqual(Path("b.pgm").read_bytes(), LIGHT)
        self.assertEqual(self.json("filters", "Laplacian")["name"], "laplacian")
        result = self.json("verify", "Invert", "JPEG", "--case", "1")
        self.assertEqual([each["filter"] for each in result["filters"]], ["invert", "jpeg"])

    def test_a_recipe_keeps_its_name_beside_a_filter_of_another_case(self):
        Path("Copy").write_text("invert\n")
        Path("r").write_text("invert\n")
        for against, status in (("Copy", 0), ("Invert", 0), ("COPY", 1)):
            self.clfilter("verify", "r", "--against", against, "--case", "1", status=status)
