"""The timings of docs/performance.md, each against its yardstick.

benchmarks/benchmark.sh sets it up.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import default_model
import density_bench
import growth
import projection
import race_loss
from timings import FIXED, lines_of, make_pool, numpy_baseline, peak_pss, prospect

ROUNDS = 5

BARE_PRODUCTS = """
import time, numpy as np
factors = [np.ones((2, 256, depth), np.float32) for depth in (21, 25)]
tile = np.empty((256, 256), np.float32)
began = time.perf_counter()
for _ in range(round((5000 / 256) ** 2)):
    for left, right in factors:
        np.matmul(left, right.T, out=tile)
print(f"seconds\\n{time.perf_counter() - began}")
"""


def compare(title: str, commands: dict[str, list[str]], rounds: int = ROUNDS) -> None:
    """Interleaves the commands, so that a slow spell of the machine meets them all alike."""
    print(title)
    runs = [{name: lines_of(words)[0] for name, words in commands.items()} for _ in range(rounds)]
    times = {
        name: statistics.median(float(run[name]["seconds"]) for run in runs) for name in commands
    }
    first = next(iter(times.values()))
    for name, seconds in times.items():
        seen = runs[0][name]
        details = "".join(f"  {key} {seen[key]}" for key in ("row", "components") if key in seen)
        print(f"  {name:<28}{seconds:10.4f} s {seconds / first:8.2f} x{details}", flush=True)


def bare_products() -> list[str]:
    """OpenBLAS 0.3.21 takes newer CPUs for Haswell, and must be told that they have AVX-512."""
    wide = "avx512f" in Path("/proc/cpuinfo").read_text()
    return [
        "env",
        *(["OPENBLAS_CORETYPE=SkylakeX"] if wide else []),
        sys.executable,
        "-c",
        BARE_PRODUCTS,
    ]


def small(folder: Path) -> None:
    pools = {rows: make_pool(folder / f"{rows}.csv", rows, 25) for rows in (400, 5000)}

    def query(rows: int, *words: str) -> list[str]:
        return prospect("bench", pools[rows], *words, threads=1, search="exhaustive")

    compare(
        "Exhaustive, pool 5,000, 25 labels, one thread:",
        {
            "joint": query(5000, *FIXED),
            "bare sgemm, all pairs": bare_products(),
            "NumPy (site)": numpy_baseline(pools[5000]),
            "site": query(5000, *FIXED, "--update", "site"),
            "brier": query(5000, *FIXED, "--loss", "brier"),
            "default model": query(5000),
        },
    )
    compare(
        "Pool 400:", {name: query(400, *FIXED, "--update", name) for name in ("joint", "refit")}
    )


def ranks(folder: Path) -> None:
    """Two separate jobs at once show what a second core is worth on this machine."""
    pool = make_pool(folder / "pool.h5", 50_000, 25)
    options = [*FIXED, "--search=exhaustive", "--threads=1", "--repeats=1"]
    one, two = (prospect("bench", pool, *options, ranks=count) for count in (1, 2))
    alone = prospect("bench", pool, *options)
    beside = ["sh", "-c", '"$@" >/dev/null & "$@"; wait', "sh", *alone]
    commands = {"two ranks": two, "one rank": one, "one rank beside another job": beside}
    compare("Exhaustive, pool 50,000:", commands, rounds=11)


def million(folder: Path) -> None:
    pool = make_pool(folder / "million.h5", 1_000_000, 50)
    raced = ["bench", pool, *FIXED, "--repeats=1"]
    compare(
        "Pool 1,000,000, 50 labels:",
        {
            "race, two threads": prospect(*raced, threads=2),
            "race, two ranks": prospect(*raced, ranks=2, threads=1),
            "race, one rank": prospect(*raced, ranks=1, threads=1),
            "bald, two threads": prospect(*raced, threads=2, strategy="bald"),
            "race, a tenth of the rows": prospect(
                "bench", make_pool(folder / "tenth.h5", 100_000, 50), *FIXED, threads=2
            ),
        },
    )
    text = make_pool(folder / "million.csv", 1_000_000, 50)
    for table, count in ((pool, 1), (pool, 2), (pool, 4), (pool, 8), (text, 8)):
        peak = peak_pss(prospect("suggest", table, *FIXED, ranks=count))
        print(f"  {table.suffix} on {count} rank(s): {peak / 1e9:.2f} GB summed PSS", flush=True)
    for table in (pool, text):
        began = time.perf_counter()
        subprocess.check_output(prospect("suggest", table, *FIXED))
        print(f"  all of suggest from {table.suffix}: {time.perf_counter() - began:.2f} s")


def large(_folder: Path) -> None:
    cases: dict[str, list[object]] = {
        "10,000,000 rows": [*FIXED, "--rows=10000000", "--labelled=50"],
        "1,000 labels, 100,000 rows": [*FIXED, "--rows=100000", "--labelled=1000"],
        "768 features, 100,000 rows": [
            "--length-scale=30",
            "--signal-variance=10",
            "--rows=100000",
            "--labelled=50",
            "--features=768",
        ],
        "default model, 1,000,000 rows": ["--rows=1000000", "--labelled=50"],
        "96 of 30,000 fingerprints": [
            "fingerprints",
            "--rows=30000",
            "--labelled=960",
            "--batch=96",
        ],
        "refit, 1,000,000 rows": [*FIXED, "--rows=1000000", "--labelled=50", "--update=refit"],
    }
    print("Large cases, on two threads:")
    for name, words in cases.items():
        seen = lines_of(prospect("bench", *words, repeats=1, threads=2))[0]
        seconds, peak = float(seen["seconds"]), float(seen["peak_bytes"]) / 1e9
        print(
            f"  {name:<32}{seconds:8.2f} s {peak:6.2f} GB  components {seen['components']}",
            flush=True,
        )


PARTS: dict[str, Callable[[Path], None]] = {
    "small": small,
    "ranks": ranks,
    "million": million,
    "large": large,
    "batches": default_model.batches,
    "labels": default_model.labels,
    "steps": default_model.steps,
    "cliffs": default_model.cliffs,
    "classes": default_model.classes,
    "forest": default_model.forest,
    "sparse": default_model.sparse,
    "default-million": default_model.million,
    "numbers": default_model.numbers,
    "growth": growth.tenfold,
    "race": race_loss.picks,
    "curves": race_loss.curves,
    "local": race_loss.local,
    "projection": projection.project,
    "densities": density_bench.speed,
    "shortcuts": density_bench.shortcuts,
}


def main() -> None:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    names = sys.argv[1:] or ["small", "million"]
    if not set(names) <= set(PARTS):
        sys.exit(f"The parts are: {', '.join(PARTS)}")
    for name in names:
        with tempfile.TemporaryDirectory() as folder:
            PARTS[name](Path(folder))


if __name__ == "__main__":
    main()
