"""The speed of query densities, and what their shortcuts lose."""

import random
import statistics
import time
from collections.abc import Iterable
from pathlib import Path

from timings import PROGRAM, Line, launcher, lines_of, prospect


def timed(command: list[str]) -> tuple[float, list[Line]]:
    began = time.perf_counter()
    lines = lines_of(command)
    return time.perf_counter() - began, lines


def write(path: Path, header: str, rows: Iterable[Iterable[object]]) -> Path:
    path.write_text("\n".join([header, *(",".join(map(str, row)) for row in rows)]))
    return path


def surface(folder: Path) -> Path:
    return write(
        folder / "surface.csv", "lo,hi", ((a / 80, b / 80) for b in range(81) for a in range(b))
    )


def strata_records(folder: Path, features: int, count: int) -> Path:
    """Passive ones, every tenth of class 1 from the first on."""
    draws = random.Random(0)
    inputs = ",".join(f"x{i + 1}" for i in range(features))
    labels = (int(i % 10 == 0) for i in range(count))
    rows = (["-inf", "inf", *(draws.gauss(y, 1) for _ in range(features)), y] for y in labels)
    return write(folder / f"records-{count}.csv", f"lo,hi,{inputs},y", rows)


def speed(folder: Path) -> None:
    windows = (
        (i / 4 - 1, i / 4 - 1 + width) for i in range(16) for width in (0.25, 0.5, 1, float("inf"))
    )
    step = ["density", "suggest", "--model=strata", "--features=10"]
    step += [
        f"--candidates={write(folder / 'windows.csv', 'lo,hi', windows)}",
        f"--records={strata_records(folder, 10, 1)}",
    ]
    commands = {
        "high-low surface": prospect(
            "density", "suggest", "--all", model="high-low", candidates=surface(folder)
        ),
        "100 active runs": prospect(
            "density", "study", model="high-low", runs=100, strategies="active"
        ),
        "strata step": prospect(*step),
    }
    for ranks in (1, 2):
        commands[f"strata step, {ranks} rank(s)"] = prospect(*step, ranks=ranks, threads=1)
        commands[f"start-up, {ranks} rank(s)"] = [*launcher(ranks), PROGRAM, "--version"]
    rounds = [{name: timed(words)[0] for name, words in commands.items()} for _ in range(7)]
    seconds = {name: statistics.median(one[name] for one in rounds) for name in commands}
    print("Query densities; whole commands, median of 7:")
    for name, taken in seconds.items():
        print(f"  {name:<26}{taken:7.3f} s")
    one, two = (
        seconds[f"strata step, {n} rank(s)"] - seconds[f"start-up, {n} rank(s)"] for n in (1, 2)
    )
    print(f"  Without the start-up, two ranks are {one / two:.2f} times as fast", flush=True)


def optimiser(folder: Path) -> None:
    """On the posteriors along one run, against every point and the whole surface."""
    run = prospect(
        "density",
        "run",
        model="high-low",
        oracle="jobs/high_low_world.py",
        budget=12,
        checkpoint=folder / "run.h5",
    )
    history = lines_of(run)
    losses, listed, optimised = [], 0.0, 0.0
    for count in range(len(history)):
        rows = ([line[name] for name in ("lo", "hi", "x", "y")] for line in history[:count])
        suggest = prospect(
            "density",
            "suggest",
            model="high-low",
            records=write(folder / "r.csv", "lo,hi,x,y", rows),
        )
        scans = [timed(suggest), timed([*suggest, f"--candidates={surface(folder)}"])]
        seconds, found = timed([*suggest, "--widths=0,1", "--search=optimise"])
        losses.append(
            1 - float(found[0]["gain"]) / max(float(best[0]["gain"]) for _, best in scans)
        )
        listed, optimised = listed + scans[1][0], optimised + seconds
    print(f"Optimiser: {optimised / listed:.2f} of the surface's time;", end=" ")
    print(f"loses {statistics.mean(losses):.2%} of the gain on average, {max(losses):.2%} at worst")


def shortcuts(folder: Path) -> None:
    optimiser(folder)
    high_low = ["--model=high-low", "--runs=200", "--resolution=60"]
    strata = ["--model=strata", "--runs=60", "--particles=400"]
    always = write(folder / "always.csv", "lo,hi", [(2, "inf")])
    studies = {
        "high-low, passive": [*high_low, "--strategies=passive"],
        "high-low, plain": [*high_low, "--plain"],
        "high-low, plug-in": [*high_low, "--plug-in"],
        **{
            f"high-low, {form}": [*high_low, f"--posterior={form}", "--particles=500"]
            for form in ("particles", "gaussian", "mixture")
        },
        "strata, passive": [*strata, "--strategies=passive"],
        "strata, always from 2": [*strata, f"--candidates={always}"],
        **{
            f"strata, {form}": [*strata, f"--posterior={form}"]
            for form in ("particles", "gaussian", "mixture")
        },
    }
    print("Median excess cost after 10 and 30 records, in worlds drawn from the prior:")
    for name, words in studies.items():
        active = [] if "passive" in name else ["--strategies=active"]
        seconds, lines = timed(prospect("density", "study", *words, *active))
        early, late = (float(lines[step]["median_excess"]) for step in (10, 30))
        print(f"  {name:<24}{early:8.4f}{late:8.4f}{seconds:7.1f} s", flush=True)

    records = strata_records(folder, 4, 500)
    for form in ("particles", "gaussian", "mixture"):
        seconds, _ = timed(
            prospect(
                "density", "suggest", model="strata", records=records, posterior=form, threads=1
            )
        )
        print(f"  500 strata records, {form:<10}{seconds:7.1f} s")
