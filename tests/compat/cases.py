"""The command lines that are recorded. Each runs in a fresh copy of inputs/.

Nearly all use 8-bit RGB, since every further pixel format costs a driver more programs.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Case:
    line: str  # The arguments, after any NAME=VALUE words for the environment.
    stdout: str = ""  # "text", "csv" or "picture" records it as that; --json always does.
    tolerance: int = 0  # For the samples of pictures.
    stdin: str = ""  # A file.


def filtered(*steps, tolerance=0, source="colour.ppm", options=""):
    lines = (f"apply {source} -f {step} -o out.png {options}".strip() for step in steps)
    return [Case(line, tolerance=tolerance) for line in lines]


def plain(*lines, **options):
    return [Case(line, **options) for line in lines]


def each(pattern, values):
    return [pattern.format(value) for value in values.split()]
