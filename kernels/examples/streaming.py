"""The CPU reference of streaming.cl: python3 streaming.py GAIN IN.png OUT.png"""

import sys

from PIL import Image


def main(gain: int, source: str, target: str) -> None:
    image = Image.open(source).convert("RGB")
    pixels = image.tobytes()
    pitch = 3 * image.width
    above = pixels[:pitch] + pixels[:-pitch]
    below = pixels[pitch:] + pixels[-pitch:]
    lines = bytes(min(gain * abs(a - b), 255) for a, b in zip(above, below, strict=True))
    Image.frombytes("RGB", image.size, lines).save(target)


if __name__ == "__main__":
    main(int(sys.argv[1]), sys.argv[2], sys.argv[3])
