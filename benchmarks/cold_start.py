"""How soon a run that starts with no label meets a rare class."""

import csv
import random
import tempfile
from pathlib import Path
from statistics import mean

from studies import Lab, heading, row

RUNS = 30
QUERIES = 60
STRATEGIES = ["expected-cost", "random"]


def make_rare(source: str, path: Path) -> None:
    """Writes the negative rows, at most 1,000, and one positive row for every 99."""
    header, *lines = Path(source).read_text().splitlines()
    random.Random(0).shuffle(lines)
    negatives = [line for line in lines if line.endswith(",0")][:1000]
    positives = [line for line in lines if line.endswith(",1")][: round(len(negatives) / 99)]
    path.write_text("\n".join([header, *negatives, *positives]))


def labels_to_first_positive(program: str, source: str) -> list[float]:
    """Returns the mean for each strategy. A run that meets no positive counts as QUERIES."""
    with tempfile.TemporaryDirectory() as scratch:
        make_rare(source, Path(scratch, "rare.csv"))
        curves = Path(scratch, "runs.csv")
        options = {"start": "none", "queries": QUERIES, "run_curves": curves, "test_size": 10}
        Lab(program, Path(scratch)).study("rare", STRATEGIES, pool_size=300, runs=RUNS, **options)
        steps = csv.DictReader(curves.read_text().splitlines())
        before = [
            step["strategy"]
            for step in steps
            if step["positives"] == "0" and int(step["queries"]) < QUERIES
        ]
    return [before.count(strategy) / RUNS for strategy in STRATEGIES]


def rare(lab: Lab) -> None:
    heading(f"Labels to the first positive, at most {QUERIES}; {RUNS} runs", "Table", *STRATEGIES)
    lines = []
    for name in lab.available(["banana", "diabetes", "waveform", "usps35", "wdbc", "letter-dp"]):
        lines.append(labels_to_first_positive(lab.program, str(lab.table(name))))
        row(name, *(f"{value:.1f}" for value in lines[-1]))
    if lines:
        row("**mean**", *(f"**{mean(column):.1f}**" for column in zip(*lines, strict=True)))


PARTS = [rare]
