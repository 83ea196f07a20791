"""Python functions as strategies. The engine knows each by a name, and calls score() with it."""

import re
import threading
import weakref
from collections.abc import Callable
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray


@dataclass(frozen=True)
class Situation:
    """What a strategy may know when it scores the candidates.

    A strategy is a function that takes a Situation, and returns a score for each of `candidates`
    or for every row of the pool. The candidate with the highest score is chosen.

    With more than two classes, the function is called for each class against the rest. It may be
    called from several threads, and should draw any random numbers from `seed`.
    """

    features: NDArray[np.float64]  #: The whole pool, after scaling.
    labelled: NDArray[np.int64]  #: The labelled rows, in the order of their labels.
    labels: NDArray[np.int32]  #: Their labels: 1 if positive, and otherwise 0.
    waiting: NDArray[np.int64]  #: The rows whose labels are awaited.
    candidates: NDArray[np.int64]  #: The rows that may be chosen.
    p: NDArray[np.float64]  #: The probability that each row of the pool is positive.
    latent_mean: NDArray[np.float64]  #: The posterior mean of the latent function at each row.
    latent_variance: NDArray[np.float64]  #: Its posterior variance at each row.
    threshold: float  #: The probability from which positive is the cheaper decision.
    seed: int  #: The seed for this step's random numbers.


Strategy = Callable[[Situation], ArrayLike]


class RegisteredStrategy:
    """A user's strategy under a unique name. The engine can call it while this object lives."""

    def __init__(self, function: Strategy) -> None:
        self.function = function
        self.title: str = getattr(function, "__name__", type(function).__name__)
        self.failure: BaseException | None = None
        stem = re.sub(r"\W", "", self.title)
        names = (f"{stem}{i or ''}" for i in count())
        with _naming:
            name = next(name for name in names if name not in _registered)
            _registered[name] = self
        self.spec = f"python:function={name}"


_registered: "weakref.WeakValueDictionary[str, RegisteredStrategy]" = weakref.WeakValueDictionary()
_naming = threading.Lock()
_thread = threading.local()


def is_scoring() -> bool:
    """Returns whether this thread is within a user's strategy."""
    return getattr(_thread, "is_scoring", False)


def score(name: str, *fields: Any) -> list[float] | None:
    """Returns the candidates' scores, or None if the strategy is gone or has failed. Its exception
    is kept for cause_of(). The engine calls this, with the fields of a Situation."""
    strategy, situation = _registered.get(name), Situation(*fields)
    if strategy is None:
        return None
    _thread.is_scoring = True
    try:
        scores = np.asarray(strategy.function(situation), float)
        if scores.shape == situation.p.shape:
            scores = scores[situation.candidates]
        if scores.shape != situation.candidates.shape or np.isnan(scores).any():
            raise ValueError(
                f"the strategy {strategy.title} gave scores of shape {scores.shape}; give a number "
                f"for each of the {len(situation.candidates)} candidates, and no NaN"
            )
        return list(scores.tolist())
    except BaseException as error:
        strategy.failure = error
        return None
    finally:
        _thread.is_scoring = False


def cause_of(error: RuntimeError) -> BaseException:
    """Returns the user's own exception if the engine's error stands for one."""
    named = re.search(r"a Python strategy failed: (\w*)", str(error))
    strategy = _registered.get(named[1]) if named else None
    if strategy is None or strategy.failure is None:
        return error
    failure, strategy.failure = strategy.failure, None
    return failure
