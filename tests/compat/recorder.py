"""Usage: /usr/bin/python3 -B recorder.py COMMIT RELEASED_BINARY [GROUP...]

Rewrites record/COMMIT with what a release does. Never record a development build: the test would
then compare that build with itself.
"""

import json
import sys
from pathlib import Path

from interface import interface, output
from observe import HERE, observe_all
from releases import RELEASES


def layout(value, indent=""):
    """JSON in which whatever fits on a line takes one."""
    flat = json.dumps(value)
    if len(indent + flat) <= 100 or not isinstance(value, dict | list):
        return flat
    inner = indent + " "
    if isinstance(value, list):
        items, ends = [layout(item, inner) for item in value], "[]"
    else:
        items, ends = [f"{json.dumps(k)}: {layout(v, inner)}" for k, v in value.items()], "{}"
    return f"{ends[0]}\n{inner}" + f",\n{inner}".join(items) + f"\n{indent}{ends[1]}"


def main(release, path, *groups):
    def save(name, value):
        (HERE / "record" / release / f"{name}.json").write_text(layout(value) + "\n")

    binary = Path(path).resolve()
    save("interface", {"release": output(binary, "--version").strip(), **interface(binary)})
    for group in groups or RELEASES[release]:
        cases = RELEASES[release][group]
        record = {}
        for case, (result, messages) in zip(cases, observe_all(binary, cases), strict=True):
            record[case.line] = result
            if result["exit"] != 0:
                print(f"exit {result['exit']}: {case.line}\n{messages}")
        save(group, record)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    main(*sys.argv[1:])
