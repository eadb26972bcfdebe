"""Runs the Python that the manual shows."""

import re
from pathlib import Path

import pytest
from helpers import ROOT, photo


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_its_python_runs(page):
    Path("photos").mkdir()
    Path("kernels").symlink_to(ROOT / "kernels")
    photo(500, 375).save("photos/a.jpg")
    photo(300, 420).convert("L").save("photos/b.jpg")
    names = {}
    for block in re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.M | re.S):
        exec(block, names)
    for name in [name for name in names if name.startswith("test_")]:
        names[name]()
    if "pair" in names:
        photo(500, 375).convert("P").save("mask.png")
        assert [each.shape for each in names["pair"]("photos/a.jpg", "mask.png", 0, 1)] == [
            (3, 224, 224),
            (224, 224),
        ]
    assert names["batch"].array.shape == (2, 3, 224, 224)
