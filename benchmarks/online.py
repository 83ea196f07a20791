"""The default model, with no labels to tune on: accuracy, batches, costs and cold starts."""

import csv
import random
import tempfile
from pathlib import Path
from statistics import mean

from studies import Lab, heading, percent, row

LOOKAHEAD = "expected-cost"
RUNS = 100
PROTOCOL: dict[str, object] = {"runs": RUNS, "test_size": 500}

POOLS = dict.fromkeys(["ripley", "new-ripley", "ionosphere", "breast-cancer"], 200)
POOLS |= dict.fromkeys(["banana", "diabetes", "waveform", "usps35", "wdbc", "letter-dp"], 250)
UNSEEN = {"crabs": 130, "letter-ef": 250, "australian": 250, "noisy-block": 111}
BATCH_SETS = ["new-ripley", "banana", "ionosphere", "waveform", "usps35"]


def mean_row(lines: list[list[float]], digits: int = 1) -> None:
    if lines:
        row("**mean**", *(f"**{mean(column):.{digits}f}**" for column in zip(*lines, strict=True)))


def accuracy(lab: Lab) -> None:
    """Also compares the model's own risk with the test cost, and batches with single queries."""
    strategies = [LOOKAHEAD, "uncertainty", "svm-margin", "random"]
    studies = {}
    for title, pools in (("ten sets", POOLS), ("further sets", UNSEEN)):
        heading(f"Mean accuracy, {title}; {RUNS} runs", "Set", *strategies, "gain on random")
        lines = []
        for name in lab.available(pools):
            study = studies[name] = lab.study(name, strategies, pool_size=pools[name], **PROTOCOL)
            lines.append([100 * study.figure(strategy) for strategy in strategies])
            low, high = (percent(study.figure(LOOKAHEAD, f"gain_{end}")) for end in ("low", "high"))
            row(name, *(f"{value:.1f}" for value in lines[-1]), f"{low} to {high}")
        mean_row(lines, 2)

    steps = (10, 25, 50)
    heading("Predicted risk / test cost, in percent", "Set", *(f"{n} queries" for n in steps))
    for name, study in studies.items():
        at = [[study.curves[LOOKAHEAD, metric, n] for metric in ("risk", "cost")] for n in steps]
        row(name, *(percent(*pair) for pair in at))

    heading(
        "Accuracy at 10, 20, ..., 50 queries, averaged", "Set", "single", "batches of 10", "random"
    )
    lines = []
    for name in (name for name in BATCH_SETS if name in studies):
        batched = lab.study(name, [LOOKAHEAD], pool_size=POOLS[name], batch=10, **PROTOCOL)
        curves = [(studies[name], LOOKAHEAD), (batched, LOOKAHEAD), (batched, "random")]
        lines.append(
            [
                100 * mean(one.curves[s, "accuracy", n] for n in range(10, 51, 10))
                for one, s in curves
            ]
        )
        row(name, *(f"{value:.1f}" for value in lines[-1]))
    mean_row(lines, 2)


def costs(lab: Lab) -> None:
    strategies = [LOOKAHEAD, "uncertainty", "bald", "random"]
    heading(f"Mean test cost with --cost-fn 10; {RUNS} runs", "Set", *strategies)
    lines = []
    for name in lab.available(POOLS):
        study = lab.study(name, strategies, pool_size=POOLS[name], cost_fn=10, **PROTOCOL)
        lines.append([study.figure(strategy, "mean_cost") for strategy in strategies])
        row(name, *(f"{value:.3f}" for value in lines[-1]))
    mean_row(lines, 3)


def make_rare(source: str, path: Path) -> None:
    """The negative rows, at most 1,000, and one positive row for every 99."""
    header, *lines = Path(source).read_text().splitlines()
    random.Random(0).shuffle(lines)
    negatives = [line for line in lines if line.endswith(",0")][:1000]
    positives = [line for line in lines if line.endswith(",1")][: round(len(negatives) / 99)]
    path.write_text("\n".join([header, *negatives, *positives]))


def rare(lab: Lab) -> None:
    queries, strategies = 60, [LOOKAHEAD, "random"]
    heading(
        f"Labels to the first positive, counting at most {queries}; 30 runs", "Set", *strategies
    )
    lines = []
    for name in lab.available(["banana", "diabetes", "waveform", "usps35", "wdbc", "letter-dp"]):
        with tempfile.TemporaryDirectory() as scratch:
            make_rare(str(lab.table(name)), Path(scratch) / "rare.csv")
            each = Path(scratch) / "runs.csv"
            options = {"start": "none", "queries": queries, "run_curves": each, "test_size": 10}
            Lab(lab.program, Path(scratch)).study(
                "rare", strategies, pool_size=300, runs=30, **options
            )
            steps = csv.DictReader(each.read_text().splitlines())
            barren = [
                s["strategy"]
                for s in steps
                if s["positives"] == "0" and int(s["queries"]) < queries
            ]
        lines.append([barren.count(strategy) / 30 for strategy in strategies])
        row(name, *(f"{value:.1f}" for value in lines[-1]))
    mean_row(lines)


def fingerprints(lab: Lab) -> None:
    strategies = [LOOKAHEAD, "random"]
    heading("After two batches of 96 from 1,000 fingerprints; 10 runs", "", *strategies)
    options = {"start": "none", "batch": 96, "queries": 192}
    study = lab.study("fingerprints", strategies, pool_size=1000, runs=10, **options)
    for metric in ("positives", "auc", "cost"):
        row(metric, *(f"{study.curves[strategy, metric, 192]:.3g}" for strategy in strategies))


PARTS = [accuracy, costs, rare, fingerprints]
