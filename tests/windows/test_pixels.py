"""The program for Windows makes the pixels that Linux's makes."""

import json
import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from support import IMAGES, tool

PROGRAMS = {"linux": os.environ["LINUX_CLFILTER"], "windows": os.environ["CLFILTER"]}
FILTERS = json.loads(tool(PROGRAMS["linux"], "filters", "--json"))
# The build has no Pango, and the others need a chain around them.
LEFT_OUT = {"text", "use", "save", "project"}


@pytest.fixture(autouse=True)
def in_a_fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def results(*words, extension="npy"):
    for system, program in PROGRAMS.items():
        line = [program, "apply", *words, "-o", f"{system}.{extension}"]
        done = subprocess.run(line, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
    return [f"{system}.{extension}" for system in PROGRAMS]


@pytest.mark.parametrize(
    "text",
    [f"{each['name']}:{each['example'] or ''}" for each in FILTERS if each["name"] not in LEFT_OUT],
)
def test_a_filter(text):
    text = re.sub(r"@(blurred|\w\b)", "@input", text)
    before = ["-f", "flip"] if "@" in text else []
    Image.open(IMAGES / "coffee.png").reduce(3).convert("L" if "merge" in text else "RGB").save(
        "a.png"
    )
    linux, windows = map(np.load, results("a.png", *before, "-f", text))
    assert linux.dtype == windows.dtype
    np.testing.assert_array_equal(linux, windows)


@pytest.mark.parametrize("extension", ["jpg", "png", "tif", "webp", "gif", "bmp"])
def test_a_format(extension):
    Image.open(IMAGES / "coffee.png").save(f"a.{extension}")
    made = results(f"a.{extension}", "-f", "laplacian", extension=extension)
    np.testing.assert_array_equal(*(np.array(Image.open(name).convert("RGB")) for name in made))


@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("cp932", "性能の表"),
        ("euc_jp", "性能の表"),
        ("iso2022_jp", "性能の表"),
        ("gbk", "计算图像"),
        ("big5", "計算功能"),
        ("cp949", "이미지 계산"),
        ("cp1251", "Яркость"),
        ("cp1252", "Größe"),
        ("utf-16", "性能"),
        ("utf-8-sig", "性能"),
    ],
)
def test_a_kernels_encoding(encoding, words):
    source = f'// {words}\r\nint a;\r\nconstant char* b = "{words}";\r\n'
    Path("k.cl").write_bytes(source.encode(encoding))
    linux, windows = (tool(program, "sanitize", "k.cl") for program in PROGRAMS.values())
    assert b"\nint a;" in windows
    assert windows == linux


@pytest.mark.parametrize(
    "words", ["laplacian", "jpeg", "gaussian --pixels rgba8", "median --pixels gray16"]
)
def test_verify(words):
    report = json.loads(tool(PROGRAMS["windows"], "verify", *words.split(), "--json"))
    assert report["failed"] == 0 < report["passed"]
