"""The library leaves its caller's process alone, and survives what that does."""

import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import clfilter
import cv2
import numpy as np
import pytest
import torch
from helpers import HANG, kernel, noise, output_of, python, same
from PIL import Image

CHAIN = clfilter.Chain("median:1")


def test_no_handler_is_set_and_nothing_is_printed():
    kernel('if (i == 0) printf("hello");')
    printed = output_of("""
import ctypes
def handlers():
    actions = [ctypes.create_string_buffer(256) for _ in range(31)]
    for number, action in enumerate(actions, 1):
        ctypes.CDLL(None).sigaction(number, None, action)
    return [action.raw[:8] for action in actions], os.getcwd()
before = handlers()
for each in ("laplacian", "k.cl", f"expr:v * {os.getpid()}", "expr:v +", "expr:nothing"):
    try:
        clfilter.apply(np.zeros((9, 9), np.uint8), each)
    except clfilter.KernelError:
        print("refused")
print(handlers() == before)
""")
    assert printed == "refused\nrefused\nTrue\n"


def test_a_closed_pipe_is_an_error_and_no_signal():
    printed = output_of("""
import signal, threading
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
os.mkfifo("pipe.ppm")
threading.Thread(target=lambda: open("pipe.ppm").close()).start()
try:
    clfilter.write("pipe.ppm", np.zeros((999, 999, 3), np.uint8))
except clfilter.FileError as error:
    print(error)
""")
    assert "Broken pipe" in printed


def test_only_the_interface_is_exported():
    library = Path(os.environ["CLFILTER"]).with_name("libclfilter.so")
    names = [line.split()[-1] for line in os.popen(f"nm -D --defined-only '{library}'")]
    assert "clfilter_apply" in names and all(name.startswith("clfilter_") for name in names)


@pytest.mark.parametrize(
    "work",
    [
        "clfilter.apply(np.zeros((1001, 30), np.uint8), 'k.cl')",
        "clfilter.read('silent.ppm')",
        "list(clfilter.Chain().batches(['silent.ppm'], 1))",
        "clfilter.Chain().files('silent.ppm', 'out.png')",
    ],
)
def test_ctrl_c_stops_work_that_would_never_end(work):
    clfilter.apply(noise(9, 9), kernel(HANG))
    os.mkfifo("silent.ppm")
    code = f"""
try:
    print("begun", flush=True)
    {work}
except KeyboardInterrupt:
    print(clfilter.apply(np.zeros((1, 1), np.uint8), "invert"))
"""
    with python(code, start_new_session=True) as process, open("silent.ppm", "r+b", 0):
        assert process.stdout.readline() == "begun\n"
        time.sleep(1.5)
        os.killpg(process.pid, signal.SIGINT)
        assert process.communicate(timeout=30) == ("[[255]]\n", "")
    assert not Path("out.png").exists()


def test_a_worker_outlives_an_interrupt_that_its_caller_handles():
    code = f"""
import signal
signal.signal(signal.SIGINT, lambda *_: print("later"))
for batch in clfilter.Chain("{kernel()}").batches([np.zeros((300, 300), np.uint8)] * 300, 10):
    if batch.indices[0] == 0:
        os.killpg(0, signal.SIGINT)
print(batch.indices[-1])
"""
    with python(code, start_new_session=True) as process:
        assert process.communicate(timeout=120) == ("later\n299\n", "")


def test_other_threads_run_meanwhile():
    os.mkfifo("slow.pgm")
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(clfilter.read, "slow.pgm")
        arrays = [noise(30 + i, 40, 3, seed=i) for i in range(60)]
        for array, result in zip(arrays, pool.map(CHAIN, arrays), strict=True):
            same(result, cv2.medianBlur(array, 3))
        Path("slow.pgm").write_text("P2 1 1 255 7\n")
        assert waiting.result().tolist() == [[7]]


def test_pillow_keeps_its_own_errors_and_files():
    Image.fromarray(noise(50, 60)).save("a.tif", compression="tiff_lzw")
    same(CHAIN("a.tif"), CHAIN(Image.open("a.tif")))
    Path("cut.tif").write_bytes(
        Path("a.tif").read_bytes()[:8] + bytes(900) + Path("a.tif").read_bytes()[908:]
    )
    with pytest.raises(OSError):
        Image.open("cut.tif").load()
    with pytest.raises(clfilter.FileError):
        clfilter.read("cut.tif")


class Pictures(torch.utils.data.Dataset):
    def __len__(self):
        return 12

    def __getitem__(self, index):
        return CHAIN(torch.from_numpy(noise(20, 30, seed=index)))


@pytest.mark.parametrize("start", ["fork", "spawn"])
def test_in_the_workers_of_a_data_loader_once_the_parent_has_a_driver(start):
    expected = np.stack([Pictures()[i] for i in range(12)])
    loader = torch.utils.data.DataLoader(
        Pictures(), 4, num_workers=2, multiprocessing_context=start, timeout=120
    )
    same(torch.cat(list(loader)), expected)


@pytest.mark.parametrize(
    "before",
    [
        "pass",
        "next(batches := clfilter.Chain().batches([np.eye(3)] * 999, 1))",
        "pytest.importorskip('pyopencl').get_platforms()[0].get_devices()",
    ],
)
def test_a_fork_works_whoever_started_the_driver(before):
    if "pyopencl" in before:
        pytest.importorskip("pyopencl")
    printed = output_of(f"""
import pytest, warnings
warnings.simplefilter("ignore", DeprecationWarning)
batches = None
{before}
if os.fork() == 0:
    print(next(clfilter.Chain("invert").batches([np.zeros((1, 1), np.uint8)] * 2, 2)).array.ravel())
    if batches:
        pytest.raises(clfilter.UsageError, next, batches).match("fork")
    sys.exit()
print(os.wait()[1])
""")
    assert printed == "[255 255]\n0\n"


@pytest.mark.skipif(len(os.sched_getaffinity(0)) < 2, reason="one core shares no copy")
def test_threads_that_copy_start_once_and_a_fork_does_without():
    printed = output_of("""
import warnings
warnings.simplefilter("ignore", DeprecationWarning)
array = np.ones((480, 640, 3), "u1")
counts = []
for jobs in (1, 1, 2, 2):
    clfilter.apply(array, "invert", jobs=jobs, device="cpu")
    counts.append(len(os.listdir("/proc/self/task")))
print(np.diff(counts), flush=True)
if os.fork() == 0:
    print(np.unique(clfilter.apply(array, "invert")))
    sys.exit()
print(os.wait()[1])
""")
    assert printed == "[0 1 0]\n[254]\n0\n"


def test_a_further_call_needs_no_fresh_pages():
    printed = output_of("""
import ctypes, resource
ctypes.CDLL(None).mallopt(-3, 1 << 19)  # Large blocks go back to the system when they are freed.
array = np.ones((480, 640, 3), "u1")
out, chain = array.copy(), clfilter.Chain("laplacian")
for calls in (5, 50):
    before = resource.getrusage(resource.RUSAGE_SELF).ru_minflt
    for _ in range(calls):
        chain(array, out=out)
print((resource.getrusage(resource.RUSAGE_SELF).ru_minflt - before) * 4096 / calls / array.nbytes)
""")
    assert float(printed) < 0.2


def test_memory_and_descriptors_stay_flat():
    def taken():
        return int(Path("/proc/self/statm").read_text().split()[1]) * 4096, len(
            os.listdir("/proc/self/fd")
        )

    def work():
        for _ in range(150):
            CHAIN(array)
            next(CHAIN.batches([array] * 9, 2))

    array = noise(300, 400, 3)
    work()
    memory, descriptors = taken()
    work()
    assert taken()[0] < memory + 25e6 and taken()[1] == descriptors
