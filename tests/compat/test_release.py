"""The binary in $CLFILTER does all that each release did. It may offer and print more."""

import json
import math
import os
import re
import shutil
import unittest

from interface import interface, uncovered
from observe import HERE, observe_all, type_of
from releases import RELEASES

SUITE_KEYS = """version kernel name against against-command input golden global local arguments
    expect tolerance ignore-border pixels border define include""".split()
BINDING_OPTIONS = """kernel input output layout out packed range offset local round pad scale
    sampler alpha halo size encoding prelude""".split()


def recorded(release, name):
    return json.loads((HERE / "record" / release / f"{name}.json").read_text())


def rows_match(expected, actual, tolerance):
    if list(map(len, expected)) != list(map(len, actual)):
        return False
    # Only 8-bit pictures have a tolerance.
    pairs = zip(bytes.fromhex("".join(expected)), bytes.fromhex("".join(actual)), strict=True)
    return all(abs(a - b) <= tolerance for a, b in pairs)


def differences(expected, actual, tolerance=0, where=""):
    if isinstance(expected, dict) and isinstance(actual, dict):
        for key, value in expected.items():
            if key in actual:
                yield from differences(value, actual[key], tolerance, f"{where}/{key}")
            else:
                yield f"{where}/{key} is missing"
    elif where.endswith("/rows") and isinstance(expected, list):
        if not rows_match(expected, actual, tolerance):
            yield "\n".join([f"{where} were", *expected, "and are", *actual])
    elif where.endswith("/parameters") and len(actual) > len(expected):
        # A filter may gain parameters behind those whose positions scripts rely on.
        yield from differences(expected, actual[: len(expected)], tolerance, where)
    elif type_of(expected) == type_of(actual) == "<list>" and len(expected) == len(actual):
        for index, pair in enumerate(zip(expected, actual, strict=True)):
            yield from differences(*pair, tolerance, f"{where}/{index}")
    elif type_of(expected) == type_of(actual) == "<number>":
        if not math.isclose(expected, actual, rel_tol=1e-6):
            yield f"{where} was {expected} and is {actual}"
    elif expected != actual or type(expected) is not type(actual):
        yield f"{where} was {expected!r} and is {actual!r}"


class Release(unittest.TestCase):
    def replay(self, group):
        record, cases = {}, []
        for release, groups in RELEASES.items():
            record |= recorded(release, group)
            cases += [
                c for c in groups[group] if "--deep" not in c.line or shutil.which("oclgrind")
            ]
        results = observe_all(os.environ["CLFILTER"], cases)
        for case, (result, messages) in zip(cases, results, strict=True):
            with self.subTest(case.line):
                found = list(differences(record[case.line], result, case.tolerance))
                self.assertFalse(bool(found), "\n".join([*found, messages]))

    def test_commands(self):
        self.replay("commands")

    def test_files(self):
        self.replay("files")

    def test_filters(self):
        self.replay("filters")

    def test_kernels(self):
        self.replay("kernels")

    def test_interface(self):
        present = interface(os.environ["CLFILTER"])
        for release in RELEASES:
            offered = recorded(release, "interface")
            del offered["release"]
            self.assertEqual(list(differences(offered, present)), [], release)

    def test_coverage(self):
        results = {}
        for release, groups in RELEASES.items():
            for group, cases in groups.items():
                self.assertEqual(list(recorded(release, group)), [case.line for case in cases])
                results |= recorded(release, group)
            succeeded = [line for line, done in results.items() if done["exit"] not in (2, 3, 4)]
            self.assertEqual(uncovered(recorded(release, "interface"), succeeded), [], release)
        self.assertLessEqual({0, 1, 2, 3, 4}, {result["exit"] for result in results.values()})

        suite = (HERE / "inputs/suite.toml").read_text()
        self.assertLessEqual(set(SUITE_KEYS), set(re.findall(r"^([a-z-]+) =", suite, re.M)))
        sources = "".join(path.read_text("latin-1") for path in HERE.glob("inputs/*.cl"))
        comments = " ".join(re.findall(r"^// clfilter:.*", sources, re.M))
        self.assertEqual(set(re.findall(r"@(\w+)=", comments)), set(BINDING_OPTIONS))

    def test_comparison(self):
        """A changed value is seen, and an added field is not."""
        old = {"exit": 0, "json": [{"ok": True, "mean": 1.5}], "a": {"rows": ["10 20"]}}
        self.assertEqual(list(differences(old, old | {"new": 1, "a": {"rows": ["11 20"]}}, 1)), [])
        self.assertEqual(list(differences({"parameters": ["a"]}, {"parameters": ["a", "b"]})), [])
        self.assertTrue(list(differences({"parameters": ["a"]}, {"parameters": ["b", "a"]})))
        for change in (
            {"exit": 1},
            {"json": []},
            {"json": [{"ok": True}]},
            {"json": [{"ok": 1, "mean": 1.5}]},
            {"json": [{"ok": True, "mean": 1.51}]},
            {"a": {"rows": ["12 20"]}},
            {"a": {"rows": ["10", "20"]}},
        ):
            self.assertEqual(len(list(differences(old, old | change, 1))), 1, change)
