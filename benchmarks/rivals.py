"""What a user of scikit-learn would write instead: a classifier, and a rule for its batches."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.cluster import KMeans
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import pairwise_distances

BATCH = 10


@dataclass
class Trial:
    pool: np.ndarray
    labels: np.ndarray
    test: np.ndarray
    test_labels: np.ndarray
    rng: np.random.Generator


# A rule returns the next batch, given the labelled rows and each row's margin.
Rule = Callable[[Trial, list[int], np.ndarray], list[int]]


def random_rows(trial: Trial, known: list[int], _: np.ndarray) -> list[int]:
    return margin_sampling(trial, known, np.zeros(len(trial.pool)))


def margin_sampling(trial: Trial, known: list[int], margins: np.ndarray) -> list[int]:
    order = np.lexsort((trial.rng.random(len(margins)), margins))
    return list(order[~np.isin(order, known)][:BATCH])


def after_k_means(trial: Trial, known: list[int], margins: np.ndarray) -> list[int]:
    """The rows nearest to 40 centres, and then margin sampling."""
    distances = KMeans(40, n_init=3, random_state=0).fit_transform(trial.pool)
    centres = [row for row in dict.fromkeys(distances.argmin(axis=0)) if row not in known]
    if len(known) >= 40 or not centres:
        return margin_sampling(trial, known, margins)
    return (centres + margin_sampling(trial, known + centres, margins))[:BATCH]


def uncertainty_herding(trial: Trial, known: list[int], margins: np.ndarray) -> list[int]:
    """Greedily covers the doubtful rows with Gaussian kernels, which narrow as labels come."""
    distances = pairwise_distances(trial.pool)
    gaps = distances[np.ix_(known, known)]
    width = gaps[gaps > 1e-6].min() if len(known) > 1 else np.median(distances) / 2
    kernel = np.exp(-((distances / width) ** 2) / 2)
    batch: list[int] = []
    for _ in range(BATCH):
        covered = kernel[known + batch].max(axis=0, initial=0)
        gains = np.maximum(kernel - covered, 0) @ (1 - margins)
        gains[known + batch] = -1
        batch.append(int(gains.argmax()))
    return batch


def logistic() -> Any:
    return LogisticRegression(max_iter=300)


def forest() -> Any:
    return RandomForestClassifier(random_state=0)


RIVALS: dict[str, tuple[Callable[[], Any], Rule]] = {
    "logistic, random": (logistic, random_rows),
    "logistic, margin": (logistic, margin_sampling),
    "logistic, k-means": (logistic, after_k_means),
    "logistic, herding": (logistic, uncertainty_herding),
    "forest, margin": (forest, margin_sampling),
}


def scaled(trial: Trial, one_unit: bool) -> Trial:
    """Standardises by the pool. Columns in one unit are all divided by the same number."""
    mean = trial.pool.mean(axis=0)
    variance = trial.pool.var(axis=0)
    unit = np.sqrt(variance.mean() if one_unit else np.where(variance > 0, variance, 1))
    pool, test = ((rows - mean) / unit for rows in (trial.pool, trial.test))
    return Trial(pool, trial.labels, test, trial.test_labels, trial.rng)


def mean_accuracy(rival: str, trial: Trial, start: list[int], queries: int) -> float:
    """Returns the mean test accuracy after each batch."""
    warnings.simplefilter("ignore")
    make, rule = RIVALS[rival]
    known = list(start)
    margins = np.zeros(len(trial.pool))
    accuracies = []
    for step in range(queries // BATCH + 1):
        if step > 0:
            known += rule(trial, known, margins)
        seen = np.unique(trial.labels[known])
        if len(seen) < 2:
            accuracies.append(np.isin(trial.test_labels, seen).mean())
            continue
        model = make().fit(trial.pool[known], trial.labels[known])
        p = np.sort(model.predict_proba(trial.pool), axis=1)
        margins = p[:, -1] - p[:, -2]
        accuracies.append(model.score(trial.test, trial.test_labels))
    return float(np.mean(accuracies[1:]))
