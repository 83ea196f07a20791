"""A Learner's keywords: which there are, what they ask for, and which a checkpoint supplies."""

import json
import os
from typing import Any

from . import _native
from ._labels import Classes, classes_from_json
from ._queries import BOX, PAIRS, POOL, STREAM
from ._requests import Path, keywords_of, path_text

KEYWORDS = keywords_of("suggest", without={"all", "show", "function", "command"}) | {
    *("new_classes", "audit_share", "pairs", "rate", "length", "budget"),
    *("seed", "checkpoint", "threads", "quiet"),
}
# A checkpoint's group /options lacks these keywords, so Python stores them in the file as JSON.
RECORDED = (
    *("label_column", "id_column", "ignore", "use", "categorical", "missing", "no_header"),
    *("encoding", "unlabelled", "skip_label", "weight_column", "new_classes", "exclude", "budget"),
)


def kind_of(keywords: dict[str, Any]) -> str:
    """Returns the kind of run that the keywords ask for, and pops `anywhere` and `pairs`."""
    if keywords.pop("anywhere", False) and "bounds" not in keywords:
        raise ValueError("anywhere needs bounds")
    asked = {
        BOX: "bounds" in keywords,
        PAIRS: bool(keywords.pop("pairs", False)),
        STREAM: "rate" in keywords or "length" in keywords,
    }
    kinds = [kind for kind, is_asked in asked.items() if is_asked]
    if len(kinds) > 1:
        raise ValueError("bounds, pairs and rate each ask for another kind of query; give only one")
    return kinds[0] if kinds else POOL


def was_saved(path: Path) -> bool:
    """Returns whether the file exists and is not empty, or its previous version exists."""
    text = path_text(path)
    return (os.path.exists(text) and os.path.getsize(text) > 0) or os.path.exists(
        f"{text}.previous"
    )


def with_stored(path: Path, keywords: dict[str, Any]) -> tuple[str, dict[str, Any]]:
    """Returns the file's kind of run, and the keywords with the file's as their defaults."""
    facts = _native.describe_checkpoint(path_text(path))
    options = {name.replace("-", "_"): value for name, value in facts["options"].items()}
    options = {key: options[key] for key in options.keys() & KEYWORDS - {"bounds", "cost_matrix"}}
    if "threshold" in options:
        options.setdefault("learn_from", "classes")
    if options.get("strategy", "").startswith("python:") and "strategy" not in keywords:
        raise ValueError("the run's strategy was a Python function; give it as strategy again")
    recorded = json.loads(facts["keywords"])
    own = classes_from_json(recorded.pop("classes", [])) or Classes(facts["classes"], {}).values
    options |= {**recorded, "classes": own, **keywords}
    if len(options["classes"]) < len(own) and options.get("new_classes"):
        options["classes"] = own  # Answers have added classes to those that the caller knows.
    return facts["kind"], options
