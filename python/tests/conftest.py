"""The tests run on the installed package, beside the program that PROSPECT names."""

import io
import os
import subprocess
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).parents[2]
PROGRAM = Path(os.environ.get("PROSPECT", ROOT / "build" / "prospect")).absolute()


def read_csv(source):
    """Reads a CSV file with every digit, which all but the newest pandas do only on request."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return pd.read_csv(source, float_precision="round_trip")


def teach(learner, answers, rounds=5, batch=6):
    """Asks for batches of rows and tells their answers. Returns the learner."""
    for _ in range(rounds):
        rows = learner.ask(batch)
        learner.tell(rows, [answers[row] for row in rows])
    return learner


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def program():
    """Runs a command with keywords as its options, and returns the table that it prints."""

    def run(*words, ranks=0, **options):
        command = [PROGRAM, *map(str, words), "--quiet"]
        for key, value in options.items():
            command += [f"--{key.replace('_', '-')}"] + ([] if value is True else [str(value)])
        launcher = ["mpirun", "--allow-run-as-root", "--oversubscribe", "-np", str(ranks)]
        text = subprocess.check_output((launcher if ranks else []) + command, text=True)
        return read_csv(io.StringIO(text)) if text and words[0] != "fit" else None

    return run


@pytest.fixture
def disc():
    """Points of a square, and whether each lies in a disc."""
    x = np.random.default_rng(1).uniform(-1, 1, (200, 2))
    return x, ((x**2).sum(axis=1) < 0.6).astype(int)


@pytest.fixture
def patients():
    """A table with an id, gaps, categories, truth values and dates, and every label."""
    rng = np.random.default_rng(2)
    size = 120
    table = pd.DataFrame(
        {
            "name": [f"p{i}" for i in range(size)],
            "dose": np.where(rng.random(size) < 0.1, np.nan, rng.normal(size=size)),
            "age": rng.integers(20, 90, size),
            "ward": rng.choice(["north", "south", "west, upper", 'the "annex"'], size),
            "smoker": rng.random(size) < 0.4,
            "seen": pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(0, 900, size), "D"),
        }
    )
    risk = table["dose"].fillna(0) + (table["ward"] == "north") + (table["age"] - 55) / 30
    return table.assign(label=np.where(risk > 0.3, "malignant", "benign"))
