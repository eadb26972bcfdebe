"""A chain's reach, and Dask's bags and overlapping chunks on a cluster."""

import json
import os
import signal
import time
from pathlib import Path

import clfilter
import dask.array
import dask.bag
import distributed
import numpy as np
import pytest
from clfilter import Chain
from helpers import EXAMPLES, ROOT, command, noise, same


def examples(monkeypatch):
    monkeypatch.chdir(ROOT / "docs/filters")
    described = json.loads(command("filters", "--json"))
    return [":".join(filter(None, [each["name"], each["example"]])) for each in described]


@pytest.mark.filterwarnings("ignore::clfilter.Warning")
@pytest.mark.parametrize("channels, dtype", [(3, np.uint8), (1, np.float32)])
def test_each_filter_with_a_reach_gives_the_same_in_parts(channels, dtype, monkeypatch):
    array = noise(230, 270, channels, dtype=dtype).squeeze()
    local = []
    for text in examples(monkeypatch):
        chain = Chain(text, border="mirror")
        try:
            reach, whole = chain.reach(), chain(array)
        except clfilter.Error:
            continue
        local.append(text.split(":")[0])
        part = chain(array[101 - reach : 140 + reach, 93 - reach : 150 + reach])
        assert np.array_equal(part[reach:, reach:][:39, :57], whole[101:140, 93:150]), text
    assert {"gaussian", "box", "median", "nlmeans", "tophat", "gamma", "sobel"} < set(local)


@pytest.mark.parametrize(
    "text",
    [
        "flip",
        "resize:50%",
        "expr:x / w",
        "equalize",
        "threshold:otsu",
        "canny",
        "random-flip",
        f"{EXAMPLES}/negate.cl:@halo=1",
    ],
)
def test_a_chain_that_needs_the_whole_says_so(text):
    with pytest.raises(clfilter.UsageError, match="whole picture"):
        Chain("median:1", text).reach()


def test_reaches_add_up():
    assert Chain("median:2", "open:3", "gamma:2").reach() == 8
    assert Chain("keep:a", "box:4", "use:@a", "sobel").reach() == 1


@pytest.mark.parametrize("shape", ["cpu", "gpu"])
@pytest.mark.parametrize("text", ["gaussian:15", "dog:12", "unsharp:25", "box:40", "log:11"])
def test_wide_blurs_of_floats_round_alike_at_any_place(text, shape):
    chain, array = Chain(text, shape=shape), noise(400, 380, dtype=np.float32)
    reach, whole = chain.reach(), chain(array)
    for start in (1, 2, 3):
        same(chain(array[start:, start:])[reach:, reach:], whole[start + reach :, start + reach :])


@pytest.mark.parametrize("channels", [2, 4])
@pytest.mark.parametrize("text", ["gaussian:2", "gaussian:6", "unsharp", "box:2", "dog", "log"])
def test_a_hole_in_an_opaque_picture_changes_nothing_beyond_the_reach(text, channels):
    opaque = noise(90, 1100, channels)
    opaque[..., -1] = 255
    holed = opaque.copy()
    holed[40:50, 300:310, -1] = 254
    chain = Chain(text, shape="cpu", axes="yxs")
    reach, whole, expected = chain.reach(), chain(holed), chain(opaque)
    near = np.s_[40 - reach : 50 + reach, 300 - reach : 310 + reach]
    expected[near] = whole[near]
    same(whole, expected)
    same(chain(holed[:, 299 - reach :])[:, reach:], whole[:, 299:])


@pytest.fixture
def client():
    with distributed.Client(
        n_workers=2, threads_per_worker=1, dashboard_address=None, memory_limit="600M"
    ) as client:
        yield client


def with_a_worker_killed(client, work, has_begun):
    victim = min(client.run(os.getpid).values())
    future = client.compute(work)
    while not has_begun():
        assert not future.done(), future.result()
        time.sleep(0.01)
    os.kill(victim, signal.SIGKILL)
    assert not future.done()
    result = future.result()
    assert victim not in client.run(os.getpid, on_error="ignore").values()
    return result


def test_a_bag_of_files(client):
    Path("in").mkdir()
    paths = [Path(f"in/{i}.png") for i in range(120)]
    for seed, path in enumerate(paths):
        clfilter.write(path, noise(300, 400, seed=seed))
    chain = Chain("median:4", "laplacian")
    bag = dask.bag.from_sequence(paths, npartitions=24).map_partitions(chain.files, "out/")
    reports = with_a_worker_killed(client, bag, lambda: any(Path("out").glob("*.png")))
    assert [each["status"] for each in reports] == ["ok"] * 120
    assert len(os.listdir("out")) == 120
    for path in paths:
        same(clfilter.read(f"out/{path.name}"), chain(path))


def test_an_array_larger_than_the_workers_memory(client):
    """It has 1.3 GB, and the two have 0.6 GB each."""
    side, chunk = 36000, 3000
    tile = noise(499, 503)

    def part(rows, columns):
        return tile[np.ix_(np.arange(*rows) % 499, np.arange(*columns) % 503)]

    def make(block_info):
        return part(*block_info[None]["array-location"])

    def corner(block):
        Path("begun").touch()
        return block[:20, -20:].copy()

    chain = Chain("gaussian:2", "laplacian")
    array = dask.array.map_blocks(make, chunks=((chunk,) * (side // chunk),) * 2, meta=tile[:0, :0])
    edges = array.map_overlap(chain, depth=chain.reach(), boundary="none", meta=array)
    corners = edges.map_blocks(corner, chunks=(20, 20), meta=array)
    corners = with_a_worker_killed(client, corners, Path("begun").exists)
    for row in range(side // chunk):
        top = max(row * chunk - 50, 0)
        band = chain(part((top, row * chunk + 70), (0, side)))[row * chunk - top :][:20]
        same(corners[20 * row :][:20], band.reshape(20, -1, chunk)[..., -20:].reshape(20, -1))
