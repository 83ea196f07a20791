"""The Learner: it holds the labels so far, and says what to label next."""

import numbers
import os
import tempfile
from collections.abc import Callable
from pathlib import Path as FilePath
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._calls import Caller
from ._keywords import KEYWORDS, RECORDED, kind_of, was_saved, with_stored
from ._labels import Classes, label_list, text_of, to_json
from ._queries import BOX, PAIRS, POOL, STREAM, Queries
from ._requests import Path, checked_keywords, is_path, make_request, path_text, whole_numbers
from ._strategies import RegisteredStrategy
from .model import Arrays, Evaluation, Model, Predictor

T = TypeVar("T")


class Share(NamedTuple):
    """The share of the targets that are positive, such as a probability of failure."""

    value: float  #: The share that the model calls positive.
    low: float  #: The lower end of a 95% interval for the true share among these targets.
    high: float  #: The upper end of that interval.
    sample_error: float  #: The standard error that comes from the targets being a sample.


class Recall(NamedTuple):
    """How far a search for positives has come."""

    found: int  #: The number of rows that are labelled positive.
    established: float  #: A lower confidence bound on their share of all the positives.


class Appraisal(NamedTuple):
    """What the model expects of one label."""

    probabilities: NDArray[np.float64]  #: The present probability of each class.
    decision: Any  #: The class of least expected cost.
    saving: float  #: How far the label is expected to lower the risk.


class Learner(Predictor):
    """One learning problem, with its answers so far and the model that is fitted to them.

    Parameters
    ----------
    X : array, DataFrame or path
        The pool, with a row for each sample. A DataFrame may have categories, gaps and dates, and
        is read as the program reads a table. With `bounds` it may be left out.
    y : array-like, optional
        A label for each row by position, or None or NaN where it is unknown. Without y, the labels
        are those in X's column "label", or `label_column`.
    classes : list, optional
        The possible labels. If there are two, the negative one comes first. By default they are
        those of y, or 0 and 1.
    bounds : dict or list, optional
        The range of each parameter, as in {"dose": (0.1, 10, "log"), "hours": (1, 48)}. The queries
        are then any points of that box.
    pairs : bool, optional
        If True, each query asks which of two rows is preferred.
    rate : float, optional
        The share of a stream's rows to accept for labelling. Give the rows to offer().
    length, budget : int, optional
        In place of `rate`: the number of rows in the stream, and how many of them to accept.
    strategy : str or callable, optional
        A name such as "bald", or a function of a Situation that returns scores.
    exclude : array-like, optional
        The rows that cannot be labelled, as positions or as a boolean mask.
    pending : array-like, optional
        The queries whose labels are already awaited, in the form that ask() returns.
    checkpoint : path, optional
        The Learner saves itself to this file after every change, and resumes from it if it exists.
        If such a save fails, the call raises OSError, and the change is kept in memory.
    threads : int, optional
        The number of threads. By default every core is used.
    quiet : bool, optional
        If True, no notes are issued and no progress is shown.
    **options
        Any other option of `prospect suggest`, with underscores: cost_fn=5, goal="find",
        threshold=250, ignore=["notes"], seed=1. `targets` and `cost_matrix` take tables.

    Bad input raises ValueError. A call that fails or is interrupted leaves the Learner usable.
    """

    def __init__(self, X: Any = None, y: Any = None, **options: Any) -> None:
        keywords = checked_keywords(options, KEYWORDS)
        path = keywords.get("checkpoint")
        self._open(X, y, keywords, path if path is not None and was_saved(path) else None)

    @classmethod
    def load(cls, path: Path, X: Any = None, y: Any = None, **options: Any) -> "Learner":
        """Resumes from a checkpoint that save() or `prospect run` has written.

        The file holds the labels and the options, but neither X nor `targets`, so give the same
        tables again. If the program wrote it, also repeat any options that named columns or
        excluded rows. The Learner does not save itself unless `checkpoint` is given.
        """
        if not was_saved(path):
            raise FileNotFoundError(f"{os.fspath(path)} does not exist, or is empty")
        learner = cls.__new__(cls)
        learner._open(X, y, checked_keywords(options, KEYWORDS), path)
        return learner

    def _open(self, X: Any, y: Any, keywords: dict[str, Any], source: Path | None) -> None:
        """Makes the engine's campaign, which resumes from `source` if that is given."""
        y = keywords.pop("labels", y)
        path, pending = keywords.pop("checkpoint", None), keywords.pop("pending", None)
        self._path = None if path is None else os.path.abspath(path_text(path))
        kind = kind_of(keywords)
        if source is not None:
            kind, keywords = with_stored(source, keywords)
        if X is None and kind != BOX:
            raise ValueError("X is None; give the pool, or bounds")
        # A pickle needs the table as it is at this moment. An array is not copied, to save memory,
        # so __reduce__() checks that it has not changed.
        X, y = (one.copy() if isinstance(one, pd.DataFrame | pd.Series) else one for one in (X, y))
        self._arguments = X, y, keywords

        options = dict(keywords)
        self._call = Caller(options.pop("threads", None), options.pop("quiet", False))
        self._strategy = None
        if callable(options.get("strategy")):
            self._strategy = RegisteredStrategy(options["strategy"])
            options["strategy"] = self._strategy.spec
        if source is not None:
            options["checkpoint"] = source
        excluded = np.atleast_1d(np.asarray(options.pop("exclude", [])).tolist())
        if excluded.dtype == bool:
            if hasattr(X, "shape") and excluded.shape != X.shape[:1]:
                raise ValueError(
                    "exclude is a mask of another length than X; give one for each row"
                )
            excluded = np.flatnonzero(excluded)
        self._native = self._call(
            _native.open_campaign,
            kind,
            make_request(X, y, options),
            whole_numbers(excluded, "exclude").ravel().tolist(),
            self._call.monitor,
        )
        index = X.index if isinstance(X, pd.DataFrame) else None
        self._queries = Queries(kind, self._native.features, index)
        self._model: Model | None = None
        self._name_classes([False, True] if kind == PAIRS else self._own_labels())
        if self._path is not None and not was_saved(self._path):
            self._save(self._path, for_report=False)  # A bad path is found before any label is.
        if pending is not None:
            self.pending = pending

    def _own_labels(self) -> list[Any]:
        """Returns the user's values for the classes: `classes`, or else the distinct labels."""
        X, y, keywords = self._arguments
        if not isinstance(keywords.get("classes", ""), str):
            return list(keywords["classes"])
        if y is None and isinstance(X, pd.DataFrame):
            y = X.rename(columns=str).get(self._native.label_column)
        labels = [] if y is None or is_path(y) else dict.fromkeys(label_list(y, "y"))
        known = [one for one in labels if one is not None]
        if self._native.reads_numbers:
            return [one for one in known if not isinstance(one, numbers.Real)]
        return known

    def _name_classes(self, labels: list[Any]) -> None:
        """Finds the user's own value for each of the engine's classes. The first spelling wins."""
        if self._queries.kind == PAIRS:
            self._classes = Classes(self._native.classes, dict(enumerate(labels)))
            return
        found = ((self._native.classify(text_of(label)), label) for label in reversed(labels))
        self._classes = Classes(self._native.classes, {i: one for i, one in found if i is not None})

    def _change(self, work: Callable[..., T], *arguments: Any) -> T:
        """Makes a call that changes the Learner, and then saves any checkpoint."""
        try:
            result = self._call(work, *arguments)
            self._keep_checkpoint()
        except KeyboardInterrupt:  # The interrupt may have come just after the change.
            self._keep_checkpoint()
            raise
        return result

    def _keep_checkpoint(self) -> None:
        try:
            if self._path is not None:
                self._save(self._path, for_report=False)
        except (ValueError, RuntimeError) as error:
            raise OSError(
                f"the Learner has made the change, but it is not saved: {error}"
            ) from None

    # Asking.

    def ask(self, count: int | None = None) -> NDArray[Any]:
        """Chooses `count` queries, by default `batch` or one, and makes them pending.

        Returns an array of positions in X. For pairs the array has two positions in each row, and
        for a box it has a point in each row. It is shorter than `count` if too few are left.
        """
        if count is not None and not (isinstance(count, numbers.Integral) and 1 <= count < 2**62):
            raise ValueError(f"count is {count!r}; give a whole number from 1 up")
        self._require("ask", POOL, BOX, PAIRS)
        return self._queries.array(self._change(self._native.ask, count and int(count)))

    def offer(self, X: Any) -> NDArray[np.int64]:
        """Decides which of the next rows of a stream are worth a label, and makes those pending.

        Returns their numbers, which count from 0 at the first row that was ever offered.
        """
        self._require("offer", STREAM)
        if X is None:
            raise ValueError("X is None; give the next rows of the stream")
        if not is_path(X) and np.ndim(X) == 1:
            X = X.to_frame().T if isinstance(X, pd.Series) else np.reshape(X, (1, -1))
        request = make_request(X, None, {})
        return self._queries.array(self._change(self._native.offer, request, self._call.monitor))

    def rank(self, rows: Any = None) -> pd.DataFrame:
        """Scores every row that ask() could choose, or only those among `rows`.

        Returns a DataFrame with each `row`, its `score` and its probability `p`, the best first.
        Nothing becomes pending.
        """
        self._require("rank", POOL)
        among = None if rows is None else whole_numbers(rows, "rows").ravel().tolist()
        return self._queries.frame(self._call(self._native.rank, among))

    def appraise(self, query: Any) -> Appraisal:
        """Returns what the model expects of one query's label, ignoring any pending queries."""
        self._require("appraise", POOL, BOX, PAIRS)
        rows, points = self._queries.to_native(query)
        if len(rows) + len(points) != 1:
            raise ValueError("appraise() takes one query")
        probabilities, decision, saving = self._call(self._native.appraise, rows, points)
        return Appraisal(probabilities, self._classes.values[decision], saving)

    def draw_audit(self, size: int = 200) -> NDArray[np.int64]:
        """Sets aside a uniform sample of the unlabelled rows, and returns their positions.

        ask() never chooses these rows. Label them and give them to evaluate(), not to tell().
        """
        return np.array(self._change(self._native.draw_audit, int(whole_numbers(size, "size")[0])))

    # Answering.

    def tell(self, queries: Any, labels: Any) -> None:
        """Takes in a label for each query, and fits the model again.

        A label is a class, or with a threshold or goal="regress" a number. For a pair it is True if
        the first is preferred. A query need not have been asked for, and may be answered again.
        If any query or label is refused, none of them is taken in.
        """
        rows, points = self._queries.to_native(queries)
        if self._queries.kind == POOL:
            self._queries.require_order([row for (row,) in rows], labels)
        values = label_list(labels, "labels")
        if len(values) != len(rows) + len(points):
            raise ValueError(
                f"there are {len(values)} labels for {len(rows) + len(points)} queries; give one "
                "for each"
            )
        if gaps := [i for i, value in enumerate(values) if value is None]:
            raise ValueError(
                f"labels[{gaps[0]}] is missing; leave its query out, or give it to skip() or "
                "tell_crash()"
            )
        texts = self._classes.texts(values, self._native.reads_numbers)
        if self._queries.kind == PAIRS and not all(v in (False, True) for v in values):
            raise ValueError("in labels, give True if a pair's first is preferred, and else False")

        def work() -> None:
            self._native.tell(rows, points, texts)
            self._model = None
            if len(self._native.classes) > len(self._classes.names):
                self._name_classes([*self._classes.values, *values])

        self._change(work)

    def skip(self, queries: Any) -> None:
        """Gives up on queries. They are no longer pending, and are not asked for again."""
        self._change(self._native.set_aside, *self._queries.to_native(queries), False)

    def tell_crash(self, queries: Any) -> None:
        """Skips queries on which the simulator crashed, and steers later ones away from them."""
        self._change(self._native.set_aside, *self._queries.to_native(queries), True)

    def undo(self) -> None:
        """Takes back the last answer that was told. Its query is pending again."""

        def work() -> None:
            self._native.undo()
            self._model = None

        self._change(work)

    # The state.

    @property
    def pending(self) -> NDArray[Any]:
        """The queries whose labels are awaited. Set it if they were sent out elsewhere."""
        history = self._call(self._native.history)
        return self._queries.array(history)[history["state"] == 0]

    @pending.setter
    def pending(self, queries: Any) -> None:
        self._change(self._native.set_pending, *self._queries.to_native(queries))

    @property
    def history(self) -> pd.DataFrame:
        """A DataFrame with a row for each query, and its `state`, `label`, `score` and `risk`.

        `state` is "pending", "labelled" or "skipped". `risk` is recorded for the last label before
        each ask(). Numeric answers are in `value`. The labels that the Learner started from are
        not in the history.
        """
        columns = self._call(self._native.history)
        labels = np.fromiter([*self._classes.values, None], object)[columns.pop("label")]
        states = np.array(["pending", "labelled", "skipped"])[columns.pop("state")]
        if not self._native.reads_numbers:
            del columns["value"]
        classes = {"label": labels} if self._has_classes() else {}
        return self._queries.frame({"state": states, **classes, **columns}).infer_objects()

    @property
    def features(self) -> list[str]:
        """The names of the features that the columns give, or of a box's parameters."""
        return self._native.features

    def save(self, path: Path) -> None:
        """Writes a checkpoint, which Learner.load() and the program's commands read.

        The file is replaced only once the new one is whole, and its old version stays beside it.
        A file with answers that this Learner lacks is not replaced.
        """
        self._save(path, for_report=True)

    def _save(self, path: Path, for_report: bool) -> None:
        keywords = self._arguments[2]
        recorded = {key: keywords[key] for key in RECORDED if key in keywords}
        text = to_json({**recorded, "classes": self._classes.values})
        self._call(self._native.save, path_text(path), text, for_report)

    def __reduce__(self) -> tuple[Any, ...]:
        X, y, keywords = self._arguments
        keywords = {**keywords, "classes": self._classes.values}
        with tempfile.TemporaryDirectory() as folder:
            self._save(file := FilePath(folder, "run.h5"), for_report=False)
            try:  # A pickle that cannot be loaded would lose the labels.
                Learner.load(file, X, y, **{**keywords, "quiet": True})
            except ValueError as error:
                raise ValueError(
                    "X has changed since the Learner was made, so it cannot be pickled; use save()"
                ) from error
            return _unpickle, (file.read_bytes(), X, y, keywords)

    def __repr__(self) -> str:
        counts = np.bincount(self._call(self._native.history)["state"], minlength=2)
        return f"<prospect.Learner: {counts[1]} labels told, {counts[0]} pending>"

    # What has been learned.

    def model(self) -> Model:
        """Returns the model of the answers so far. Later answers do not change it."""

        def work() -> Model:
            call = self._call
            if self._model is None:
                self._model = Model(self._native.model(), self._classes, call.threads, call.quiet)
            return self._model

        return self._model or self._call(work)

    def evaluate(self, X: Any, y: Any = None, **options: Any) -> Evaluation:
        """Measures the model on rows that it was not fitted to: see Model.evaluate()."""
        return self.model().evaluate(X, y, **options)

    def risk(self) -> float:
        """Returns the mean cost that the model expects of a decision. evaluate() measures it."""
        return self._call(self._native.risk)

    def share(self) -> Share:
        """Returns the share of the targets that lie past the threshold, with its interval."""
        return Share(*self._call(self._native.share))

    def recall(self, confidence: float | None = None) -> Recall:
        """Returns the number of positives found, and a lower bound on their share of all positives.

        The bound rests on the order of the answers, and not on the model. `confidence` defaults to
        the Learner's own keyword, or else to 0.95.
        """
        self._require("recall", POOL)
        level = self._arguments[2].get("confidence", 0.95) if confidence is None else confidence
        return Recall(*self._call(self._native.recall, float(level)))

    def standings(self) -> pd.DataFrame:
        """Returns the rows of a Learner of pairs as a DataFrame, the most preferred first.

        Each `row` has its mean `utility` and that figure's `sd`. With a probability of 90%, its
        true rank lies from `best_rank` to `worst_rank`, where 1 is the top.
        """
        self._require("standings", PAIRS)
        return pd.DataFrame(self._call(self._native.standings))

    def _predict(self, X: Any) -> Arrays:
        if X is not None:
            return self.model()._predict(X)
        self._require("a prediction without X", POOL, PAIRS, STREAM)
        return self._call(self._native.predict)

    def _has_classes(self) -> bool:
        return self._native.has_classes

    def _require(self, what: str, *kinds: str) -> None:
        """Raises ValueError, naming `what`, unless the Learner is of one of these kinds."""
        names = {POOL: "a pool", BOX: "bounds", PAIRS: "pairs=True", STREAM: "a stream's rate"}
        if self._queries.kind not in kinds:
            raise ValueError(
                f"{what} is for a Learner with {' or '.join(names[kind] for kind in kinds)}, and "
                f"this one has {names[self._queries.kind]}"
            )


def _unpickle(contents: bytes, X: Any, y: Any, keywords: dict[str, Any]) -> Learner:
    """Pickles call this by name, so it must keep its name and its arguments."""
    with tempfile.TemporaryDirectory() as folder:
        (file := FilePath(folder, "run.h5")).write_bytes(contents)
        return Learner.load(file, X, y, **keywords)
