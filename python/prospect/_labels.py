"""Converts labels between the user's own values and the text by which the engine knows them."""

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
    """Refuses a Series that has `index` in another order, as labels are matched by position."""
    if not isinstance(labels, pd.Series) or labels.index.equals(index):
        return
    if len(labels) == len(index) and set(labels.index) == set(index):
        raise ValueError(
            f"the index of {name} names the rows in another order; reorder it with .loc, or give "
            f"{name}.to_numpy() if the positions are right"
        )


def _serialisable(value: Any) -> Any:
    """Returns a number, a list or a text in place of a value that JSON cannot hold."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return list(value) if isinstance(value, set | range | pd.Index | pd.Series) else str(value)


def to_json(keywords: dict[str, Any]) -> str:
    return json.dumps(keywords, default=_serialisable)


def classes_from_json(values: list[Any]) -> list[Any]:
    """Returns stored classes with their tuples back, which JSON has turned into lists."""
    return [tuple(value) if isinstance(value, list) else value for value in values]


class Classes:
    """The engine's names for the classes, and beside each the value that the user gave."""

    def __init__(self, names: Sequence[str], own: dict[int, Any]) -> None:
        """`own` has the user's values by the number of their class. The value of any other class
        is parsed from its name, as the same type if that is possible."""
        like = type(next(iter(own.values()))) if own else _infer_type(names)
        self.names = list(names)
        self.values = [own[i] if i in own else _parse(name, like) for i, name in enumerate(names)]

    def array(self) -> NDArray[Any]:
        """Returns the values, as an array of objects unless they are scalars of one type."""
        if len({type(value) for value in self.values}) == 1 and np.isscalar(self.values[0]):
            return np.array(self.values)
        return np.fromiter(self.values, object, len(self.values))

    def texts(self, labels: Iterable[Any], of_numbers: bool) -> list[str]:
        """Returns each label as the engine spells it. If `of_numbers`, a number is a measurement,
        even if it equals the value of a class."""
        names = dict(zip(self.values, self.names, strict=True))

        def spelt(label: Any) -> str:
            if label is None:
                return ""
            is_measured = of_numbers and isinstance(label, numbers.Real)
            if getattr(label, "__hash__", None) is None:
                raise ValueError(f"a label is {label!r}; give one value for each query")
            return text_of(label) if is_measured or label not in names else names[label]

        return [spelt(label) for label in labels]


def _infer_type(names: Sequence[str]) -> type:
    """Returns int or bool if the names all spell one, and otherwise str."""
    if all(re.fullmatch(r"0|-?[1-9]\d*", name) for name in names):
        return int
    return bool if {name.lower() for name in names} == {"false", "true"} else str


def _parse(name: str, like: type) -> Any:
    """Returns a class's name as a truth value or a whole number of that type, or else as it is."""
    if issubclass(like, bool | np.bool_):
        return like(name.lower() == "true")
    is_whole = re.fullmatch(r"-?\d+", name)
    return like(name) if is_whole and issubclass(like, int | float | np.number) else name
