"""Runs `prospect study` on named tables, and prints Markdown."""

import csv
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

GENERATED = {"ripley", "new-ripley", "noisy-block", "corner-block", "checkerboard"}


@dataclass
class Study:
    summaries: dict[str, dict[str, str]]
    curves: dict[tuple[str, str, int], float]  # The mean, by strategy, metric and queries.
    cpu_seconds: float

    def figure(self, strategy: str, column: str = "mean_accuracy") -> float:
        return float(self.summaries[strategy][column] or "nan")


@dataclass
class Lab:
    program: str
    folder: Path

    def table(self, name: str) -> str | None:
        if name in GENERATED:
            return name
        paths = (folder / f"{name}.csv" for folder in (self.folder, Path("data")))
        return next((str(path) for path in paths if path.exists()), None)

    def available(self, names: Iterable[str]) -> list[str]:
        wanted = list(names)
        missing = [name for name in wanted if not self.table(name)]
        if missing:
            print(f"Not in {self.folder}, so left out: {', '.join(missing)}", file=sys.stderr)
        return [name for name in wanted if name not in missing]

    def folds(self, name: str) -> dict[str, object]:
        """The option for a table's standard folds, if they are there."""
        path = self.folder / "folds" / f"{name}.txt"
        return {"folds": path} if path.exists() else {}

    def study(self, name: str, strategies: Iterable[str], **options: object) -> Study:
        command = [self.program, "study", str(self.table(name)), "--quiet"]
        for key, value in {"strategies": ",".join(strategies), **options}.items():
            command += [f"--{key.replace('_', '-')}", str(value)]
        before = resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime
        with tempfile.TemporaryDirectory() as scratch:
            path = Path(scratch) / "curves.csv"
            printed = subprocess.check_output([*command, "--curves", str(path)], text=True)
            points = list(csv.DictReader(path.read_text().splitlines()))
        return Study(
            {line["strategy"]: line for line in csv.DictReader(printed.splitlines())},
            {
                (p["strategy"], p["metric"], int(p["queries"])): float(p["mean"] or "nan")
                for p in points
            },
            resource.getrusage(resource.RUSAGE_CHILDREN).ru_utime - before,
        )


def percent(*fractions: float) -> str:
    return " / ".join(f"{100 * fraction:.1f}" for fraction in fractions)


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def heading(title: str, *columns: str) -> None:
    print(f"\n{title}\n")
    row(*columns)
    print("|" + "---|" * len(columns))
