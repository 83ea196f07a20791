"""The default model on whole suites of tables, in paired runs, beside its rivals.

A suite is a folder of NAME.csv.gz, each with a NAME.folds. RELEASE may name another build.
"""

import csv
import gzip
import os
import subprocess
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import rivals
from studies import Lab, heading, row

RUNS = 10
LOOKAHEAD = "expected-cost"
RELEASE = os.environ.get("RELEASE")
ONE_UNIT = {"digits", "banking20", "usps35"}  # The rivals are told this, and prospect is not.


@dataclass
class Table:
    path: Path
    folds: Path

    @property
    def name(self) -> str:
        return self.folds.stem

    def pools(self) -> list[np.ndarray]:
        lines = self.folds.read_text().replace(",", " ").splitlines()
        return [np.array(line.split(), int) for line in lines[:RUNS]]

    def cells(self) -> np.ndarray:
        with gzip.open(self.path, "rt") as file:
            return np.array(list(csv.reader(file)), object)

    def curves(
        self, program: str, strategies: Sequence[str], **options: object
    ) -> dict[tuple[str, str], np.ndarray]:
        """Returns runs x steps in percent, by strategy and metric, without the starting step."""
        command = [program, "study", str(self.path), "--quiet", "--folds", str(self.folds)]
        for key, value in {"strategies": ",".join(strategies), "runs": RUNS, **options}.items():
            command += [f"--{key.replace('_', '-')}", str(value)]
        with tempfile.NamedTemporaryFile() as file:
            subprocess.check_output([*command, "--run-curves", file.name])
            lines = list(csv.DictReader(Path(file.name).read_text().splitlines()))
        return {
            (strategy, metric): np.reshape(
                [100 * float(line[metric]) for line in lines if line["strategy"] == strategy],
                (RUNS, -1),
            )[:, 1:]
            for strategy in {*strategies, "random"}
            for metric in ("accuracy", "cost", "risk")
        }

    def accuracies(
        self, program: str, strategies: Sequence[str], **options: object
    ) -> list[np.ndarray]:
        """Returns each run's mean accuracy, for each strategy."""
        curves = self.curves(program, strategies, **options)
        return [curves[strategy, "accuracy"].mean(axis=1) for strategy in strategies]

    def rival(self, name: str, queries: int, cold: bool) -> np.ndarray:
        """A rival has the same pools, and is tested on all of the other rows."""
        cells = self.cells()[1:]
        x, y = cells[:, :-1].astype(float), cells[:, -1].astype(str)
        figures = []
        for run, pool in enumerate(self.pools()):
            test = np.setdiff1d(np.arange(len(x)), pool)
            rng = np.random.default_rng(run)
            trial = rivals.Trial(x[pool], y[pool], x[test], y[test], rng)
            start = [] if cold else [rng.choice(np.flatnonzero(y[pool] == k)) for k in np.unique(y)]
            trial = rivals.scaled(trial, self.name in ONE_UNIT)
            figures.append(100 * rivals.mean_accuracy(name, trial, start, queries))
        return np.array(figures)


def suite(lab: Lab, name: str) -> Iterable[Table]:
    for folds in sorted((lab.folder / name).glob("*.folds")):
        yield Table(folds.with_suffix(".csv.gz"), folds)


def mean_and_error(runs: np.ndarray) -> str:
    """Takes the runs of one table, or tables x runs."""
    runs = np.atleast_2d(runs)
    error = np.sqrt(runs.var(axis=1, ddof=1).sum() / RUNS) / len(runs)
    return f"{runs.mean():+.2f} ± {error:.2f}"


def compare(title: str, columns: Sequence[str], lines: Iterable[tuple[str, list]]) -> None:
    """Prints each column's mean, and by how much the first column leads it."""
    heading(title, "Table", *columns)
    tables = []
    for name, (first, *others) in lines:
        tables.append([first, *others])
        leads = (f"{one.mean():.1f} ({mean_and_error(first - one)})" for one in others)
        row(name, f"{first.mean():.1f}", *leads)
    if tables:
        first, *others = np.swapaxes(tables, 0, 1)
        leads = (f"**{one.mean():.2f}** ({mean_and_error(first - one)})" for one in others)
        row("**mean**", f"**{first.mean():.2f}**", *leads)


def tables(lab: Lab) -> None:
    """Also sets the risk that the model expects beside the cost on the test rows."""
    strategies = [LOOKAHEAD, "uncertainty", "random"]
    steps = np.array([10, 30, 80])
    risks = {}

    def line(table: Table) -> tuple[str, list]:
        options = {"queries": min(100, len(table.pools()[0]) // 2), "test_size": 400}
        curves = table.curves(lab.program, strategies, **options)
        risks[table.name] = [curves[LOOKAHEAD, m].mean(axis=0)[steps - 1] for m in ("risk", "cost")]
        before = table.accuracies(RELEASE, [LOOKAHEAD], **options) if RELEASE else []
        return table.name, [curves[one, "accuracy"].mean(axis=1) for one in strategies] + before

    columns = strategies + (["release"] if RELEASE else [])
    compare("Single queries", columns, map(line, suite(lab, "tables")))
    heading("Expected risk / test cost", "Table", *(f"{n} queries" for n in steps))
    if risks:
        risks["**mean**"] = list(np.mean(list(risks.values()), axis=0))
    for name, both in risks.items():
        row(name, *(f"{risk:.1f} / {cost:.1f}" for risk, cost in np.transpose(both)))


def costs(lab: Lab) -> None:
    strategies = [LOOKAHEAD, "uncertainty", "random"]

    def line(table: Table) -> tuple[str, list]:
        curves = table.curves(lab.program, strategies, cost_fn=10, queries=50, test_size=400)
        return table.name, [curves[strategy, "cost"].mean(axis=1) for strategy in strategies]

    compare("Cost of 100 rows with --cost-fn 10", strategies, map(line, suite(lab, "tables")))


def table_batches(lab: Lab) -> None:
    def line(table: Table) -> tuple[str, list]:
        queries = min(200, (len(table.pools()[0]) - 2) // 10 * 10)
        ours = table.accuracies(lab.program, [LOOKAHEAD], batch=10, queries=queries)
        return table.name, [*ours, table.rival("forest, margin", queries, cold=False)]

    compare("Batches of 10", [LOOKAHEAD, "forest, margin"], map(line, suite(lab, "tables")))


def many_classes(lab: Lab) -> None:
    strategies = [LOOKAHEAD, "uncertainty", "random"]
    gaps = {}

    def line(table: Table) -> tuple[str, list]:
        curves = table.curves(
            lab.program, strategies, start="none", batch=10, queries=150, test_size=600
        )
        gap = 100 - curves[LOOKAHEAD, "risk"] - curves[LOOKAHEAD, "accuracy"]
        gaps[table.name] = gap[:, 4:].mean(axis=0)
        ours = [curves[strategy, "accuracy"].mean(axis=1) for strategy in strategies]
        return table.name, ours + [table.rival(name, 150, cold=True) for name in rivals.RIVALS]

    compare("Many classes", [*strategies, *rivals.RIVALS], map(line, suite(lab, "classes")))
    heading("Confidence less accuracy, from 50 labels on", "Table", "mean", "least", "most")
    for name, gap in gaps.items():
        row(name, *(f"{value:+.1f}" for value in (gap.mean(), gap.min(), gap.max())))


def distortions(lab: Lab) -> None:
    """Spoils the feature that correlates most with the label. The cell is in every pool."""

    def line(table: Table) -> tuple[str, list]:
        cells = table.cells()
        x, y = cells[1:, :-1].astype(float), cells[1:, -1].astype(float)
        z = (x - x.mean(axis=0)) / np.maximum(x.std(axis=0), 1e-300)
        best = int(np.abs(z.T @ (y - y.mean())).argmax())
        column = x[:, best]
        share = (np.searchsorted(np.sort(column), column) + 0.5) / len(column)
        pools = table.pools()
        # One more row, as a copy of the first, holds the cell; it replaces a row of each pool.
        variants = [
            np.r_[column, column[0]],
            np.r_[column, -9999],
            np.exp(2 * np.r_[z[:, best], z[0, best]]),
            np.tan(np.pi * (np.r_[share, share[0]] - 0.5)),
        ]
        figures = []
        with tempfile.TemporaryDirectory() as folder:
            spoilt = Table(Path(folder, "table.csv"), Path(folder, "table.folds"))
            lines = (" ".join(map(str, [len(x), *pool[1:]])) for pool in pools)
            spoilt.folds.write_text("\n".join(lines))
            cells = np.vstack([cells, cells[1]])
            for values in variants:
                cells[1:, best] = values
                with spoilt.path.open("w", newline="") as file:
                    csv.writer(file).writerows(cells)
                figures += spoilt.accuracies(lab.program, [LOOKAHEAD], queries=50, test_size=400)
        return table.name, figures

    chosen = {"banana", "magic", "ringnorm", "waveform", "wdbc"}
    lines = (line(table) for table in suite(lab, "tables") if table.name in chosen)
    compare("Spoilt tables", ["clean", "a cell of -9999", "log-normal", "Cauchy"], lines)


def lu(lab: Lab) -> None:
    """The protocol of Lu, Cheng, Li and Lin, whose figures are in published.csv."""
    path = lab.folder / "lu-benchmark" / "published.csv"
    if not path.exists():
        return
    published = {line["set"]: line for line in csv.DictReader(path.read_text().splitlines())}

    def line(table: Table) -> tuple[str, list]:
        theirs = published[table.name]
        budget = int(theirs["budget"])
        ours = table.accuracies(lab.program, [LOOKAHEAD, "random"], start=20, queries=budget)
        best = max(float(theirs["svm_best"]), float(theirs["rf_margin"] or 0))
        figures = [np.full(RUNS, 100 * value) for value in (best, float(theirs["svm_uniform"]))]
        return table.name, [runs * (budget - 1) / budget for runs in ours] + figures

    columns = [LOOKAHEAD, "random", "best published", "published random"]
    compare("Lu et al.'s benchmark", columns, map(line, suite(lab, "lu-benchmark")))


PARTS = [tables, table_batches, costs, many_classes, distortions, lu]
