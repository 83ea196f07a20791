"""Preferences, relevance, any point and streams, each in paired runs."""

import csv
import math
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from statistics import mean, stdev

from simulators import SIMULATORS, Simulator
from studies import Lab, heading, percent, row

RUNS = int(os.environ.get("RUNS", 30))

Line = dict[str, str]
Figures = dict[str, list[float]]  # Of one run, by rival.


@dataclass
class Trial:
    """One run, with a folder and a seed that all rivals share."""

    lab: Lab
    folder: Path
    seed: int
    rng: random.Random

    def __call__(self, *words: object, feed: str = "") -> list[Line]:
        options = ["--quiet", "--threads=1", f"--seed={self.seed}"]
        command = [self.lab.program, *map(str, words), *options]
        printed = subprocess.check_output(command, input=feed, text=True)
        return list(csv.DictReader(printed.splitlines()))

    def write(self, name: str, lines: Iterable[Iterable[object]]) -> Path:
        (self.folder / name).write_text("".join(",".join(map(str, one)) + "\n" for one in lines))
        return self.folder / name

    def shuffled(self, name: str) -> tuple[list[str], list[list[str]]]:
        header, *rows = csv.reader(Path(str(self.lab.table(name))).read_text().splitlines())
        self.rng.shuffle(rows)
        return header, rows

    def accuracy(self, test: Path, *model: object) -> float:
        truths = csv.DictReader(test.read_text().splitlines())
        pairs = zip(self("predict", *model, "--at", test), truths, strict=True)
        return mean(ours["label"] == truth["label"] for ours, truth in pairs)


def repeat(lab: Lab, run: Callable[[Trial], Figures]) -> list[Figures]:
    def once(seed: int) -> Figures:
        with tempfile.TemporaryDirectory() as folder:
            return run(Trial(lab, Path(folder), seed, random.Random(seed)))

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as workers:
        return list(workers.map(once, range(RUNS)))


def curve(runs: Sequence[Figures], rival: str) -> list[float]:
    return [mean(point) for point in zip(*(run[rival] for run in runs), strict=True)]


def lead(runs: Sequence[Figures], rival: str, baseline: str) -> str:
    """At the last point, in percent, with the standard error of the paired differences."""
    gaps = [run[rival][-1] - run[baseline][-1] for run in runs]
    return f"{percent(mean(gaps))} ± {percent(stdev(gaps) / math.sqrt(len(gaps)))}"


def drawn_utility(rng: random.Random) -> list[list[object]]:
    """A draw from a squared-exponential process of length 0.5 on the unit cube, as random waves."""
    waves = [([rng.gauss(0, 2) for _ in range(3)], rng.uniform(0, math.tau)) for _ in range(500)]
    lines: list[list[object]] = [["x1", "x2", "x3", "utility"]]
    for _ in range(200):
        x = [rng.random() for _ in range(3)]
        angles = (sum(a * b for a, b in zip(w, x, strict=True)) + phase for w, phase in waves)
        lines.append([*x, sum(map(math.cos, angles))])
    return lines


PAIR_RIVALS = ("expected-cost", "bald", "random")


def judge(name: str, trial: Trial) -> Figures:
    if name == "drawn":
        items = trial.write("items.csv", drawn_utility(trial.rng))
    else:
        header, rows = trial.shuffled(name)
        items = trial.write("items.csv", [[*header[:-1], "utility"], *rows[:150]])
    replay = ["compare", items, "--replay", "--utility-column=utility", "--budget=100"]
    return {
        one: [float(line["rank_correlation"] or 0) for line in trial(*replay, "--strategy", one)]
        for one in PAIR_RIVALS
    }


def preferences(lab: Lab) -> None:
    columns = ["30 judgements", "60", "100", "Judgements to reach random's last"]
    heading(f"Rank correlation; {RUNS} runs", "Utility", "Strategy", *columns)
    for name in ["drawn", *lab.available(["cpu"])]:
        runs = repeat(lab, partial(judge, name))
        goal = curve(runs, "random")[-1]
        for rival in PAIR_RIVALS:
            means = curve(runs, rival)
            needed = next((n for n, value in enumerate(means, 1) if value >= goal), "over 100")
            row(name, rival, *(f"{means[n - 1]:.3f}" for n in (30, 60, 100)), needed)


RELEVANCE_LABELS = (20, 30, 45, 60)
RELEVANCE_RIVALS = {
    "about the hyperparameters": ["--about=hyperparameters"],
    "about the function": ["--about=function", "--relevance"],
    "random": ["--strategy=random", "--length-scale=1", "--signal-variance=1"],
}


def sift(name: str, trial: Trial) -> Figures:
    """How far the mean relevance of the two true features exceeds that of eight of noise."""
    pool = trial.folder / "pool.csv"
    trial("generate", name, "--rows=300", "--features=10", "--output", pool)
    header, *rows = csv.reader(pool.read_text().splitlines())

    def contrast(bought: list[int]) -> float:
        known = ([*one[:-1], one[-1] if i in bought else ""] for i, one in enumerate(rows))
        found = trial("fit", trial.write("known.csv", [header, *known]), "--relevance")
        shares = [float(line["relevance"]) for line in found]
        return mean(shares[:2]) - mean(shares[2:])

    figures = {}
    for rival, options in RELEVANCE_RIVALS.items():
        history = trial("run", pool, "--replay", "--budget", RELEVANCE_LABELS[-1], *options)
        bought = [int(line["row"]) for line in history]
        figures[rival] = [contrast(bought[:count]) for count in RELEVANCE_LABELS]
    return figures


def relevance(lab: Lab) -> None:
    columns = [*(f"{count} labels" for count in RELEVANCE_LABELS), "Lead on random at the last"]
    heading(f"Relevance of true features less that of noise; {RUNS} runs", "Set", "", *columns)
    for name in ("two-gaussians", "new-ripley"):
        runs = repeat(lab, partial(sift, name))
        for rival in RELEVANCE_RIVALS:
            row(name, rival, *map(percent, curve(runs, rival)), lead(runs, rival, "random"))


def explore(simulator: Simulator, trial: Trial) -> Figures:
    def table(name: str, count: int) -> Path:
        points = (simulator.draw(trial.rng) for _ in range(count))
        return trial.write(name, [[*simulator.box, "label"], *([*x, simulator(x)] for x in points)])

    pool, test = table("pool.csv", 1000), table("test.csv", 4000)
    bounds = trial.write("bounds.csv", ([name, *side] for name, side in simulator.box.items()))
    oracle = f"{sys.executable} -S {Path(__file__).with_name('simulators.py')} {simulator.name}"
    anywhere = ["--anywhere", "--bounds", bounds, "--oracle", oracle]

    def accuracies(name: str, table: list[Path], *source: object) -> list[float]:
        kept, found = ["--checkpoint", trial.folder / name], []
        for budget in (25, 50):
            trial("run", *table, *source, *kept, "--budget", budget)
            found.append(trial.accuracy(test, *table, *kept))
        return found

    return {
        "anywhere": accuracies("a.h5", [], *anywhere),
        "pool": accuracies("p.h5", [pool], "--replay"),
        "random": accuracies("r.h5", [pool], "--replay", "--strategy=random"),
    }


def anywhere(lab: Lab) -> None:
    rivals = ["anywhere", "pool", "random"]
    heading(f"Accuracy at 25 / 50 labels; {RUNS} runs", "Simulator", *rivals, "Lead on the pool")
    for simulator in SIMULATORS.values():
        runs = repeat(lab, partial(explore, simulator))
        row(
            simulator.name, *(percent(*curve(runs, one)) for one in rivals), lead(runs, *rivals[:2])
        )


def watch(name: str, trial: Trial) -> Figures:
    header, rows = trial.shuffled(name)
    pool = trial.write("pool.csv", [header, *([*one[:-1], ""] for one in rows[:200])])
    stream = trial.write("stream.csv", [header, *rows[200:2200]]).read_text()
    test = trial.write("test.csv", [header, *rows[2200:]])
    figures = {}
    for strategy in ("expected-cost", "random"):
        kept = ["--checkpoint", trial.folder / f"{strategy}.h5"]
        options = ["--budget=50", "--length=2000", "--strategy", strategy]
        accepted = sum(
            int(one["query"]) for one in trial("stream", pool, *kept, *options, feed=stream)
        )
        figures[strategy] = [accepted, trial.accuracy(test, pool, *kept)]
    return figures


def stream(lab: Lab) -> None:
    rivals = ["expected-cost", "random"]
    heading(f"Accuracy after the stream (labels used); {RUNS} runs", "Set", *rivals, "Lead")
    for name in lab.available(["banana", "waveform"]):
        runs = repeat(lab, partial(watch, name))
        ends = (curve(runs, one) for one in rivals)
        row(name, *(f"{percent(share)} ({used:.1f})" for used, share in ends), lead(runs, *rivals))


PARTS = [preferences, relevance, anywhere, stream]
