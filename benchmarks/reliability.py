"""Numeric answers on five standard problems of structural reliability, beside AK-MCS.

Failure is g <= 0. The population is a Monte Carlo sample, and the truth is its own share.
"""

import csv
import subprocess
import tempfile
import warnings
from collections.abc import Callable, Iterable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel
from studies import Lab, heading, row

RUNS = 10
Sample = tuple[np.ndarray, np.ndarray]  # The inputs, and g.
History = dict[str, Any]  # Columns, and the true share.


def four_branches(rng: np.random.Generator) -> Sample:
    a, b = x = rng.normal(size=(2, 30_000))
    curved = 3 + 0.1 * (a - b) ** 2 - np.abs(a + b) / np.sqrt(2)
    return x.T, np.minimum(curved, 6 / np.sqrt(2) - np.abs(a - b))


def oscillator(rng: np.random.Generator) -> Sample:
    x = rng.normal([1, 1, 0.1, 0.5, 1, 1], [0.05, 0.1, 0.01, 0.05, 0.2, 0.2], (10_000, 6))
    m, c1, c2, r, force, t = x.T
    return x, 3 * r - np.abs(2 * force / (c1 + c2) * np.sin(np.sqrt((c1 + c2) / m) * t / 2))


def borehole(rng: np.random.Generator) -> Sample:
    rows = 10_000
    lo, hi = [63_070, 990, 63.1, 700, 1120, 9855], [115_600, 1110, 116, 820, 1680, 12_045]
    radii = [rng.normal(0.1, 0.0161812, rows), rng.lognormal(7.71, 1.0056, rows)]
    x = np.column_stack([*radii, rng.uniform(lo, hi, (rows, 6))])
    well, reach, upper, high, lower, low, length, conductivity = x.T
    log = np.log(reach / well)
    resistance = log * (1 + upper / lower) + 2 * length * upper / (well**2 * conductivity)
    return x, 150 - 2 * np.pi * upper * (high - low) / resistance


def rastrigin(rng: np.random.Generator) -> Sample:
    x = rng.normal(size=(5000, 2))
    return x, 10 - (x**2 - 5 * np.cos(2 * np.pi * x)).sum(axis=1)


def hartmann(rng: np.random.Generator) -> Sample:
    scales = np.array(
        [
            [10, 3, 17, 3.5, 1.7, 8],
            [0.05, 10, 17, 0.1, 8, 14],
            [3, 3.5, 1.7, 10, 17, 8],
            [17, 8, 0.05, 10, 0.1, 14],
        ]
    )
    centres = 1e-4 * np.array(
        [
            [1312, 1696, 5569, 124, 8283, 5886],
            [2329, 4135, 8307, 3736, 1004, 9991],
            [2348, 1451, 3522, 2883, 3047, 6650],
            [4047, 8828, 8732, 5743, 1091, 381],
        ]
    )
    x = rng.random((5000, 6))
    return x, 1 - np.exp(-(scales * (x[:, None] - centres) ** 2).sum(axis=2)) @ [1, 1.2, 3, 3.2]


@dataclass
class Problem:
    draw: Callable[[np.random.Generator], Sample]
    budget: int

    @property
    def name(self) -> str:
        return self.draw.__name__.replace("_", " ")

    def sample(self, run: int) -> Sample:
        return self.draw(np.random.default_rng(run))


PROBLEMS = [
    Problem(four_branches, 64),
    Problem(oscillator, 48),
    Problem(borehole, 48),
    Problem(rastrigin, 288),
    Problem(hartmann, 150),
]


def each_run(work: Callable[[int], Any], runs: int = RUNS) -> list[Any]:
    with ProcessPoolExecutor() as executor:
        return list(executor.map(work, range(runs)))


def printed(program: str, command: str, x: np.ndarray, g: np.ndarray, *words: object) -> History:
    """Runs a command on the sample as its pool, and returns the columns that it prints."""
    with tempfile.TemporaryDirectory() as folder:
        pool = Path(folder, "pool.csv")
        header = ",".join([*(f"x{i}" for i in range(x.shape[1])), "label"])
        np.savetxt(pool, np.c_[x, g], "%.12g", ",", header=header, comments="")
        options = ["--threshold", "0", "--positive", "below", "--quiet", "--threads", "1"]
        given = [str(word).replace("FOLDER", folder) for word in words]
        text = subprocess.check_output([program, command, pool, *options, *given], text=True)
    lines = list(csv.DictReader(text.splitlines()))
    return {key: np.array([float(line[key] or "nan") for line in lines]) for key in lines[0]}


def replay(program: str, problem: Problem, words: Iterable[object], run: int) -> History:
    x, g = problem.sample(run)
    history = printed(program, "run", x, g, "--replay", "--budget", problem.budget, *words)
    return {**history, "truth": np.mean(g <= 0)}


def ak_mcs(problem: Problem, run: int) -> History:
    """Kriging from ten farthest rows, and then the row of least |mean| / sd."""
    x, g = problem.sample(run)
    x = (x - x.mean(axis=0)) / x.std(axis=0)
    rows = [int((x**2).sum(axis=1).argmin())]
    while len(rows) < 10:
        rows.append(int(((x[:, None] - x[rows]) ** 2).sum(axis=2).min(axis=1).argmax()))
    kernel = ConstantKernel(1, (1e-2, 1e3)) * RBF(np.ones(x.shape[1]), (0.1, 100))
    shares, accuracies = [np.nan] * 9, [np.nan] * 9
    warnings.simplefilter("ignore")
    while len(shares) < problem.budget:
        tunes = len(rows) < 64 or len(rows) % 16 == 0
        model = GaussianProcessRegressor(
            kernel,
            alpha=1e-8,
            optimizer="fmin_l_bfgs_b" if tunes else None,
            n_restarts_optimizer=1,
            normalize_y=True,
            random_state=len(rows),
        ).fit(x[rows], g[rows])
        kernel = model.kernel_
        mean, sd = model.predict(x, return_std=True)
        shares.append(np.mean(mean <= 0))
        accuracies.append(np.mean((mean <= 0) == (g <= 0)))
        sure = np.abs(mean) / np.maximum(sd, 1e-12)
        sure[rows] = np.inf
        rows.append(int(sure.argmin()))
    return {"share": np.array(shares), "accuracy": np.array(accuracies), "truth": np.mean(g <= 0)}


def calls_needed(history: History, batch: int = 1) -> int:
    """Returns the calls from which the share stays within 5%, read at the end of each batch."""
    within = np.abs(history["share"][batch - 1 :: batch] / history["truth"] - 1) <= 0.05
    return batch * (int(np.flatnonzero(~within).max(initial=-1)) + 2)


def misclassified(history: History) -> float:
    """Returns the rows that are wrong at the end, in percent of the failures."""
    return float(100 * (1 - history["accuracy"][-1]) / history["truth"])


def coverage(history: History) -> float:
    holds = (history["share_low"] <= history["truth"] + 1e-12) & (
        history["truth"] - 1e-12 <= history["share_high"]
    )
    return float(100 * holds[19:].mean())


def reliability(lab: Lab) -> None:
    columns = ["calls", "in batches of 8", "uncertainty", "AK-MCS"]
    heading("Reliability", "Problem", *columns, "wrong", "AK-MCS wrong", "coverage")
    for problem in PROBLEMS:
        single, batched, uncertain = (
            each_run(partial(replay, lab.program, problem, words))
            for words in ([], ["--batch", 8], ["--strategy", "uncertainty"])
        )
        kriging = each_run(partial(ak_mcs, problem))
        calls = [
            np.median([calls_needed(history, batch) for history in runs])
            for runs, batch in ((single, 1), (batched, 8), (uncertain, 1), (kriging, 1))
        ]
        row(
            problem.name,
            *(f"{n:g}" if n <= problem.budget else f"over {problem.budget}" for n in calls),
            *(f"{np.median(list(map(misclassified, runs))):.1f}%" for runs in (single, kriging)),
            f"{np.mean(list(map(coverage, single))):.0f}%",
        )


def stopping(lab: Lab) -> None:
    heading("--target-share-error 0.05", "Problem", "median calls", "within 10%, of 20", "worst")
    for problem in PROBLEMS[:3]:
        words = ["--target-share-error", 0.05]
        runs = each_run(partial(replay, lab.program, Problem(problem.draw, 400), words), 20)
        errors = np.array([abs(one["share"][-1] / one["truth"] - 1) for one in runs])
        calls = np.median([len(one["share"]) for one in runs])
        row(problem.name, f"{calls:g}", (errors <= 0.1).sum(), f"{errors.max():.1%}")


def spoilt_errors(program: str, problem: Problem, spoil: str, run: int) -> list[float]:
    """Returns the misclassified rows after 60 calls, from values and from classes."""
    x, g = problem.sample(run)
    x, g = x[:5000], g[:5000]
    noise = np.random.default_rng(run).normal(0, g.std() / 4, len(g))
    sd = g.std()
    answers = {"noisy": g + noise, "rounded": np.ceil(g / sd), "jump": g + np.sign(g) * sd}
    errors = []
    for source in (["--learn-from", "values"], ["--learn-from", "classes"]):
        words = ["--replay", "--budget", 60, *source]
        bought = printed(program, "run", x, answers[spoil], *words)["row"].astype(int)
        known = np.where(np.isin(np.arange(len(g)), bought), answers[spoil], np.nan)
        called = printed(program, "predict", x, known, *source)["label"] == 1
        errors.append(100 * np.sum(called != (g <= 0)) / np.sum(g <= 0))
    return errors


def spoilt_answers(lab: Lab) -> None:
    heading("Misclassified, over the failures", "Problem", "Answer", "values", "classes")
    for problem in PROBLEMS[1:3]:
        for spoil in ("noisy", "rounded", "jump"):
            runs = each_run(partial(spoilt_errors, lab.program, problem, spoil))
            row(problem.name, spoil, *(f"{error:.0f}%" for error in np.mean(runs, axis=0)))


def crashing_run(program: str, problem: Problem, region: str, run: int) -> float:
    """Returns the share of the calls that crash, in a run that buys the problem's budget."""
    x, g = problem.sample(run)
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    measure = z[:, 0] if region == "one side" else (z**2).sum(axis=1)
    with tempfile.TemporaryDirectory() as folder:
        answers, log = Path(folder, "answers"), Path(folder, "log")
        np.savetxt(answers, np.where(measure > np.quantile(measure, 0.9), np.nan, g))
        oracle = f'sed -n "$((PROSPECT_ROW + 1))p" {answers} | tee -a {log}'
        words = ["--oracle", oracle, "--budget", problem.budget, "--checkpoint", "FOLDER/run.h5"]
        printed(program, "run", x, np.full(len(g), np.nan), *words)
        return float(100 * np.isnan(np.loadtxt(log)).mean())


def crashes(lab: Lab) -> None:
    heading("Calls that crash, where 10% of the inputs do", "Problem", "Region", "mean", "most")
    for problem in PROBLEMS[:3]:
        for region in ("one side", "all around"):
            shares = each_run(partial(crashing_run, lab.program, problem, region), 4)
            row(problem.name, region, f"{np.mean(shares):.0f}%", f"{max(shares):.0f}%")


PARTS = [reliability, stopping, spoilt_answers, crashes]
