"""Runs a case, and describes what it did in terms that hold on every device."""

import csv
import io
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

import cv2
import numpy as np
from PIL import Image, ImageSequence

HERE = Path(__file__).resolve().parent
PATIENCE = 300  # Seconds.

# JSON fields that hold prose, times, counts of generated cases or facts of the device. Only their
# types are recorded.
VARYING = set(
    """error errors warnings mismatches cause conditions repeat summary details help accepts example
    device ms runs kernel_ms user_kernel_ms copy_ms cases case binding value""".split()
)


def type_of(value):
    if isinstance(value, list):
        return "<list>"
    names = {str: "<string>", bool: "<boolean>", int: "<number>", float: "<number>"}
    return names.get(type(value))


def steady(value, varying):
    if isinstance(value, dict):
        return {k: type_of(v) if k in varying else steady(v, varying) for k, v in value.items()}
    return [steady(item, varying) for item in value] if isinstance(value, list) else value


def json_lines(command, text):
    values = [json.loads(line) for line in text.splitlines()]
    if command == "devices":
        return [steady(devices[0], set(devices[0])) for devices in values]
    if command == "tune":
        return [steady(value, set(value)) for value in values]
    return steady(values, VARYING | ({"passed", "failed"} if command == "verify" else set()))


def hex_rows(samples):
    """A string a row and a word a pixel."""
    big_endian = samples.astype(samples.dtype.newbyteorder(">"))
    return [" ".join(np.array(p, big_endian.dtype).tobytes().hex() for p in r) for r in big_endian]


def picture(data):
    if data.startswith(b"\x93NUMPY"):
        array = np.load(io.BytesIO(data))
        return {"kind": f"NPY {array.dtype} {array.shape}", "numbers": array.ravel().tolist()}
    if data.startswith(b"PF"):
        samples = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
        return {"kind": f"PFM {samples.shape}", "numbers": samples.ravel().tolist()}
    if data[4:12] == b"ftypavif":
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "in.avif").write_bytes(data)
            words = ["avifdec", "in.avif", "out.png"]
            subprocess.run(words, cwd=folder, check=True, capture_output=True)
            return picture(Path(folder, "out.png").read_bytes()) | {"kind": "AVIF"}
    if data.startswith(b"P7"):  # Pillow reads no PAM.
        header, samples = data.split(b"ENDHDR\n", 1)
        fields = dict(line.split() for line in header.decode().splitlines()[1:])
        shape = [int(fields[name]) for name in ("HEIGHT", "WIDTH", "DEPTH")]
        rows = hex_rows(np.frombuffer(samples, np.uint8).reshape(shape))
        return {"kind": "PAM " + fields["TUPLTYPE"], "rows": rows}
    image = Image.open(io.BytesIO(data))
    if image.format == "PNG" and data[24] == 16:  # Pillow would drop the low bytes.
        samples = cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_UNCHANGED)
        rows = hex_rows(samples[..., ::-1] if samples.ndim == 3 else samples)
        return {"kind": "PNG 16 bits", "rows": rows}
    result = {"kind": f"{image.format} {image.mode}", "rows": []}
    for page in ImageSequence.Iterator(image):
        result["rows"] += hex_rows(np.array(page.convert("L") if page.mode == "1" else page))
    if image.format == "PNG" and "dpi" in image.info:
        result["dpi"] = round(image.info["dpi"][0])
        result["maker"] = image.getexif().get(271)
    return result


def junit(data):
    tests = ElementTree.fromstring(data).iter("testcase")
    return {test.get("name"): test.find("failure") is None for test in tests}


def files_in(folder):
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def interrupt_once_written(process, output):
    deadline = time.monotonic() + PATIENCE
    while not output.exists() and process.poll() is None and time.monotonic() < deadline:
        time.sleep(0.05)
    process.send_signal(signal.SIGINT)


def observe(binary, case):
    words = shlex.split(case.line)
    environment = dict(os.environ)
    while re.match(r"[A-Z_]+=", words[0]):
        environment.update([words.pop(0).split("=", 1)])
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(shutil.copytree(HERE / "inputs", Path(temporary) / "work"))
        before = files_in(folder)
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with subprocess.Popen([binary, *words], cwd=folder, env=environment, **pipes) as process:
            if "--watch" in words:
                interrupt_once_written(process, folder / words[words.index("-o") + 1])
            try:
                stdout, stderr = process.communicate(before.get(case.stdin, b""), PATIENCE)
            finally:
                process.kill()
        after = files_in(folder)

    result = {"exit": process.returncode}
    if "--watch" in words:
        result["exit"] = "<number>"  # It depends on whether the signal finds it at work.
    elif process.returncode > 1 or "-q" in words or "--quiet" in words:
        result["has a message"] = bool(stderr)
    if "--json" in words:
        result["json"] = json_lines(words[0], stdout.decode("ascii"))
    elif case.stdout == "csv":
        result["csv"] = list(csv.DictReader(io.StringIO(stdout.decode())))
    elif case.stdout == "picture":
        result["picture"] = picture(stdout)
    elif case.stdout == "text":
        result["text"] = stdout.decode().splitlines()
    changed = sorted(name for name in {*before, *after} if before.get(name) != after.get(name))
    result["changed"] = " ".join(changed)
    for name in changed:
        if name in after:
            result[name] = (junit if name.endswith(".xml") else picture)(after[name])
    return result, stderr.decode(errors="replace")


def observe_all(binary, cases):
    """For each case, what it did and its messages."""
    with ThreadPoolExecutor(min(len(os.sched_getaffinity(0)), 8)) as pool:
        return list(pool.map(lambda case: observe(binary, case), cases))
