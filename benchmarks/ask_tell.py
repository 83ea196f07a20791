"""An ask and a tell in Python against the same in C++, on one thread.

Usage: python ask_tell.py build/ask_tell, with the package installed and that target built.
"""

import statistics
import subprocess
import sys
import time

import numpy as np

import prospect

COLUMNS, ROUNDS, TRIALS = 20, 15, 7
CASES = [(200, 10, 1), (2000, 100, 1), (2000, 100, 10), (20_000, 100, 1)]  # Rows, labels, batch.


def in_python(x: np.ndarray, known: int, batch: int) -> tuple[float, int]:
    y = (x[:, 0] * x[:, 1] > 0).astype(int)
    learner = prospect.Learner(x, np.where(np.arange(len(x)) < known, y, np.nan), threads=1)
    ends = []
    for _ in range(1 + ROUNDS):
        rows = learner.ask(batch)
        learner.tell(rows, y[rows])
        ends.append(time.perf_counter())
    return ends[-1] - ends[0], int(rows[-1])


def in_cpp(x: np.ndarray, known: int, batch: int) -> tuple[float, int]:
    command = [sys.argv[1], *map(str, (*x.shape, known, batch, ROUNDS))]
    seconds, row = subprocess.check_output(command, input=x.tobytes()).split()
    return float(seconds), int(row)


if __name__ == "__main__":
    for rows, known, batch in CASES:
        x = np.random.default_rng(1).normal(size=(rows, COLUMNS))
        trials = [(in_python(x, known, batch), in_cpp(x, known, batch)) for _ in range(TRIALS)]
        if any(python[1] != cpp[1] for python, cpp in trials):
            sys.exit("Python and C++ asked for different rows.")
        each = statistics.median(cpp[0] for _, cpp in trials) / ROUNDS
        ratio = statistics.median(python[0] / cpp[0] for python, cpp in trials)
        print(f"{rows} rows, {known} labels, batch {batch}: {each:.4f} s; Python {ratio:.2f} x")
