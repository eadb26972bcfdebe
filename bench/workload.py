"""Benchmark pictures: mosaics of real photographs at their own resolution.

An upscaled or flat picture compresses too easily and flatters every codec.
"""

import random
from functools import cache
from pathlib import Path

from PIL import Image

IMAGES = Path(__file__).resolve().parent.parent / "images"
PHOTOGRAPHS = ("astronaut.png", "chelsea.png", "coffee.png", "rocket.jpg")
CROP_WIDTH, CROP_HEIGHT = 400, 300


@cache
def photographs() -> list[Image.Image]:
    return [Image.open(IMAGES / name).convert("RGB") for name in PHOTOGRAPHS]


def mosaic(width: int, height: int, seed: int) -> Image.Image:
    chance = random.Random(seed)
    picture = Image.new("RGB", (width, height))
    for top in range(0, height, CROP_HEIGHT):
        for left in range(0, width, CROP_WIDTH):
            photograph = chance.choice(photographs())
            x = chance.randint(0, photograph.width - CROP_WIDTH)
            y = chance.randint(0, photograph.height - CROP_HEIGHT)
            picture.paste(photograph.crop((x, y, x + CROP_WIDTH, y + CROP_HEIGHT)), (left, top))
    return picture


def save(picture: Image.Image, path: Path, progressive: bool = False) -> Path:
    """JPEG at quality 90 with 4:2:0 chroma, or PNG at Pillow's default level."""
    picture.save(path, quality=90, subsampling="4:2:0", progressive=progressive)
    return path


def photograph(size: tuple[int, int], number: int, path: Path) -> Path:
    return save(mosaic(*size, number), path)


def mixed(size: tuple[int, int], number: int, path: Path) -> Path:
    """Each side is from a quarter to seven quarters of its size, and a tenth are progressive."""
    chance = random.Random(number)
    width, height = (chance.randint(side // 4, 7 * side // 4) for side in size)
    return save(mosaic(width, height, number), path, progressive=number % 10 == 5)


def blank_page(size: tuple[int, int], number: int, path: Path) -> Path:
    """White, and every other one with a small picture in a corner."""
    page = Image.new("RGB", size, "white")
    if number % 2:
        page.paste(mosaic(200, 100, number), (100, 100))
    return save(page, path)
