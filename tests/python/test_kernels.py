"""Users' kernels: in chains, launched alone, and tested against NumPy."""

from pathlib import Path

import clfilter
import cv2
import numpy as np
import pytest
from clfilter.testing import assert_matches
from helpers import CRASH, EXAMPLES, HANG, NEGATE, kernel, noise, same

TEXT = "mississippi$"
ORDER = np.array([11, 10, 7, 4, 1, 0, 9, 8, 6, 3, 5, 2], np.int32)


def test_a_crash_or_a_hang_is_an_exception_and_an_edit_is_seen():
    with pytest.raises(clfilter.KernelError, match="k.cl.*(crashed|fault)"):
        clfilter.apply(noise(1001, 30), kernel(CRASH))
    with pytest.raises(clfilter.KernelError, match="stopped after"):
        clfilter.apply(noise(1001, 30), kernel(HANG), timeout=2)
    with pytest.raises(clfilter.KernelError, match="k.cl:6:"):
        clfilter.apply(noise(9, 9), kernel("oops"))
    same(
        clfilter.apply(noise(20, 30)[::-1], kernel("// 日本語"), "flip:both"),
        ~noise(20, 30)[:, ::-1],
    )


@pytest.mark.parametrize("name", ["gather.cl", "gather.cu"])
@pytest.mark.parametrize("text", [TEXT, TEXT.encode()])
def test_launch(name, text):
    room = np.zeros((3, 4), np.int8)
    outputs = clfilter.launch(
        EXAMPLES / name, global_size=16, local_size=8, A=text, C=ORDER, B=room, n=12
    )
    same(outputs["B"], np.frombuffer(b"ipssm$pissii", np.int8).reshape(3, 4))
    assert not room.any()


def test_launch_checks_types_and_bounds():
    Path("k.cl").write_text(
        "kernel void k(global const float* a, global float4* b, float2 s) {"
        " int i = get_global_id(0); b[i] += a[i] * s.x + s.y; }"
    )
    a, b = noise(6, dtype=np.float32), np.ones((3, 4), np.float32)
    outputs = clfilter.launch("k.cl", global_size=[3], a=a[::-2], b=b, s=(2, 0))
    assert list(outputs) == ["b"]
    same(outputs["b"], b + 2 * a[::-2, None])
    with pytest.raises(clfilter.KernelError, match="float32, but its array holds float64"):
        clfilter.launch("k.cl", global_size=3, a=np.ones(3), b=b, s=(2, 0))
    with pytest.raises(clfilter.KernelError, match="'b'"):
        clfilter.launch("k.cl", global_size=4, a=[1, 2, 3, 4], b=b, s=(2, 0))


def test_right_kernels_match():
    assert_matches(kernel(), lambda picture: 255 - picture)
    assert_matches(kernel("if (x == 0) out[i] = 0;"), np.invert, ignore_border=1)
    assert_matches(kernel("out[i] |= 1;"), np.invert, tolerance=1)
    assert_matches("median:1", lambda picture: cv2.medianBlur(picture, 3), pixels="rgb16")


@pytest.mark.parametrize(
    "fault, words",
    [
        ("if (x == 16) out[i] ^= 2;", "is 17x1, and there the first bad pixel is x=16, y=0"),
        ("if (y == 2 && x == 4) out[i] ^= 2;", "is 5x3, and there the first bad pixel is x=4, y=2"),
        (
            "if (in[i] == 200) out[i] = 0;",
            r"is 1x1, .* is 0, not 55; 1 of 1 samples differ\n.*\[\[200\]\]",
        ),
    ],
)
def test_a_wrong_one_fails_at_its_smallest_picture(fault, words):
    with pytest.raises(AssertionError, match=words):
        assert_matches(kernel(fault), np.invert, tolerance=1)


def test_a_wrong_shape_or_guard_fails():
    with pytest.raises(AssertionError, match="shape"):
        assert_matches(kernel(), lambda picture: ~picture.T)
    Path("k.cl").write_text((NEGATE % "").replace("x >= width", "x > width"))
    with pytest.raises(AssertionError, match="guard|rounded"):
        assert_matches("k.cl", np.invert)


def test_a_kernel_of_floats_is_tested_in_floats():
    Path("k.cl").write_text(
        NEGATE.replace("uchar", "float").replace("255 - in[i]", "in[i] * -0.3f") % ""
    )
    assert_matches("k.cl", lambda picture: picture.astype(float) * -0.3)
    with pytest.raises(AssertionError, match="is 1x1"):
        assert_matches("k.cl", lambda picture: picture * -0.3001)


def test_unrounded_floats_stand_for_the_nearest_integer():
    assert_matches(kernel("out[i] = min((in[i] * 3 + 1) / 2, 255);"), lambda picture: picture * 1.5)
    with pytest.raises(AssertionError):
        assert_matches(kernel("out[i] = in[i] / 4;"), lambda picture: picture / 4)
