"""Bayesian active learning: prospect says which sample to label next.

>>> learner = prospect.Learner(X, classes=["benign", "malignant"])
>>> rows = learner.ask(10)
>>> learner.tell(rows, my_labels(rows))
>>> learner.predict_proba(X_new)

Start with Learner. A Model predicts without the pool, study() compares strategies on a labelled
table, and GPClassifier and GPRegressor are the default model as scikit-learn estimators.
"""

from typing import TYPE_CHECKING, Any

from . import _native
from ._calls import Note
from ._strategies import Situation
from .learner import Appraisal, Learner, Recall, Share
from .model import Evaluation, Model
from .plots import plot_boundary, plot_calibration, plot_curves
from .studies import Study, study

if TYPE_CHECKING:
    from .estimators import GPClassifier, GPRegressor

__version__ = _native.version
__all__ = [
    "Appraisal",
    "Evaluation",
    "GPClassifier",
    "GPRegressor",
    "Learner",
    "Model",
    "Note",
    "Recall",
    "Share",
    "Situation",
    "Study",
    "plot_boundary",
    "plot_calibration",
    "plot_curves",
    "study",
]


def __getattr__(name: str) -> Any:
    # scikit-learn takes a second to import, so it is imported only for an estimator.
    if name in {"GPClassifier", "GPRegressor"}:
        from . import estimators

        return getattr(estimators, name)
    raise AttributeError(f"module 'prospect' has no attribute {name!r}")
