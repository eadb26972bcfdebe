"""Draws pages of text, and spoils them as a scanner does."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

WORDS = """it is in this little mill village, just inside city limits; a quiet river winds its
    way. Fishing, hiking or simply sitting idle: visitors find time slipping by""".split()


def page(dpi=150, seed=1, lines=99, columns=1):
    """A5, in 10-point type."""
    random = np.random.default_rng(seed)
    width, height, margin = round(5.8 * dpi), round(8.3 * dpi), round(0.8 * dpi)
    font = ImageFont.truetype("DejaVuSerif.ttf", round(dpi * 10 / 72))
    sheet = Image.new("L", (width, height), 255)
    draw, room = ImageDraw.Draw(sheet), (width - 2 * margin) // columns
    for column in range(columns):
        for y in range(margin + column * dpi // 13, height - margin, dpi // 5)[:lines]:
            words = list(random.choice(WORDS, 16))
            while font.getlength(" ".join(words)) > room - dpi // 8:
                words.pop()
            draw.text((margin + column * room, y), " ".join(words), 0, font)
    return sheet


def writing(size, place, words, height=20):
    """How much of each pixel the words cover, from 0 to 1."""
    sheet = Image.new("L", size)
    ImageDraw.Draw(sheet).text(place, words, 255, ImageFont.truetype("DejaVuSans.ttf", height))
    return np.array(sheet) / 255


def noisy(levels, deviation=2):
    grain = np.random.default_rng(1).normal(0, deviation, levels.shape)
    return (levels + grain).round().clip(0, 255).astype(np.uint8)


def scanned(sheet, degrees, seed=1):
    """Turned clockwise on a dark lid, unevenly lit, noisy and dusty."""
    random = np.random.default_rng(seed)
    paper = sheet.point(lambda level: 35 + level * 0.8)
    turned = np.array(paper.rotate(-degrees, Image.BICUBIC, expand=True, fillcolor=18))
    pixels = np.pad(turned, random.integers(15, 60, (2, 2)), constant_values=18).astype(float)
    for _ in range(150):
        y, x = (random.integers(0, side - 2) for side in pixels.shape)
        pixels[y : y + random.integers(1, 3), x : x + 1] = 30 if pixels[y, x] > 128 else 200
    pixels *= np.linspace(1, 0.65, pixels.shape[1])
    pixels = cv2.GaussianBlur(pixels, (0, 0), 0.4) + random.normal(0, 4, pixels.shape)
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def skew_of(picture):
    """In degrees, by the sharpest histogram of the dark pixels' heights."""
    ys, xs = np.nonzero(np.array(picture.convert("L")) < 100)
    ys = ys + np.random.default_rng(1).uniform(0, 1, ys.shape)
    angles = np.arange(-0.6, 0.6, 0.02)
    heights = [(ys - xs * np.tan(np.radians(angle)) + 50).astype(int) for angle in angles]
    return angles[np.argmax([(np.bincount(each) ** 2).sum() for each in heights])]
