"""The engine knows a class by its text. These keep the user's own value for each."""

import json
import numbers
import re
from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray


def text_of(value: Any) -> str:
    """Returns the value as a CSV file would hold it, with every digit of a float."""
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, float | np.floating):
        return repr(float(value))
    return str(value).encode(errors="backslashreplace").decode()


def label_list(labels: Any, name: str) -> list[Any]:
    """Returns a label or several as a list, with None for each that is missing."""
    if isinstance(labels, Mapping | Set):
        raise ValueError(f"{name} is a {type(labels).__name__}; give a list, in the rows' order")
    if isinstance(labels, str | bytes) or not isinstance(labels, Iterable):
        labels = [labels]
    if hasattr(labels, "shape") and not isinstance(labels, pd.Series | pd.Index):
        labels = np.atleast_1d(labels)
        if labels.size != len(labels):
            raise ValueError(f"{name} has the shape {labels.shape}; give one label for each row")
        labels = labels.ravel()
    values = list(labels)
    gaps = pd.isna(np.fromiter(values, object, len(values)))
    return [None if gap else value for value, gap in zip(values, gaps, strict=True)]


def require_same_order(labels: Any, name: str, index: pd.Index) -> None:
    """Labels count by position, so this refuses a Series that has the index in another order."""
    if not isinstance(labels, pd.Series) or labels.index.equals(index):
        return
    if len(labels) == len(index) and set(labels.index) == set(index):
        raise ValueError(
            f"the index of {name} names the rows in another order; reorder it with .loc, or give "
            f"{name}.to_numpy() if the positions are right"
        )


def plain(value: Any) -> Any:
    """Returns what JSON holds for a value that it does not know."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(value) if isinstance(value, set | range | pd.Index | pd.Series) else str(value)


def to_json(keywords: dict[str, Any]) -> str:
    return json.dumps(keywords, default=plain)


class Classes:
    """The engine's names for the classes, and beside each the value that the user gave."""

    def __init__(self, names: Sequence[str], own: dict[int, Any]) -> None:
        """`own` has the user's values by their number. The others are made to resemble them."""
        like = type(next(iter(own.values()))) if own else _evident_type(names)
        self.names = list(names)
        self.values = [own[i] if i in own else _read(name, like) for i, name in enumerate(names)]

    def array(self) -> NDArray[Any]:
        if len({type(value) for value in self.values}) == 1 and np.isscalar(self.values[0]):
            return np.array(self.values)
        return np.fromiter(self.values, object, len(self.values))

    def texts(self, labels: Iterable[Any], of_numbers: bool) -> list[str]:
        """Returns each label as the engine spells it. A measured number is never a class's name."""
        names = dict(zip(self.values, self.names, strict=True))

        def spelt(label: Any) -> str:
            if label is None:
                return ""
            is_measured = of_numbers and isinstance(label, numbers.Real)
            if getattr(label, "__hash__", None) is None:
                raise ValueError(f"a label is {label!r}; give one value for each query")
            return text_of(label) if is_measured or label not in names else names[label]

        return [spelt(label) for label in labels]


def _evident_type(names: Sequence[str]) -> type:
    if all(re.fullmatch(r"0|-?[1-9]\d*", name) for name in names):
        return int
    return bool if {name.lower() for name in names} == {"false", "true"} else str


def _read(name: str, like: type) -> Any:
    if issubclass(like, bool | np.bool_):
        return like(name.lower() == "true")
    is_whole = re.fullmatch(r"-?\d+", name)
    return like(name) if is_whole and issubclass(like, int | float | np.number) else name
