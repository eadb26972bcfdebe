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
    assert names["batch"].array.shape == (2, 3, 224, 224)
