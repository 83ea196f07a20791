"""Compares strategies over repeated simulated runs."""

from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from . import _native
from ._calls import Caller
from ._requests import checked_keywords, keywords_of, make_request
from ._strategies import RegisteredStrategy, Strategy
from .model import read_result

_KEYWORDS = keywords_of(
    "study", without={"curves", "run_curves", "time_limit", "function", "command", "labels"}
) | {"seed", "threads", "quiet"}


class Study(pd.DataFrame):
    """The summary of a study, with a row for each strategy, as `prospect study` prints it.

    Attributes
    ----------
    curves : DataFrame
        The learning curves: the mean over the runs, its standard error `se` and the quartiles, for
        each `strategy`, `metric` and number of `queries`.
    run_curves : DataFrame
        Each metric, for each `strategy`, `run` and number of `queries`.
    """

    _metadata = ["curves", "run_curves"]
    curves: pd.DataFrame
    run_curves: pd.DataFrame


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
        Options of `prospect study`, with underscores: runs=20, queries=50, pool_size=200, batch=5.
        `test` takes a DataFrame with its labels, and `folds` a list of rows for each pool.
    """
    keywords = checked_keywords(options, _KEYWORDS)
    call = Caller(keywords.pop("threads", None), keywords.pop("quiet", False))
    if isinstance(strategies, str):
        strategies = strategies.split(",")
    elif callable(strategies):
        strategies = [strategies]
    listed = list(strategies.values() if isinstance(strategies, Mapping) else strategies)
    held = [RegisteredStrategy(one) if callable(one) else one for one in listed]
    specs = [one.spec if isinstance(one, RegisteredStrategy) else str(one) for one in held]
    titles = [spec.removeprefix("python:function=") for spec in specs]
    titles = list(strategies) if isinstance(strategies, Mapping) else titles

    request = make_request(X, y, {**keywords, "strategies": specs})
    if isinstance(X, str):
        request.operand = X
    tables = [read_result(text) for text in call(_native.study, request, call.monitor)]
    for table in tables:
        table["strategy"] = table["strategy"].replace(dict(zip(specs, titles, strict=True)))
    result = Study(tables[0])
    result.curves, result.run_curves = tables[1:]
    return result
