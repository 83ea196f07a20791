"""Plots on matplotlib's axes. Each function draws on `ax` or on new axes, and returns them."""

from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._queries import BOX, POOL
from ._requests import is_path
from .learner import Learner
from .model import Evaluation, Model
from .studies import Study

if TYPE_CHECKING:
    from matplotlib.axes import Axes


def _axes(ax: "Axes | None") -> "Axes":
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots()[1]


def plot_curves(study: Study, metric: str = "accuracy", ax: "Axes | None" = None) -> "Axes":
    """Draws each strategy's mean learning curve, in a band of one standard error.

    The metric is "accuracy", "cost", "auc", "risk" or "positives".
    """
    curves = study.curves[study.curves["metric"] == metric]
    if curves.empty:
        raise ValueError(f"metric is {metric!r}; give one of {list(study.curves.metric.unique())}")
    ax = _axes(ax)
    for strategy, curve in curves.groupby("strategy", sort=False):
        queries, mean, error = (curve[name].to_numpy() for name in ("queries", "mean", "se"))
        (line,) = ax.plot(queries, mean, label=_literal(strategy))
        ax.fill_between(queries, mean - error, mean + error, color=line.get_color(), alpha=0.2)
    ax.set(xlabel="queries", ylabel=metric)
    ax.legend()
    return ax


def plot_boundary(model: Learner | Model, X: Any, ax: "Axes | None" = None) -> "Axes":
    """Draws a model's decisions over the range of X, which has two numeric features.

    The shade is the probability of the positive class. With more than two classes it is the highest
    probability, and in a regression it is the value. A Learner's answered queries are ringed.
    """
    if not isinstance(model, Learner | Model):
        raise ValueError("model must be a Learner or a Model, such as an estimator's model_")
    named = isinstance(X, pd.DataFrame)
    if len(model.features) != 2 or (named and not set(model.features) <= set(map(str, X.columns))):
        raise ValueError(f"the features are {model.features}; a boundary needs two numeric ones")
    points = _points(X, model.features)
    low, high = np.nanmin(points, axis=0), np.nanmax(points, axis=0)
    mesh = np.meshgrid(*np.linspace(low - (high - low) / 20, high + (high - low) / 20, 200).T)
    at = model._predict(np.column_stack([side.ravel() for side in mesh]))

    ax = _axes(ax)
    p = at["probabilities"]
    if not model._has_classes():
        shade, title, levels = at["value"], "value", None
    elif p.shape[1] == 2:
        shade, title, levels = p[:, 1], f"P({model.classes[1]})", np.linspace(0, 1, 11)
    else:
        shade, title, levels = p.max(axis=1), "P(decision)", np.linspace(0, 1, 11)
    field = ax.contourf(*mesh, shade.reshape(200, 200), levels, cmap="coolwarm", alpha=0.6)
    ax.figure.colorbar(field, ax=ax, label=_literal(title))
    for decision in np.unique(at["decisions"])[1:]:
        region = (at["decisions"] == decision).reshape(200, 200)
        ax.contour(*mesh, region, [0.5], colors="black", linewidths=1)
    ax.scatter(*points.T, s=4, color="grey")
    if isinstance(model, Learner):
        told = model.history.query("state == 'labelled'")
        pool, kind = model._arguments[0], model._queries.kind
        if kind == BOX or (kind == POOL and not is_path(pool)):
            rings = told.iloc[:, :2] if kind == BOX else _points(pool, model.features)[told["row"]]
            ax.scatter(
                *np.transpose(np.asarray(rings)), s=40, facecolors="none", edgecolors="black"
            )
    ax.set(xlabel=_literal(model.features[0]), ylabel=_literal(model.features[1]))
    return ax


def plot_calibration(evaluation: Evaluation, ax: "Axes | None" = None) -> "Axes":
    """Draws how often a class came true against the probability that the model claimed for it.

    A mark's area is in proportion to its number of rows. A calibrated model lies on the diagonal.
    """
    bins = evaluation.calibration
    ax = _axes(ax)
    ax.plot([0, 1], [0, 1], color="grey", linestyle="dashed")
    ax.scatter(bins["claimed"], bins["observed"], s=300 * bins["rows"] / bins["rows"].max())
    ax.set(xlabel="claimed probability", ylabel="observed share", aspect="equal")
    return ax


def _points(X: Any, features: list[str]) -> NDArray[np.float64]:
    if isinstance(X, pd.DataFrame):
        return X.rename(columns=str)[features].to_numpy(float, na_value=np.nan)
    return np.asarray(X, float)


def _literal(text: object) -> str:
    """Keeps matplotlib from reading a user's text as a formula."""
    return str(text).replace("$", r"\$")
