"""Searches for positives, beside what a user of scikit-learn would write.

The screens are in the folder `screens`. Each search is the loop that a user would write around
`suggest --goal find`, and every rival starts from the same labels.
"""

import csv
import gzip
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import numpy as np
from reliability import each_run
from sklearn.ensemble import RandomForestClassifier
from sklearn.svm import LinearSVC
from studies import Lab, heading, row

MOLECULES = ["hiv", "tox21-ahr", "tox21-erlbd"]
ABSTRACTS = ["kitchenham", "nagtegaal"]
RUNS = 20

# A searcher returns the next batch, given the rows read so far and the batch's size.
Searcher = Callable[[list[int], int], list[int]]


@dataclass
class Screen:
    x: np.ndarray
    y: np.ndarray

    def start(self, negatives: int, run: int) -> list[int]:
        rng = np.random.default_rng(run)
        others = rng.choice(np.flatnonzero(self.y == 0), negatives, replace=False)
        return [int(rng.choice(np.flatnonzero(self.y))), *map(int, others)]

    def best(self, scores: np.ndarray, read: list[int], batch: int) -> list[int]:
        order = np.lexsort((np.random.default_rng(len(read)).random(len(scores)), -scores))
        return list(order[~np.isin(order, read)][:batch])


@cache
def load(path: Path) -> Screen:
    with gzip.open(path, "rt") as file:
        lines = list(csv.DictReader(file))
    if "fp" in lines[0]:
        x = np.array([np.frombuffer(line["fp"].encode(), np.uint8) - ord("0") for line in lines])
    else:
        x = np.array([[float(v) for key, v in line.items() if key[0] == "x"] for line in lines])
    return Screen(x, np.array([int(line["label"]) for line in lines]))


def table_of(program: str, *words: object) -> list[dict[str, str]]:
    text = subprocess.check_output([program, *map(str, words), "--quiet", "--threads", "1"])
    return list(csv.DictReader(text.decode().splitlines()))


def ours(program: str, screen: Screen, folder: Path) -> Searcher:
    pool, labels = folder / "pool.npy", folder / "labels.csv"
    np.save(pool, screen.x)

    def search(read: list[int], batch: int) -> list[int]:
        labels.write_text("row,label\n" + "".join(f"{i},{screen.y[i]}\n" for i in read))
        words = ["suggest", pool, "--labels", labels, "--goal", "find", "--batch", batch]
        return [int(line["row"]) for line in table_of(program, *words)]

    return search


def forest(_: str, screen: Screen, __: Path) -> Searcher:
    def search(read: list[int], batch: int) -> list[int]:
        model = RandomForestClassifier(random_state=len(read)).fit(screen.x[read], screen.y[read])
        return screen.best(model.predict_proba(screen.x)[:, 1], read, batch)

    return search


def weighted_svm(_: str, screen: Screen, __: Path) -> Searcher:
    """The default of ASReview 3: the positives together weigh 9.8 times the negatives."""

    def search(read: list[int], batch: int) -> list[int]:
        y = screen.y[read]
        weights = np.where(y == 1, 1, y.sum() / (9.8 * (len(y) - y.sum())))
        model = LinearSVC(C=0.11, random_state=0)
        model.fit(screen.x[read], y, sample_weight=weights / weights.mean())
        return screen.best(model.decision_function(screen.x), read, batch)

    return search


Method = Callable[[str, Screen, Path], Searcher]


def actives_found(program: str, path: Path, method: Method, run: int) -> int:
    screen = load(path)
    read = screen.start(49, run)
    with tempfile.TemporaryDirectory() as folder:
        search = method(program, screen, Path(folder))
        for _ in range(6):
            read += search(read, 50)
    return int(screen.y[read[50:]].sum())


def abstracts_read(program: str, path: Path, method: Method, run: int) -> int:
    screen = load(path)
    read = screen.start(1, run)
    wanted = 0.95 * screen.y.sum()
    with tempfile.TemporaryDirectory() as folder:
        search = method(program, screen, Path(folder))
        while screen.y[read].sum() < wanted:
            read += search(read, 10 if len(read) < 100 else 25)
    return int(np.argmax(screen.y[read].cumsum() >= wanted)) + 1


def beside(lab: Lab, names: list[str], measure: Callable[..., int], rival: Method) -> None:
    """Prints both means for each screen and in all, and their paired difference."""

    def line(name: str, both: np.ndarray) -> None:
        gap = both[0] - both[1]
        error = gap.std(ddof=1) / np.sqrt(RUNS)
        row(name, *(f"{one.mean():.1f}" for one in both), f"{gap.mean():+.1f} ± {error:.1f}")

    total = np.zeros((2, RUNS))
    for name in names:
        path = lab.folder / "screens" / f"{name}.csv.gz"
        if not path.exists():
            return
        runs = [each_run(partial(measure, lab.program, path, one), RUNS) for one in (ours, rival)]
        line(name, np.array(runs))
        total += runs
    line("**in all**", total)


def molecules(lab: Lab) -> None:
    heading("Actives found in 300", "Screen", "prospect", "random forest", "difference")
    beside(lab, MOLECULES, actives_found, forest)


def abstracts(lab: Lab) -> None:
    heading("Abstracts read for 95% recall", "Screen", "prospect", "weighted SVM", "difference")
    beside(lab, ABSTRACTS, abstracts_read, weighted_svm)


PARTS = [molecules, abstracts]
