"""Times one query against its yardsticks, all in one run. jobs/benchmark.sh sets it up."""

import csv
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

FEATURES, LABELS, ROUNDS = 21, 25, 5
MODEL = ["6", "10"]  # Length scale and signal variance, on unscaled features.
MPIRUN = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np"]

Timing = tuple[int, float]  # The row picked, and the seconds taken.


def make_pool(folder: str, rows: int) -> str:
    path = str(Path(folder) / f"{rows}.csv")
    size = ["--rows", str(rows + LABELS), "--labelled", str(LABELS)]
    subprocess.run(["build/prospect", "generate", "waveform", *size, "--output", path], check=True)
    return path


def last_line(command: list[str]) -> dict[str, str]:
    """Of a program that times itself; any earlier lines are its warm-up."""
    printed = subprocess.run(command, check=True, capture_output=True, text=True).stdout
    return list(csv.DictReader(printed.splitlines()))[-1]


def timed(command: list[str]) -> Timing:
    last = last_line(command)
    return int(last["row"]), float(last["seconds"])


def ours(pool: str, update: str = "joint") -> list[str]:
    return ["build/tests/query_bench", pool, *MODEL, f"expected-cost:update={update}", "2"]


def race(commands: dict[str, list[str]]) -> list[float]:
    """Interleaves the commands, so that a slow spell of the machine meets them all alike."""
    rounds = [{name: timed(command) for name, command in commands.items()} for _ in range(ROUNDS)]
    medians = {name: statistics.median(one[name][1] for one in rounds) for name in commands}
    first = next(iter(medians.values()))
    for name, seconds in medians.items():
        print(f"  {name:<24}{seconds:8.4f} s {first / seconds:7.2f} x   row {rounds[0][name][0]}")
    return list(medians.values())


def bare_products(rows: int) -> float:
    """Seconds for OpenBLAS to do just the two products of every 256 x 256 tile."""
    factors = [np.ones((2, 256, depth), np.float32) for depth in (FEATURES, LABELS)]
    tile = np.empty((256, 256), np.float32)
    began = time.perf_counter()
    for _ in range(round((rows / 256) ** 2)):
        for left, right in factors:
            np.matmul(left, right.T, out=tile)
    return time.perf_counter() - began


def mixture_cost(pool: str) -> None:
    """The default model against a fixed one, for each component that it keeps."""
    default = ["build/tests/query_bench", pool, "-", "-", "expected-cost", "2"]
    fixed_seconds, default_seconds = race({"fixed": ours(pool), "default": default})
    models = int(last_line(default)["models"])
    print(f"  {models} components: {default_seconds / fixed_seconds / models:.2f} x fixed for each")


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        small, middle, large = (make_pool(folder, rows) for rows in (400, 5000, 20000))
        print(f"Median of {ROUNDS}; {FEATURES} features, {LABELS} labels, one thread a process.")
        print("Pool 5,000:")
        baseline = [sys.executable, "jobs/numpy_lookahead.py", middle, *MODEL]
        race({"NumPy (site)": baseline, "joint": ours(middle), "site": ours(middle, "site")})
        products = statistics.median(bare_products(5000) for _ in range(ROUNDS))
        print(f"  {'bare sgemm, all pairs':<24}{products:8.4f} s")
        mixture_cost(middle)
        print("Pool 20,000:")
        race({f"{ranks} rank(s)": [*MPIRUN, str(ranks), *ours(large)] for ranks in (1, 2)})
        print("Pool 400:")
        race({update: ours(small, update) for update in ("refit", "site", "joint")})


if __name__ == "__main__":
    main()
