#!/usr/bin/env python3
"""A small simulator, as an example of an oracle: how far does a pushed pendulum swing?

    jobs/pendulum.py --pool 2000 > pool.csv
    prospect run pool.csv --oracle jobs/pendulum.py --threshold 3.1416 --classes stays,flips \\
        --budget 40 --checkpoint run.h5

It reads one row, keeps the trajectory in the call's folder, and prints the largest angle.
"""

import csv
import math
import os
import random
import sys
from pathlib import Path

RANGES = {"damping": (0.1, 0.8), "force": (0.0, 1.2), "frequency": (0.3, 1.5)}


def angles(damping: float, force: float, frequency: float) -> list[float]:
    """Of angle'' + damping angle' + sin(angle) = force sin(frequency t), from rest."""
    step, angle, speed, path = 0.01, 0.0, 0.0, []
    for i in range(6000):
        speed += step * (force * math.sin(frequency * i * step) - damping * speed - math.sin(angle))
        angle += step * speed
        path.append(angle)
    return path


def main() -> None:
    if sys.argv[1:2] == ["--pool"]:
        draws = random.Random(0)
        print(*RANGES, sep=",")
        for _ in range(int(sys.argv[2])):
            print(*(f"{draws.uniform(*ends):.4f}" for ends in RANGES.values()), sep=",")
        return
    row = next(csv.DictReader(sys.stdin))
    path = angles(*(float(row[name]) for name in RANGES))
    Path(os.environ["PROSPECT_DIR"], "angles.txt").write_text("\n".join(map(str, path[::50])))
    print(max(map(abs, path)))


if __name__ == "__main__":
    main()
