"""A fitted model, apart from its learner and its pool."""

import io
import json
import tempfile
from pathlib import Path as FilePath
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._calls import Caller
from ._labels import Classes, classes_from_json, label_list, require_same_order, to_json
from ._requests import Path, checked_keywords, is_path, make_request, path_text

Arrays = dict[str, NDArray[Any]]


def read_result(text: str) -> pd.DataFrame:
    """Reads a table that the engine has written, with every digit."""
    table, cells = (pd.read_csv(io.StringIO(text), dtype=dtype) for dtype in (None, str))
    return table.assign(**cells[table.select_dtypes(float).columns].astype(float))


class Evaluation(pd.DataFrame):
    """The result of evaluate(): a DataFrame with a row for each metric.

    `value` is the measured figure, `low` and `high` are the ends of its interval, and `rows` is the
    number of rows that it rests on. `expected` is what the model itself expects on those rows.
    `more_labels` is how many more labels would narrow the interval to the `width` that was given.

    Attributes
    ----------
    confusion : DataFrame
        The number of rows by their true class (down) and the decision (across).
    calibration : DataFrame
        For each tenth of the probability that has any rows: their number (`rows`), their mean
        probability (`claimed`), and the share of them that came true (`observed`).
    """

    _metadata = ["confusion", "calibration"]
    confusion: pd.DataFrame
    calibration: pd.DataFrame


class Predictor:
    """The predictions that a Learner and a Model both make.

    X is an array, a DataFrame or a path. A DataFrame's columns are found by name. A Learner
    predicts its own pool if X is left out.
    """

    _classes: Classes

    def _predict(self, X: Any) -> Arrays:
        raise NotImplementedError

    def _has_classes(self) -> bool:
        raise NotImplementedError

    @property
    def classes(self) -> NDArray[Any]:
        """The classes, in the order of predict_proba's columns. The second of two is positive."""
        return self._classes.array()

    def predict(self, X: Any = None) -> NDArray[Any]:
        """Returns the class of least expected cost for each row, or in a regression its value."""
        at = self._predict(X)
        return self.classes[at["decisions"]] if self._has_classes() else at["value"]

    def predict_proba(self, X: Any = None) -> NDArray[np.float64]:
        """Returns the probability of each class, with a column for each of `classes`."""
        if not self._has_classes():
            raise ValueError("a regression has no classes; give a threshold, or call predict()")
        return self._predict(X)["probabilities"]

    def predict_value(self, X: Any = None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Returns the numeric answer that is expected at each row, and its standard deviation."""
        at = self._predict(X)
        if len(at["value"]) == 0:
            raise ValueError('this is a model of classes; give a threshold, or goal="regress"')
        return at["value"], at["value_sd"]

    def predict_latent(self, X: Any = None) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Returns the mean and variance of the latent function. For pairs that is the utility."""
        at = self._predict(X)
        return at["latent_mean"], at["latent_variance"]


class Model(Predictor):
    """A model from Learner.model() or Model.load(). It never changes, and threads may share it."""

    def __init__(
        self, native: _native.Model, classes: Classes, threads: int | None, quiet: bool
    ) -> None:
        self._native, self._classes, self._threads, self._quiet = native, classes, threads, quiet

    @classmethod
    def load(cls, path: Path, *, threads: int | None = None, quiet: bool = False) -> "Model":
        """Reads a file that save() or `prospect fit --save` has written."""
        FilePath(path_text(path)).stat()
        call = Caller(threads, quiet)
        native = call(_native.read_model, path_text(path), call.monitor)
        own = classes_from_json(json.loads(native.keywords).get("classes", []))
        return cls(native, Classes(native.classes, dict(enumerate(own))), threads, quiet)

    def save(self, path: Path) -> None:
        """Writes one HDF5 file, which `prospect predict --model` reads too."""
        self._native.save(path_text(path), to_json({"classes": self._classes.values}))

    def __reduce__(self) -> tuple[Any, ...]:
        with tempfile.TemporaryDirectory() as folder:
            self.save(file := FilePath(folder, "model.h5"))
            return _unpickle, (file.read_bytes(), self._classes.values, self._threads, self._quiet)

    def __repr__(self) -> str:
        classes = f", {len(self.classes)} classes" if self._has_classes() else ""
        return f"<prospect.Model: {len(self.features)} features{classes}>"

    @property
    def features(self) -> list[str]:
        """The names of the features that the columns give, such as "dose" and "colour=red"."""
        return self._native.features

    def relevance(self) -> NDArray[np.float64]:
        """Returns the probability that each feature matters, if relevance=True was given."""
        return np.array(self._native.relevance())

    def evaluate(self, X: Any, y: Any = None, **options: Any) -> Evaluation:
        """Measures the model on rows that it was not fitted to, with exact intervals.

        Without y, the labels are in X's own column. The options are `confidence` (0.95), `width`
        (0.1), `allow_repeats`, `unlabelled` and `skip_label`, as in `prospect evaluate`.
        """
        known = {"confidence", "width", "allow_repeats", "unlabelled", "skip_label"}
        if isinstance(X, pd.DataFrame):
            require_same_order(y, "y", X.index)
        if y is not None and not is_path(y):
            y = self._classes.texts(label_list(y, "y"), self._native.reads_numbers)
        call = Caller(self._threads, self._quiet)
        request = make_request(_required(X), y, checked_keywords(options, known))
        metrics, confusion, sums = call(self._native.evaluate, request, call.monitor)

        result = Evaluation(read_result(metrics).set_index("metric"))
        classes = self.classes
        result.confusion = pd.DataFrame(
            confusion.astype(int), pd.Index(classes, name="true"), pd.Index(classes, name="decided")
        )
        rows, claimed, right = sums[sums[:, 0] > 0].T
        result.calibration = pd.DataFrame(
            {"rows": rows.astype(int), "claimed": claimed / rows, "observed": right / rows}
        )
        return result

    def _predict(self, X: Any) -> Arrays:
        call = Caller(self._threads, self._quiet)
        return call(self._native.predict, make_request(_required(X), None, {}), call.monitor)

    def _has_classes(self) -> bool:
        return self._native.has_classes


def _required(X: Any) -> Any:
    if X is None:
        raise ValueError("X is None; give the rows to predict")
    return X


def _unpickle(contents: bytes, classes: list[Any], threads: int | None, quiet: bool) -> Model:
    """Pickles call this by name, so it must keep its name and its arguments."""
    with tempfile.TemporaryDirectory() as folder:
        (file := FilePath(folder, "model.h5")).write_bytes(contents)
        model = Model.load(file, threads=threads, quiet=quiet)
    model._classes.values = classes
    return model
