"""One query by prospect and by its peers: the same pool, kernel and single thread.

Each peer has its own approximate posterior, so its pick is judged by prospect's score for that row.
The NumPy baseline has ours, and must pick the row that `--update site` does.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import logging
import tempfile
import time
import warnings
from pathlib import Path

import gpytorch
import numpy as np
import torch
from aepsych.acquisition.lookahead import MOCU
from aepsych.models import GPClassificationModel
from skactiveml.classifier import SklearnClassifier
from skactiveml.pool import MonteCarloEER
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF
from timings import FIXED, LENGTH, VARIANCE, lines_of, make_pool, numpy_baseline, prospect

Pick = tuple[int | None, float]  # The row, and the seconds taken.


def aepsych(x: np.ndarray, y: np.ndarray) -> Pick:
    """Without gradients, in its faster precision and batch size. Its fit is not timed."""
    known, unknown = ~np.isnan(y), np.flatnonzero(np.isnan(y))
    kernel = gpytorch.kernels.ScaleKernel(gpytorch.kernels.RBFKernel())
    kernel.base_kernel.lengthscale, kernel.outputscale = LENGTH, VARIANCE
    model = GPClassificationModel(
        x.shape[1], gpytorch.means.ZeroMean(), kernel.requires_grad_(False)
    )
    model.fit(torch.tensor(x[known]), torch.tensor(y[known]))

    def scores(precision: torch.dtype, batch: int, count: int) -> tuple[torch.Tensor, float]:
        pool = torch.tensor(x[unknown], dtype=precision)
        model.train().to(precision).eval()
        mocu = MOCU(pool.amin(0), pool.amax(0), model, "posterior", query_set_size=None, Xq=pool)
        began = time.perf_counter()
        with torch.no_grad():
            found = torch.cat([mocu(rows[:, None]) for rows in pool[:count].split(batch)])
        return found, time.perf_counter() - began

    settings = [
        (kind, batch) for kind in (torch.float32, torch.float64) for batch in (1, 4, 16, 64)
    ]
    kind, batch = min(settings, key=lambda s: min(scores(s[0], s[1], 64)[1] for _ in range(2)))
    found, seconds = scores(kind, batch, len(unknown))
    return int(unknown[int(found.nan_to_num(-1).argmax())]), seconds


class Process(GaussianProcessClassifier):
    """scikit-activeml passes weights, here always None, which the plain class does not take."""

    def fit(self, X: np.ndarray, y: np.ndarray, sample_weight: None = None) -> "Process":
        return super().fit(X, y)


def scikit_activeml(x: np.ndarray, y: np.ndarray) -> Pick:
    """On at most 400 candidates; the time is scaled up to all, and there is then no pick."""
    unknown = np.flatnonzero(np.isnan(y))
    logistic = 1.702**2 * VARIANCE  # The variance at which its likelihood is nearest to the probit.
    process = Process(logistic * RBF(LENGTH), optimizer=None)
    tried = unknown[:400]
    began = time.perf_counter()
    row = MonteCarloEER(random_state=0).query(
        x, y, SklearnClassifier(process, classes=[0, 1]), candidates=tried
    )[0]
    seconds = (time.perf_counter() - began) * len(unknown) / len(tried)
    return (int(row) if len(tried) == len(unknown) else None), seconds


def timed(command: list[str]) -> Pick:
    line = lines_of(command)[0]
    return int(line["row"]), float(line["seconds"])


def compare(pool: Path) -> None:
    cells = np.genfromtxt(pool, delimiter=",", skip_header=1)
    ours = prospect("bench", pool, *FIXED, threads=1, search="exhaustive", repeats=15)
    picks = {
        "prospect": timed(ours),
        "NumPy baseline": timed(numpy_baseline(pool)),
        "AEPsych MOCU": aepsych(cells[:, :-1], cells[:, -1]),
        "scikit-activeml EER": scikit_activeml(cells[:, :-1], cells[:, -1]),
    }
    if picks["NumPy baseline"][0] != timed([*ours, "--update=site"])[0]:
        raise SystemExit("The NumPy baseline and --update site pick different rows.")

    scores = {
        int(line["row"]): float(line["score"])
        for line in lines_of(prospect("suggest", pool, *FIXED, "--all"))
    }
    for name, (row, seconds) in picks.items():
        judged = "time scaled up from 400 candidates"
        if row is not None:
            place, share = list(scores).index(row) + 1, scores[row] / max(scores.values())
            judged = f"row {row}, our number {place}, {share:.1%} of the best score"
        print(
            f"  {name:<22}{seconds:9.4f} s {seconds / picks['prospect'][1]:8.0f} x  {judged}",
            flush=True,
        )


def main() -> None:
    warnings.simplefilter("ignore")
    logging.disable(logging.INFO)
    torch.set_num_threads(1)
    with tempfile.TemporaryDirectory() as folder:
        for rows in (400, 5000):
            print(f"Pool {rows}, 25 labels, 21 features:")
            compare(make_pool(Path(folder) / "pool.csv", rows, 25))


if __name__ == "__main__":
    main()
