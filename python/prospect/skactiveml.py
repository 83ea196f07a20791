"""prospect as a pool strategy of scikit-activeml, which must be installed."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from skactiveml.base import SingleAnnotatorPoolQueryStrategy
from skactiveml.utils import MISSING_LABEL, is_labeled

from .learner import Learner


class Lookahead(SingleAnnotatorPoolQueryStrategy):
    """Chooses the samples whose labels are expected to lower the cost of errors most.

    It brings its own model, so query() needs no classifier.

    Parameters
    ----------
    classes : list, optional
        Every class. By default they are those that y has so far.
    options : dict, optional
        Keywords of a Learner, such as {"cost_fn": 5} or {"goal": "find"}.
    missing_label, random_state
        As for any strategy of scikit-activeml. An integer state is the Learner's seed.
    """

    def __init__(
        self,
        classes: Any = None,
        options: dict[str, Any] | None = None,
        missing_label: Any = MISSING_LABEL,
        random_state: Any = None,
    ) -> None:
        super().__init__(missing_label=missing_label, random_state=random_state)
        self.classes, self.options = classes, options

    def query(
        self,
        X: Any,
        y: Any,
        candidates: Any = None,
        batch_size: int = 1,
        return_utilities: bool = False,
    ) -> Any:
        """Returns the indices to label next, and on request each candidate's score for each pick.

        `candidates` may be None for all unlabelled samples, indices into X, or an array of further
        samples. In the last case the result indexes that array. The utilities have a row for each
        pick, in which that pick has the highest value.
        """
        X, y, candidates, batch_size, return_utilities = self._validate_data(
            X, y, candidates, batch_size, return_utilities, reset=True
        )
        samples, indices = self._transform_candidates(candidates, X, y)
        known = is_labeled(y, self.missing_label_)
        labels = [label if is_known else None for label, is_known in zip(y, known, strict=True)]
        rows = indices
        if rows is None or known[rows].any():  # The candidates join the pool as new rows.
            rows = len(X) + np.arange(len(samples))
            X, labels = np.vstack([X, samples]), labels + [None] * len(samples)
        unlabelled = [row for row, label in enumerate(labels) if label is None]
        is_whole = isinstance(self.random_state, int | np.integer)
        seed = self.random_state if is_whole else self.random_state and self._drawn_seed()
        options = {"classes": self.classes, "seed": seed, "quiet": True, **(self.options or {})}
        learner = Learner(X, labels, exclude=np.setdiff1d(unlabelled, rows), **options)

        picks = learner.ask(batch_size)
        places = np.zeros(len(X), int)
        places[rows] = np.arange(len(rows)) if indices is None else indices
        if not return_utilities:
            return places[picks]
        width = len(samples) if indices is None else len(y)
        return places[picks], _utilities(learner, picks, places, width)

    def _drawn_seed(self) -> int:
        return int(self.random_state_.randint(2**31))


def _utilities(
    learner: Learner, picks: NDArray[Any], places: NDArray[Any], width: int
) -> NDArray[np.float64]:
    """Scores every candidate once for each pick, with the earlier picks pending."""
    utilities = np.full((len(picks), width), np.nan)
    for i, pick in enumerate(picks):
        learner.pending = picks[:i]
        ranking = learner.rank()
        utilities[i, places[ranking["row"]]] = ranking["score"]
        if ranking["row"][0] != pick:  # ask() also explores, and takes shortcuts.
            utilities[i, places[pick]] = np.nextafter(ranking["score"][0], np.inf)
    return utilities
