"""Converts queries, which are rows, pairs of rows or points, to and from the engine's form."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ._labels import require_same_order
from ._requests import whole_numbers

# The kinds of run, as a checkpoint names them.
POOL, BOX, PAIRS, STREAM = "run", "anywhere run", "compare run", "stream"


@dataclass
class Queries:
    """Converts the queries of one Learner."""

    kind: str  #: POOL, BOX, PAIRS or STREAM.
    features: list[str]
    index: pd.Index | None  #: The index of the pool, if that is a DataFrame.

    def to_native(self, queries: Any) -> tuple[list[list[int]], list[list[float]]]:
        """Returns the rows of each query, and the point of each. One of the two lists is empty."""
        if self.kind == BOX:
            return [], self._shaped(self._points(queries), len(self.features), "a point").tolist()
        is_named = self.index is not None and not self.index.equals(pd.RangeIndex(len(self.index)))
        if is_named and isinstance(queries, pd.Index):
            raise ValueError("queries is an index; give positions, as X.index.get_indexer() does")
        rows = whole_numbers(queries, "queries")
        if self.kind == PAIRS:
            return self._shaped(rows, 2, "a pair").tolist(), []
        return self._shaped(rows[:, None] if rows.ndim == 1 else rows, 1, "a row").tolist(), []

    def require_order(self, rows: list[int], labels: Any) -> None:
        """Refuses a Series whose index has the rows, or their names in X, in another order."""
        if not isinstance(labels, pd.Series) or isinstance(labels.index, pd.RangeIndex):
            return
        if self.index is not None and all(0 <= row < len(self.index) for row in rows):
            if labels.index.equals(self.index[rows]) or labels.index.equals(pd.Index(rows)):
                return
            require_same_order(labels, "labels", self.index[rows])
        require_same_order(labels, "labels", pd.Index(rows))

    def array(self, columns: dict[str, NDArray[Any]]) -> NDArray[Any]:
        """Returns the engine's queries as ask() does."""
        if self.kind == BOX:
            return columns["points"].reshape(-1, len(self.features))
        return columns["rows"].reshape(-1, 2) if self.kind == PAIRS else columns["rows"]

    def frame(self, columns: dict[str, NDArray[Any]]) -> pd.DataFrame:
        """Returns the engine's queries and their other columns as a DataFrame."""
        names = {BOX: self.features, PAIRS: ["row_a", "row_b"]}.get(self.kind, ["row"])
        frame = pd.DataFrame(self.array(columns).reshape(-1, len(names)), columns=names)
        for name, values in columns.items():
            if name not in {"rows", "points"}:
                frame[f"query_{name}" if name in names else name] = values
        return frame

    def _points(self, queries: Any) -> NDArray[np.float64]:
        try:
            if hasattr(queries, "keys"):  # A DataFrame, a Series or a dict.
                queries = np.transpose([queries[name] for name in self.features])
            return np.atleast_1d(np.asarray(queries, float))
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"in queries, give a number for each of {self.features}") from error

    @staticmethod
    def _shaped(array: NDArray[Any], width: int, what: str) -> NDArray[Any]:
        """Returns the array with a row of `width` numbers for each query, or raises ValueError."""
        if array.size > 0 and (array.ndim > 2 or (array.shape[-1] != width and width > 1)):
            raise ValueError(f"queries has the shape {array.shape}, but {what} has {width} numbers")
        if array.size > 0 and array.ndim == 2 and array.shape[1] != width:
            raise ValueError(f"queries has the shape {array.shape}; give a list of them")
        return array.reshape(-1, width)
