"""Projects an exhaustive million-row query to many ranks, from 64 that share this machine's cores.

CPU times do not count a wait for a core, so they are what each rank would spend on its own core.
Each dispatch then takes: the master's and the slowest worker's time outside tasks; the tasks,
divided among the ranks; two tasks more, for the start and the end; and the traffic.
"""

import math
from pathlib import Path

from timings import FIXED, Line, lines_of, make_pool, prospect

MEASURED_RANKS = 64
BYTES_A_SECOND = 1e10  # 100 Gbit/s.
LATENCY = 2e-6
MESSAGE_SECONDS = 5e-6  # Of the master's time, to take a request and answer it.
OVERSLEEP = 1 + 1 / 16  # A waiting worker sleeps for a sixteenth of the time waited so far.


def phase_seconds(lines: list[Line], ranks: int) -> float:
    """`lines` has one for each measured rank, the master's first."""

    def figures(name: str) -> list[float]:
        return [float(line[name]) for line in lines]

    master, *workers = figures("other_cpu_seconds")
    broadcast, *returned = figures("bytes_sent")
    dispatches, tasks = figures("dispatches")[0], sum(figures("tasks"))
    work = sum(figures("task_cpu_seconds"))
    task = work / tasks if tasks else 0

    # Results all pass through the master's link; sums, like broadcasts, cost two passes of a tree.
    gathered = sum(returned) if lines[0]["phase"] == "predicting" else 2 * max(returned)
    traffic = (2 * broadcast + gathered) / BYTES_A_SECOND + 4 * dispatches * LATENCY * math.log2(
        ranks
    )
    # A rank asks once for each grant, and some more times while grants shrink.
    requests = ranks * (work / ranks / (1e-4 * ranks) + 24)
    serving = (requests + 2 * ranks * dispatches) * MESSAGE_SECONDS
    shared = max(work / ranks, serving) + 2 * dispatches * task
    return OVERSLEEP * master + max(workers) + shared + traffic


def exhaustive(pool: Path, ranks: int) -> list[Line]:
    options = ["--threads=1", "--repeats=1", "--search=exhaustive"]
    return lines_of(prospect("bench", pool, *FIXED, *options, ranks=ranks))


def task_seconds(lines: list[Line]) -> float:
    return sum(float(line["task_cpu_seconds"]) for line in lines if line["phase"] == "query")


def project(folder: Path) -> None:
    """What ranks repeat of each other's work is measured on a smaller pool, where it is more."""
    smaller = make_pool(folder / "smaller.h5", 200_000, 50)
    few, many = (task_seconds(exhaustive(smaller, ranks)) for ranks in (2, MEASURED_RANKS))
    lines = exhaustive(make_pool(folder / "million.h5", 1_000_000, 50), MEASURED_RANKS)
    alone = task_seconds(lines) / max(many / few, 1)
    print(f"Exhaustive, a million rows, {MEASURED_RANKS} ranks: {float(lines[0]['seconds']):.0f} s")
    print(f"  On a smaller pool they do {many / few:.3f} times the work of two ranks")
    phases: dict[str, list[Line]] = {}
    for line in lines:
        phases.setdefault(line["phase"], []).append(line)
    for name in ("task_cpu_seconds", "messages"):
        print(f"  {name}: {sum(float(line[name]) for line in phases['query']):.0f}")
    del phases["query"]
    for ranks in (64, 256, 1024):
        parts = {name: phase_seconds(part, ranks) for name, part in phases.items()}
        total = sum(parts.values())
        details = ", ".join(f"{name} {seconds:.3f}" for name, seconds in parts.items())
        print(f"  Projected to {ranks}: {total:.2f} s, {alone / ranks / total:.0%} ({details})")
