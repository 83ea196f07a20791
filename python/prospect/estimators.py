"""The default model as scikit-learn estimators."""

from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import (
    check_consistent_length,
    check_is_fitted,
    column_or_1d,
    validate_data,
)

from .learner import Learner

_NUMBERS = {"dtype": [np.float64, np.float32], "ensure_all_finite": "allow-nan"}


class _Estimator(BaseEstimator):
    """The checks of input that both estimators make.

    A table of numbers is checked as scikit-learn checks it. A DataFrame that also has text,
    categories or dates goes through prospect's own rules for columns.
    """

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _training_data(self, X: Any, y: Any, y_numeric: bool) -> tuple[Any, NDArray[Any]]:
        self._by_columns = isinstance(X, pd.DataFrame) and any(
            dtype.kind not in "biuf" for dtype in X.dtypes
        )
        if not self._by_columns:
            X, y = validate_data(self, X, y, y_numeric=y_numeric, **_NUMBERS)
            return X, y
        X, y = validate_data(self, X, y, skip_check_array=True)
        check_consistent_length(X, y)
        return X, column_or_1d(y, warn=True)

    def _rows(self, X: Any) -> Any:
        check_is_fitted(self, "model_")
        return validate_data(self, X, reset=False, skip_check_array=self._by_columns, **_NUMBERS)


class GPClassifier(ClassifierMixin, _Estimator):
    """A Gaussian process classifier that chooses its own kernel and hyperparameters.

    The parameters are the keywords of a Learner, and None leaves each at its default. The costs
    take the second of `classes_` as the positive class. A missing value becomes its column's mean.

    Attributes
    ----------
    classes_ : array
        The labels, sorted.
    model_ : prospect.Model
        The fitted model. It knows each class by its position in `classes_`.
    """

    def __init__(
        self,
        *,
        cost_fp: float | None = None,
        cost_fn: float | None = None,
        cost_matrix: Any = None,
        scale: str | None = None,
        pca: int | None = None,
        kernel: str | None = None,
        length_scale: Any = None,
        signal_variance: float | None = None,
        mean: float | None = None,
        relevance: bool = False,
        multiclass: str | None = None,
        seed: int = 0,
        threads: int | None = None,
        quiet: bool = False,
    ) -> None:
        self.cost_fp, self.cost_fn, self.cost_matrix = cost_fp, cost_fn, cost_matrix
        self.scale, self.pca, self.kernel = scale, pca, kernel
        self.length_scale, self.signal_variance, self.mean = length_scale, signal_variance, mean
        self.relevance, self.multiclass = relevance, multiclass
        self.seed, self.threads, self.quiet = seed, threads, quiet

    def fit(self, X: Any, y: Any) -> "GPClassifier":
        """Fits the model to every row of X."""
        X, y = self._training_data(X, y, y_numeric=False)
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        if len(self.classes_) < 2:
            raise ValueError("y has only one class; give two or more")
        options = self.get_params()
        if isinstance(self.cost_matrix, pd.DataFrame):
            options["cost_matrix"] = self.cost_matrix.loc[self.classes_, self.classes_].to_numpy()
        self.model_ = Learner(X, numbers, classes=range(len(self.classes_)), **options).model()
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        """Returns the class of least expected cost for each row."""
        rows = self._rows(X)
        return self.classes_[self.model_.predict(rows)]

    def predict_proba(self, X: Any) -> NDArray[np.float64]:
        """Returns the probability of each of `classes_`."""
        rows = self._rows(X)
        return self.model_.predict_proba(rows)


class GPRegressor(RegressorMixin, _Estimator):
    """A Gaussian process regression that chooses its own kernel, lengths, noise and warp.

    The parameters are the keywords of a Learner, and None leaves each at its default. The fitted
    prospect.Model is `model_`.
    """

    def __init__(
        self,
        *,
        scale: str | None = None,
        pca: int | None = None,
        kernel: str | None = None,
        length_scale: Any = None,
        signal_variance: float | None = None,
        noise_variance: float | None = None,
        mean: float | None = None,
        seed: int = 0,
        threads: int | None = None,
        quiet: bool = False,
    ) -> None:
        self.scale, self.pca, self.kernel = scale, pca, kernel
        self.length_scale, self.signal_variance, self.mean = length_scale, signal_variance, mean
        self.noise_variance = noise_variance
        self.seed, self.threads, self.quiet = seed, threads, quiet

    def fit(self, X: Any, y: Any) -> "GPRegressor":
        """Fits the model to every row of X."""
        X, y = self._training_data(X, y, y_numeric=True)
        self.model_ = Learner(X, y.astype(float), goal="regress", **self.get_params()).model()
        return self

    def predict(self, X: Any, return_std: bool = False) -> Any:
        """Returns each row's expected value, and with `return_std` its standard deviation too."""
        rows = self._rows(X)
        value, sd = self.model_.predict_value(rows)
        return (value, sd) if return_std else value
