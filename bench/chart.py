"""Draws the leads of saved runs as an SVG, on stdout.

Usage: chart.py RESULTS.json...
"""

import json
import math
import sys
from html import escape
from pathlib import Path

LINE, EVEN, PER_DOUBLING, WIDTH = 18, 400, 60, 780


def text(x: float, y: int, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y}" {attributes}>{escape(words.replace("`", ""))}</text>'


def main(paths: list[str]) -> None:
    shapes = [text(8, LINE, "Times faster than the fastest peer, on a logarithmic scale")]
    y = LINE
    for path in paths:
        run = json.loads(Path(path).read_text())
        y += 2 * LINE
        shapes.append(text(8, y, run["device"], 'font-weight="bold"'))
        for work, lead in run["leads"].items():
            y += LINE
            end = EVEN + PER_DOUBLING * math.log2(max(lead, 0.2))
            colour = "#2b7bba" if lead >= 1 else "#d1495b"
            shapes += [
                text(16, y, work),
                f'<rect x="{min(end, EVEN):.0f}" y="{y - 11}" '
                f'width="{abs(end - EVEN) + 1:.0f}" height="13" fill="{colour}"/>',
                text(max(end, EVEN) + 6, y, f"{lead:.2f}"),
            ]
    print(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{y + LINE}" '
        'font-family="sans-serif" font-size="12">'
    )
    print('<rect width="100%" height="100%" fill="white"/>', *shapes, "</svg>", sep="\n")


if __name__ == "__main__":
    main(sys.argv[1:])
