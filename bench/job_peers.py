"""The cookbook's jobs for a phone's folder and for a data set, in Pillow and in libvips.

Usage: job_peers.py Pillow|libvips phone|tree|array OUTPUT FILE...

Each decodes a file once, and has a thread for each core. They need pillow-heif and pyvips.
"""

import io
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any


def pillow_phone(source: Path, out: Path) -> None:
    from PIL import Image, ImageCms, ImageOps

    with Image.open(source) as opened:
        opened.thumbnail((1600, 1600), Image.Resampling.LANCZOS)
        large = ImageOps.exif_transpose(opened)
    if profile := large.info.pop("icc_profile", None):
        large = ImageCms.profileToProfile(
            large, io.BytesIO(profile), ImageCms.createProfile("sRGB")
        )
    small = large.copy()
    small.thumbnail((800, 800), Image.Resampling.LANCZOS)
    square = ImageOps.fit(large, (256, 256), Image.Resampling.LANCZOS)
    for suffix, picture in [("-large", large), ("-small", small), ("", square)]:
        picture.save(out / f"{source.stem}{suffix}.webp", quality=80)


def vips_phone(source: Path, out: Path) -> None:
    import pyvips

    large = pyvips.Image.thumbnail(str(source), 1600, size="down")
    if large.get_typeof("icc-profile-data"):
        large = large.icc_transform("srgb")
    large = large.copy_memory()
    small = large.thumbnail_image(800, size="down")
    square = large.thumbnail_image(256, crop="centre")
    for suffix, picture in [("-large", large), ("-small", small), ("", square)]:
        picture.webpsave(str(out / f"{source.stem}{suffix}.webp"), Q=80)


def pillow_square(source: Path, out: Path | None) -> Any:
    from PIL import Image

    with Image.open(source) as opened:
        picture = opened.convert("RGB")
    width, height = (side * 256 // min(picture.size) for side in picture.size)
    x, y = (width - 224) // 2, (height - 224) // 2
    square = picture.resize((width, height), Image.Resampling.BILINEAR).crop(
        (x, y, x + 224, y + 224)
    )
    if out:
        square.save(out / f"{source.stem}.png", compress_level=1)
    return square


def vips_square(source: Path, out: Path | None) -> Any:
    import pyvips

    picture = pyvips.Image.new_from_file(str(source), access="sequential")
    width, height = (
        side * 256 // min(picture.width, picture.height) for side in (picture.width, picture.height)
    )
    resized = picture.resize(width / picture.width, vscale=height / picture.height, kernel="linear")
    square = resized.crop((width - 224) // 2, (height - 224) // 2, 224, 224)
    if out:
        return square.pngsave(str(out / f"{source.stem}.png"), compression=1)
    return square.numpy()


def main(library: str, job: str, output: str, *names: str) -> None:
    files, out, is_pillow = map(Path, names), Path(output), library == "Pillow"
    if is_pillow and job == "phone":
        import pillow_heif

        pillow_heif.register_heif_opener()
    square = pillow_square if is_pillow else vips_square
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        if job == "array":
            import numpy as np

            np.save(out / "data.npy", np.stack(list(pool.map(partial(square, out=None), files))))
        elif job == "tree":
            list(pool.map(partial(square, out=out), files))
        else:
            list(pool.map(partial(pillow_phone if is_pillow else vips_phone, out=out), files))


if __name__ == "__main__":
    main(*sys.argv[1:])
