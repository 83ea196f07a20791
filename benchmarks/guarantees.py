"""How often the recall and the intervals that prospect states are true."""

import os
import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from reliability import each_run
from screening import Screen, load, table_of
from studies import Lab, heading, row
from suites import suite

SCREENS_EACH = int(os.environ.get("RUNS", 30))
AUDITS_EACH = int(os.environ.get("RUNS", 200))
AUDITED = ["banana", "magic", "phishing", "spambase", "waveform"]
METRICS = ["accuracy", "cost", "precision", "recall"]


def save(folder: str, name: str, x: np.ndarray, y: np.ndarray | None = None) -> Path:
    """Writes the rows as CSV, with any labels as their last column."""
    path = Path(folder, f"{name}.csv")
    names = [f"x{i}" for i in range(x.shape[1])] + ([] if y is None else ["label"])
    cells = x if y is None else np.c_[x, y]
    np.savetxt(path, cells, "%.8g", ",", header=",".join(names), comments="")
    return path


def two_classes(lab: Lab, names: list[str]) -> dict[str, Screen]:
    tables = {one.name: one.cells()[1:] for one in suite(lab, "tables") if one.name in names}
    return {
        name: Screen(cells[:, :-1].astype(float), cells[:, -1].astype(int))
        for name, cells in tables.items()
    }


def stopped_search(program: str, screen: Screen, run: int) -> tuple[float, float]:
    """Searches 1,000 rows with 4% positives from no label. Returns its recall and share read."""
    rng = np.random.default_rng(run)
    sizes = {0: 960, 1: 40}
    rows = [rng.choice(np.flatnonzero(screen.y == k), n, replace=False) for k, n in sizes.items()]
    pool = rng.permutation(np.concatenate(rows))
    with tempfile.TemporaryDirectory() as folder:
        words = [save(folder, "pool", screen.x[pool]), "--goal", "find", "--batch", 50]
        labels = Path(folder, "labels.csv")
        read: list[int] = []
        while len(read) < len(pool):
            labels.write_text("row,label\n" + "".join(f"{i},{screen.y[pool[i]]}\n" for i in read))
            batch = table_of(program, "suggest", *words, "--labels", labels)
            if float(batch[0]["recall"]) >= 0.95:
                break
            read += [int(line["row"]) for line in batch]
    return screen.y[pool[read]].sum() / sizes[1], len(read) / len(pool)


def recall(lab: Lab) -> None:
    heading("A recall of 0.95", "Table", "screens", "reached", "mean recall", "reading saved")
    screens = two_classes(lab, AUDITED)
    for name in ("nagtegaal", "tox21-ahr"):
        if (path := lab.folder / "screens" / f"{name}.csv.gz").exists():
            screens[name] = load(path)

    def line(name: str, runs: list[tuple[float, float]]) -> None:
        recalls, read = np.array(runs).T
        shares = (np.mean(recalls >= 0.95), recalls.mean(), 1 - read.mean())
        row(name, len(runs), *(f"{share:.1%}" for share in shares))

    every = []
    for name, screen in screens.items():
        runs = each_run(partial(stopped_search, lab.program, screen), SCREENS_EACH)
        line(name, runs)
        every += runs
    if every:
        line("**in all**", every)


def true_metrics(decisions: np.ndarray, y: np.ndarray, miss: float) -> dict[str, float]:
    right = decisions == y
    return {
        "accuracy": right.mean(),
        "cost": np.mean(~right * np.where(y == 1, miss, 1)),
        "precision": right[decisions == 1].mean(),
        "recall": right[y == 1].mean(),
    }


def decisions_of(program: str, *words: object) -> np.ndarray:
    return np.array([int(line["label"]) for line in table_of(program, "predict", *words)])


def fixed_audit(program: str, table: Screen, run: int) -> list[bool]:
    """Fits 40 labels, audits 100 rows, and says which intervals hold the pool's true figure."""
    rng = np.random.default_rng(run)
    rows = rng.permutation(len(table.y))[:2000]
    y, miss = table.y[rows], 1 + 2 * (run % 2)
    with tempfile.TemporaryDirectory() as folder:
        known = np.where(np.arange(len(y)) < 40, y, np.nan)
        words = [save(folder, "pool", table.x[rows], known), "--cost-fn", miss]
        truth = true_metrics(decisions_of(program, *words)[40:], y[40:], miss)
        audit = Path(folder, "audit.csv")
        words += ["--audit", audit, "--audit-size", 100, "--seed", run]
        table_of(program, "evaluate", *words)
        drawn = np.loadtxt(audit, int, delimiter=",", skiprows=1, usecols=0)
        audit.write_text("row,label\n" + "".join(f"{i},{y[i]}\n" for i in drawn))
        lines = {line["metric"]: line for line in table_of(program, "evaluate", *words)}
    return [float(lines[m]["low"]) <= truth[m] <= float(lines[m]["high"]) for m in METRICS]


def stopped_audit(program: str, table: Screen, target: float, run: int) -> list[float]:
    """Returns whether a run stopped on its audit, and whether its last interval holds the truth.

    The truth is the last model's cost on all rows outside the pool.
    """
    rows = np.random.default_rng(run).permutation(len(table.y))
    pool, others = rows[:300], rows[300:]
    with tempfile.TemporaryDirectory() as folder:
        words: list[object] = [save(folder, "pool", table.x[pool], table.y[pool])]
        words += ["--checkpoint", Path(folder, "run.h5")]
        options = ["--target-cost", target, "--audit-share", 0.75, "--batch", 4, "--seed", run]
        last = table_of(program, "run", *words, "--replay", "--budget", 147, *options)[-1]
        decisions = decisions_of(program, *words, "--at", save(folder, "at", table.x[others]))
    truth = np.mean(decisions != table.y[others])
    low, high = float(last["cost_low"]), float(last["cost_high"])
    return [high <= target, low <= truth <= high, high <= target < truth]


def audits(lab: Lab) -> None:
    columns = ["stopped", "its cost", "wrongly stopped"]
    heading("Intervals of 95% that hold the truth", "Table", *METRICS, *columns)
    lines = []
    for name, table in two_classes(lab, AUDITED).items():
        target = 0.4 if name in {"banana", "magic"} else 0.27
        fixed = each_run(partial(fixed_audit, lab.program, table), AUDITS_EACH)
        stopped = each_run(partial(stopped_audit, lab.program, table, target), AUDITS_EACH)
        lines.append(np.mean(np.c_[fixed, stopped], axis=0))
        row(name, *(f"{share:.1%}" for share in lines[-1]))
    if lines:
        row("**in all**", *(f"{share:.1%}" for share in np.mean(lines, axis=0)))


PARTS = [recall, audits]
