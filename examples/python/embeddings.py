"""Learns from 60 labels which of Python's modules a line of documentation comes from.

The sentence model is that of embed.py, which says what to install.
"""

import importlib
import inspect

import numpy as np
from embed import embed

import prospect

MODULES = [
    "calendar",
    "logging",
    "math",
    "operator",
    "socket",
    "statistics",
    "threading",
    "zipfile",
]


def summaries(module: str) -> list[str]:
    """Returns the first line of the documentation of each function and method."""
    members = [one for _, one in inspect.getmembers(importlib.import_module(module))]
    classes = [one for one in members if inspect.isclass(one) and one.__module__ == module]
    members += [method for one in classes for method in vars(one).values()]
    texts = (inspect.getdoc(one) for one in members if inspect.isroutine(one))
    return sorted({text.splitlines()[0] for text in texts if text})


source_of = {line: module for module in MODULES for line in summaries(module)}
truth = np.array(list(source_of.values()))

learner = prospect.Learner(embed(list(source_of)), classes=MODULES)
for _ in range(6):
    rows = learner.ask(10)
    learner.tell(rows, truth[rows])  # A person would read these ten lines.

unread = np.setdiff1d(np.arange(len(truth)), learner.history["row"])
print(f"{len(unread)} lines were never read.")
print(f"accuracy: {np.mean(learner.predict()[unread] == truth[unread]):.2f}")
