"""Python and the program give the same picks and the same numbers."""

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, read_csv
from numpy.testing import assert_allclose, assert_array_equal

import prospect

CLASSES = "benign,malignant"


def partly_labelled(table, count=20):
    table = table.assign(label=table["label"].where(table.index < count))
    table.to_csv("pool.csv", index=False)
    return table


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"cost_fn": 5},
        {"goal": "find"},
        {"strategy": "bald"},
        {"strategy": "random", "seed": 7},
        {"length_scale": 1.5, "signal_variance": 4},
        {"ignore": "age", "pca": 3},
    ],
    ids=str,
)
def test_a_frame_gets_the_picks_of_its_file(program, patients, options):
    options = {"id_column": "name", "classes": CLASSES, **options}
    learner = prospect.Learner(partly_labelled(patients), quiet=True, **options)
    predicted = program("predict", "pool.csv", **without(options, "strategy", "goal"))
    assert_array_equal(learner.predict_proba()[:, 1], predicted["p"])
    assert_array_equal(learner.predict(), predicted["label"])
    assert_array_equal(learner.ask(6), program("suggest", "pool.csv", batch=6, **options)["row"])


def without(options, *keys):
    return {key: value for key, value in options.items() if key not in keys}


def test_a_real_table_gets_the_same_scores(program):
    table = partly_labelled(read_csv(ROOT / "data" / "ionosphere.csv"), 40)
    ours, theirs = (
        prospect.Learner(table, quiet=True).rank(),
        program("suggest", "pool.csv", all=True),
    )
    assert_array_equal(ours[["row", "score"]], theirs[["row", "score"]])


@pytest.mark.parametrize(
    ("answer", "options"),
    [
        (lambda x: np.digitize(x[:, 0] + x[:, 1], [-0.6, 0, 0.6]), {}),
        (lambda x: np.exp(x[:, 0]) + x[:, 1] ** 2, {"threshold": 2}),
        (lambda x: np.exp(x[:, 0]) + x[:, 1] ** 2, {"goal": "regress"}),
    ],
    ids=["many classes", "threshold", "regression"],
)
def test_other_answers_get_the_same_picks(program, disc, answer, options):
    x, _ = disc
    table = partly_labelled(pd.DataFrame(x, columns=["a", "b"]).assign(label=answer(x)))
    learner = prospect.Learner(x, table["label"], **options)
    assert_array_equal(learner.ask(5), program("suggest", "pool.csv", batch=5, **options)["row"])


def test_pending_and_excluded_rows_and_targets(program, disc):
    x, y = disc
    table = partly_labelled(pd.DataFrame(x, columns=["a", "b"]).assign(label=y))
    targets = table[["a", "b"]].query("a > 0")
    targets.to_csv("targets.csv", index=False)
    pd.DataFrame({"row": [30, 31]}).to_csv("pending.csv", index=False)
    pd.DataFrame({"row": range(100, 200)}).to_csv("exclude.csv", index=False)
    files = {name: f"{name}.csv" for name in ("targets", "pending", "exclude")}
    learner = prospect.Learner(table, targets=targets, pending=[30, 31], exclude=range(100, 200))
    assert_array_equal(learner.ask(4), program("suggest", "pool.csv", batch=4, **files)["row"])


def test_a_loop_gives_the_history_of_a_run(program, disc):
    x, y = disc
    pd.DataFrame(x, columns=["a", "b"]).to_csv("pool.csv", index=False)
    np.savetxt("answers", y, "%d")
    oracle = 'sed -n "$((PROSPECT_ROW + 1))p" "$PWD/answers"'
    run = program("run", "pool.csv", oracle=oracle, budget=30, checkpoint="run.h5")
    learner = prospect.Learner(x)
    for _ in range(30):
        rows = learner.ask()
        learner.tell(rows, y[rows])
    assert_array_equal(learner.history["row"], run["row"])
    assert learner.risk() == run["risk"].iloc[-1]


def test_a_box_gets_the_same_points(program):
    known = pd.DataFrame(np.random.default_rng(3).uniform(1, 9, (12, 2)), columns=["a", "b"])
    known["label"] = known["a"] * known["b"]
    known.to_csv("known.csv", index=False)
    sides = {"name": ["a", "b"], "lo": 1, "hi": [10, 20], "scale": ["linear", "log"]}
    pd.DataFrame(sides).to_csv("bounds.csv", index=False)
    options = {"threshold": 30, "draws": 1024, "batch": 2}
    theirs = program("suggest", "known.csv", anywhere=True, bounds="bounds.csv", **options)
    learner = prospect.Learner(known, bounds={"a": (1, 10), "b": (1, 20, "log")}, **options)
    assert_allclose(learner.ask(), theirs[["a", "b"]], rtol=1e-12)


def test_evaluate_gives_the_same_intervals(program, patients):
    pool, test = partly_labelled(patients[:70], 40), patients[70:]
    test.to_csv("test.csv", index=False)
    options = {"id_column": "name", "classes": CLASSES}
    ours = prospect.Learner(pool, quiet=True, **options).evaluate(test)
    theirs = program("evaluate", "pool.csv", at="test.csv", **options).set_index("metric")
    pd.testing.assert_frame_equal(pd.DataFrame(ours), theirs)
    assert np.trace(ours.confusion) / 50 == pytest.approx(ours.loc["accuracy", "value"])


def test_a_study_gives_the_same_summary(program):
    options = {"runs": 2, "queries": 5, "pool_size": 40}
    ours = prospect.study("ripley", strategies=["bald", "uncertainty"], **options)
    theirs = program("study", "ripley", strategies="bald,uncertainty", **options)
    assert_array_equal(ours[["strategy", "mean_accuracy"]], theirs[["strategy", "mean_accuracy"]])


@pytest.mark.parametrize(
    "layout",
    [
        np.asfortranarray,
        lambda x: np.repeat(x, 2, axis=1)[:, ::2],
        lambda x: x[::-1].copy()[::-1],
        lambda x: x.astype(np.float32),
        lambda x: x.astype(">f8"),
        lambda x: x.tolist(),
        pd.DataFrame,
    ],
)
def test_the_layout_and_the_threads_change_nothing(disc, layout):
    x, y = disc[0].astype(np.float32).astype(float), np.where(np.arange(200) < 15, disc[1], np.nan)
    kept = x.copy()
    plain = prospect.Learner(x, y, threads=1).rank()
    pd.testing.assert_frame_equal(prospect.Learner(layout(x), y, threads=3).rank(), plain)
    assert_array_equal(x, kept)
