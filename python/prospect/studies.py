"""Compares strategies over repeated simulated runs."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from . import _native
from ._calls import Caller
from ._requests import given, keywords_of, make_request
from ._strategies import Registered, Strategy
from .model import read_result

_KEYWORDS = keywords_of(
    "study", without={"curves", "run_curves", "time_limit", "function", "command", "labels"}
) | {"seed", "threads", "quiet"}


class Study(pd.DataFrame):
    """The summary of a study, with a row for each strategy, as `prospect study` prints it."""

    _metadata = ["curves", "run_curves"]
    curves: pd.DataFrame  #: The mean, `se` and quartiles by `strategy`, `metric` and `queries`.
    run_curves: pd.DataFrame  #: Each metric by `strategy`, `run` and `queries`.


def study(
    X: Any,
    y: Any = None,
    strategies: str | Strategy | Iterable[str | Strategy] | Mapping[str, str | Strategy] = (
        "expected-cost"
    ),
    **options: Any,
) -> Study:
    """Simulates active learning on a labelled table, with the same pools for every strategy.

    Parameters
    ----------
    X, y
        The table and its labels, as for a Learner. X may also name a synthetic table: "ripley".
    strategies
        Names such as "bald", or functions of a Situation. A dict gives each a title of your own.
        "random" is always added.
    **options
        Those of `prospect study`, with underscores: runs=20, queries=50, pool_size=200, batch=5.
        `test` takes a DataFrame with its labels, and `folds` a list of rows for each pool.
    """
    keywords = given(options, _KEYWORDS)
    call = Caller(keywords.pop("threads", None), keywords.pop("quiet", False))
    if isinstance(strategies, str):
        strategies = strategies.split(",")
    elif callable(strategies):
        strategies = [strategies]
    listed = list(strategies.values() if isinstance(strategies, Mapping) else strategies)
    held = [Registered(one) if callable(one) else one for one in listed]
    specs = [one.spec if isinstance(one, Registered) else str(one) for one in held]
    titles = [spec.removeprefix("python:function=") for spec in specs]
    titles = list(strategies) if isinstance(strategies, Mapping) else titles

    request = make_request(X, y, {**keywords, "strategies": specs})
    if isinstance(X, str):
        request.operand = X
    tables = [read_result(text) for text in call(_native.study, request, call.watch)]
    for table in tables:
        table["strategy"] = table["strategy"].replace(dict(zip(specs, titles, strict=True)))
    result = Study(tables[0])
    result.curves, result.run_curves = tables[1:]
    return result
