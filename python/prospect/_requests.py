"""Turns keywords, arrays and DataFrames into the arguments of the engine, which checks them."""

import difflib
import os
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from . import _native
from ._labels import label_list, require_same_order, text_of

Path = str | os.PathLike[str]

# A string for one of these is split at commas, as on the command line. A list is taken as it is.
_LISTS = {"ignore", "use", "categorical", "classes", "strategies"}
# The command line takes these once for each value.
_REPEATED = {"unlabelled", "skip_label"}
_TABLES = {"targets", "test"}
_FLAGS = {"relevance", "match_case", "no_header", "new_classes", "allow_repeats"}


def keywords_of(command: str, *, without: Collection[str]) -> set[str]:
    """Returns a command's options as keywords, with underscores in place of hyphens."""
    return {name.replace("-", "_") for name in _native.options_of(command)} - set(without)


def checked_keywords(keywords: Mapping[str, Any], known: Collection[str]) -> dict[str, Any]:
    """Returns the keywords that are not None. Raises TypeError at an unknown one."""
    for keyword in keywords:
        if keyword not in known:
            close = difflib.get_close_matches(keyword, known, 1)
            raise TypeError(f"{keyword} is no keyword" + (f"; {close[0]} is" if close else ""))
    return {keyword: value for keyword, value in keywords.items() if value is not None}


def is_path(value: Any) -> bool:
    return isinstance(value, str | os.PathLike)


def path_text(path: Any) -> str:
    """Returns a path that cannot be taken for a held table's name, or for standard input."""
    if not is_path(path) or "\0" in (text := os.fsdecode(path)):
        raise ValueError(f"{path!r} is no path of a file")
    if text != text_of(text):
        raise ValueError(f"the path {text!r} is not UTF-8; rename the file")
    return text if "." in text or "/" in text else f"./{text}"


def make_request(X: Any, y: Any, keywords: Mapping[str, Any]) -> _native.Request:
    """Returns the request for the table X, with the labels y and the keywords as its options."""
    request = _native.Request()
    if y is not None and isinstance(X, pd.DataFrame):
        require_same_order(y, "y", X.index)
        label = str(keywords.get("label_column", "label")).lower()
        X = X.loc[:, [str(name).lower() != label for name in X.columns]]
    if X is not None:
        request.operand = hold_table(request, "X", X)
    if y is not None:
        request.set("labels", [path_text(y) if is_path(y) else _hold_labels(request, y)])
    for keyword, value in keywords.items():
        if keyword in _FLAGS and not isinstance(value, bool | np.bool_) and value != "true":
            raise ValueError(f"{keyword} is {value!r}; give True or False")
        if keyword not in _FLAGS or value:
            values = _option_values(request, keyword, value, keywords)
            request.set(keyword.replace("_", "-"), values)
    return request


def _option_values(
    request: _native.Request, keyword: str, value: Any, keywords: Mapping[str, Any]
) -> list[str]:
    """Returns the values of an option, and holds any table that it gives."""
    if keyword in _TABLES:
        return [hold_table(request, keyword, value)]
    if keyword in {"bounds", "cost_matrix", "folds", "checkpoint"} and is_path(value):
        return [path_text(value)]
    if keyword == "bounds":
        return [hold_table(request, keyword, _bounds_frame(value))]
    if keyword == "cost_matrix":
        return [hold_table(request, keyword, _cost_frame(value, keywords.get("classes")))]
    if keyword == "folds":
        lines = [" ".join(map(str, whole_numbers(fold, "a fold"))) for fold in value]
        return [hold_table(request, keyword, pd.DataFrame({"rows": lines}))]
    if keyword in _LISTS and isinstance(value, str):
        return text_of(value).split(",")
    is_many = isinstance(value, Iterable) and not isinstance(value, str | bytes)
    texts = [text_of(one) for one in (value if is_many and np.ndim(list(value)) else [value])]
    return texts if keyword in _LISTS | _REPEATED else [",".join(texts)]


def hold_table(request: _native.Request, name: str, table: Any) -> str:
    """Gives the request an array or a DataFrame, and returns the name that stands for it."""
    if is_path(table):
        return path_text(table)
    if not isinstance(table, pd.DataFrame):
        table = _array_or_frame(name, table)
    if isinstance(table, np.ndarray):
        request.hold_array(name, table)
        return name
    if 0 in table.shape:
        raise ValueError(f"{name} has the shape {table.shape}; give at least one row and column")
    columns = [column for _, column in table.items()]
    numeric_categories = [
        i
        for i, column in enumerate(columns)
        if isinstance(column.dtype, pd.CategoricalDtype)
        and column.dtype.categories.dtype.kind in "iuf"
    ]
    names = [str(heading) for heading in table.columns]
    cells = [_cells(column) for column in columns]
    request.hold_frame(name, len(table), names, cells, numeric_categories)
    return name


def _array_or_frame(name: str, table: Any) -> NDArray[Any] | pd.DataFrame:
    """Returns the table as an array of floats, or as a DataFrame if it may hold text. An array of
    float64 or float32 is not copied, whatever its order and strides."""
    if hasattr(table, "to_pandas"):  # Polars and Arrow.
        return table.to_pandas()
    if isinstance(table, np.ma.MaskedArray):
        table = np.ma.filled(table.astype(float), np.nan)
    try:
        array = np.asarray(table.toarray() if hasattr(table, "toarray") else table)
    except ValueError as error:
        raise ValueError(f"the rows of {name} differ in length; give a table") from error
    if array.ndim != 2 or array.dtype.kind not in "biufOUS":
        raise ValueError(
            f"{name} has the shape {array.shape} and the type {array.dtype}; give a table with a "
            "row for each sample: reshape(1, -1) makes one row, and reshape(-1, 1) one feature"
        )
    if array.dtype.kind in "OUS":
        return pd.DataFrame(array, columns=[f"x{i + 1}" for i in range(array.shape[1])])
    is_plain = array.dtype in (np.float64, np.float32) and array.flags.aligned
    whole_strides = all(stride % array.itemsize == 0 for stride in array.strides)
    return array if is_plain and whole_strides else array.astype(float)


def _cells(column: pd.Series) -> NDArray[np.float64] | list[str]:
    """Returns numbers where a float holds them exactly, and otherwise the text of a CSV file."""
    if column.dtype.kind == "m":
        column = column.dt.total_seconds()
    if column.dtype.kind in "iuf":
        numbers = np.array(column.to_numpy(float, na_value=np.nan))
        if column.dtype.kind == "f" or not (np.abs(numbers) > 2**53).any():
            return numbers
    values = column.astype(str) if column.dtype.kind == "M" else column
    return ["" if gap else text_of(one) for one, gap in zip(values, column.isna(), strict=True)]


def _hold_labels(request: _native.Request, y: Any) -> str:
    """Gives the request the labels as a table of one column, and returns that table's name."""
    texts = ["" if label is None else text_of(label) for label in label_list(y, "y")]
    request.hold_frame("y", len(texts), ["label"], [texts], [])
    return "y"


def _bounds_frame(bounds: Any) -> pd.DataFrame:
    """Returns the table that a file of bounds would hold."""
    if isinstance(bounds, pd.DataFrame):
        return bounds if "name" in bounds else bounds.rename_axis("name").reset_index()
    try:
        if not isinstance(bounds, Mapping):
            bounds = {f"x{i + 1}": side for i, side in enumerate(bounds)}
        return pd.DataFrame([{"name": name, **_side(side)} for name, side in bounds.items()])
    except (TypeError, IndexError) as error:
        raise ValueError(
            'for each parameter in bounds, give (lo, hi), (lo, hi, "log"), (lo, hi, "integer") or '
            '{"distribution": "normal", "mean": m, "sd": s}'
        ) from error


def _side(side: Any) -> Mapping[str, Any]:
    """Returns one parameter's cells in a table of bounds, by the names of their columns."""
    if not isinstance(side, Mapping):
        side = {("lo", "hi", "scale")[i]: value for i, value in enumerate(side)}
    if not side.keys() <= {"lo", "hi", "scale", "distribution", "mean", "sd"}:
        raise TypeError
    return side


def _cost_frame(costs: Any, classes: Any) -> pd.DataFrame:
    """Returns the table that a file of costs would hold, with a row for each true class."""
    if not isinstance(costs, pd.DataFrame):
        classes = classes.split(",") if isinstance(classes, str) else classes
        if classes is None or np.shape(costs) != (len(classes), len(classes)):
            raise ValueError(
                "cost_matrix needs a row and a column for each of `classes`, in that order; give "
                "classes too, or a DataFrame that is labelled with them"
            )
        costs = pd.DataFrame(np.asarray(costs), list(classes), list(classes))
    return costs.rename(index=text_of, columns=text_of).rename_axis("true class").reset_index()


def whole_numbers(values: Any, name: str) -> NDArray[np.int64]:
    """Returns the positions as an array of at least one dimension."""
    array = np.atleast_1d(list(values) if isinstance(values, set | frozenset) else values)
    if array.size > 0 and array.dtype.kind not in "iu":
        raise ValueError(f"{name} has the type {array.dtype}; give positions, as whole numbers")
    return array.astype(np.int64)
