"""The CPU reference of heat.cl: python3 heat.py IN.npy OUT.npy"""

import sys

import numpy as np


def main(source: str, target: str) -> None:
    grid = np.load(source).astype(np.float64)
    for _ in range(100):
        around = grid[1:-1, :-2] + grid[1:-1, 2:] + grid[:-2, 1:-1] + grid[2:, 1:-1]
        grid[1:-1, 1:-1] += 0.2 * (around - 4 * grid[1:-1, 1:-1])
    np.save(target, grid)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
