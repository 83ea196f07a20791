"""Asking and telling."""

import enum
import itertools

import numpy as np
import pandas as pd
import pytest
from conftest import teach
from numpy.testing import assert_allclose, assert_array_equal

import prospect


class Verdict(enum.Enum):
    OUT = 1
    IN = 2


@pytest.mark.parametrize(
    "classes",
    [[0, 1], [7, -3], [False, True], ["no", "sí"], [0.5, 1.5], ["0", "1"], list(Verdict)],
    ids=str,
)
def test_labels_come_back_in_the_users_type(disc, classes):
    x, y = disc
    learner = teach(prospect.Learner(x, classes=classes), [classes[k] for k in y])
    decided = learner.predict([[0, 0], [0.95, 0.95]]).tolist()
    assert decided == classes[::-1]
    assert [type(one) for one in decided] == [type(one) for one in classes]
    assert learner.history["label"].tolist() == [classes[k] for k in y[learner.history["row"]]]


def test_the_classes_are_taken_from_y(disc):
    x, y = disc
    labels = pd.Series(np.where(y, "yes", "no"), index=range(500, 700)).where(np.arange(200) < 30)
    learner = prospect.Learner(x, labels)
    assert learner.classes.tolist() == ["no", "yes"]
    assert learner.ask(20).min() >= 30


def test_queries_wait_until_they_are_answered_or_skipped(disc):
    x, y = disc
    learner = prospect.Learner(x)
    first, second = learner.ask(3), learner.ask(2)
    assert len({*first, *second}) == 5
    learner.tell(first[1], y[first[1]])
    learner.skip(first[0])
    assert_array_equal(learner.pending, [first[2], *second])
    assert learner.history["state"].tolist() == ["labelled", "skipped"] + 3 * ["pending"]
    assert sorted(learner.ask(1000)) == sorted(set(range(200)) - {*first, *second})
    assert len(learner.ask()) == 0


def test_undo_brings_back_the_earlier_model(disc):
    x, y = disc
    learner = teach(prospect.Learner(x), y, rounds=2)
    before, row = learner.predict_proba(x), learner.ask()
    learner.tell(row, 1 - y[row])
    assert np.abs(learner.predict_proba(x) - before).max() > 0.01
    learner.undo()
    assert_allclose(learner.predict_proba(x), before, atol=1e-6)
    assert_array_equal(learner.pending, row)


def test_a_cost_matrix_decides(disc):
    x, _ = disc
    y = np.array(["a", "b", "c"])[np.digitize(x[:, 0], [-0.3, 0.3])]
    costs = np.array([[0, 1, 1], [9, 0, 9], [1, 1, 0]])
    learner = teach(prospect.Learner(x, classes=["a", "b", "c"], cost_matrix=costs), y)
    cheapest = (learner.predict_proba(x) @ costs).argmin(axis=1)
    assert_array_equal(learner.predict(x), learner.classes[cheapest])


def test_a_new_class_is_taken_on_request(disc):
    x, y = disc
    learner = teach(prospect.Learner(x, classes=[0, 1], new_classes=True), y, rounds=1)
    learner.tell(learner.ask(), [5])
    assert learner.classes.tolist() == [0, 1, 5]
    assert learner.predict_proba(x).shape == (200, 3)


def test_a_regression_learns_the_function(disc):
    x, _ = disc
    values = np.sin(2 * x[:, 0]) + x[:, 1]
    learner = teach(prospect.Learner(x, goal="regress"), values)
    assert_allclose(learner.predict(x), values, atol=0.03)
    assert learner.predict_value(x)[1].max() < 0.1


def test_a_box_gives_the_share_and_keeps_to_its_sides():
    learner = prospect.Learner(bounds=[(0, 1), (0, 1)], threshold=1.5, draws=4096)
    for _ in range(5):
        points = learner.ask(4)
        assert ((points >= 0) & (points <= 1)).all()
        learner.tell(points, points.sum(axis=1))
    assert learner.share().value == pytest.approx(1 / 8, abs=0.005)
    learner.tell_crash(learner.ask())
    assert learner.history["state"].iloc[-1] == "skipped"


def test_pairs_give_the_order_of_preference():
    utility = np.linspace(0, 1, 12)
    learner = prospect.Learner(utility[:, None], pairs=True)
    for _ in range(8):
        pairs = learner.ask(2)[:, ::-1]  # Either order may be answered.
        learner.tell(pairs, utility[pairs[:, 0]] > utility[pairs[:, 1]])
    assert np.corrcoef(learner.standings()["row"], np.arange(12))[0, 1] < -0.9


def test_a_stream_keeps_to_its_budget(disc):
    x, y = disc
    learner = prospect.Learner(x[:50], length=150, budget=20)
    for start in range(50, 200, 10):
        accepted = learner.offer(x[start : start + 10])
        learner.tell(accepted, y[50 + accepted])
    assert len(learner.history) == 20
    assert np.mean(learner.predict(x) == y) > 0.75


def test_a_search_establishes_its_recall(disc):
    x, _ = disc
    y = (x[:, 0] > 0.7).astype(int)
    learner = teach(prospect.Learner(x, goal="find"), y, rounds=18, batch=10)
    assert learner.recall().found == y.sum()
    assert learner.recall().established > 0.9


def test_an_audit_is_never_asked_for_and_fitted_rows_are_refused(disc):
    x, y = disc
    learner = prospect.Learner(x)
    audit = learner.draw_audit(100)
    told = teach(learner, y).history.query("state == 'labelled'")["row"]
    assert not set(audit) & set(told)
    accuracy = learner.evaluate(x[audit], y[audit]).loc["accuracy", "value"]
    assert accuracy == pytest.approx(np.mean(learner.predict(x[audit]) == y[audit]))
    with pytest.raises(ValueError, match="fitted"):
        learner.evaluate(x, y)


def test_a_model_stays_as_it_was(disc):
    x, y = disc
    learner = teach(prospect.Learner(x), y, rounds=2)
    model, before = learner.model(), learner.predict_proba(x)
    teach(learner, y, rounds=1)
    assert_array_equal(model.predict_proba(x), before)
    assert not np.array_equal(learner.predict_proba(x), before)


def test_columns_are_found_by_name(patients):
    learner = prospect.Learner(patients, id_column="name", classes="benign,malignant", quiet=True)
    reordered = patients[patients.columns[::-1]].drop(columns="label")
    assert_allclose(learner.predict_proba(reordered), learner.predict_proba(), atol=1e-9)


def test_a_function_is_a_strategy(disc):
    x, y = disc
    learner = prospect.Learner(x, strategy=lambda at: at.features[:, 0])
    assert_array_equal(learner.ask(3), np.argsort(-x[:, 0])[:3])


def test_no_strange_value_can_crash_the_interpreter(disc):
    x, y = disc
    strange = [
        None,
        -1,
        0,
        2**70,
        1e300,
        np.nan,
        "",
        "x\0",
        "\udc80",
        b"\xff",
        [],
        [[]],
        {},
        [None],
    ]
    strange += [
        [-1],
        [10**9],
        [[1, 2], [3]],
        np.zeros((2, 2, 2)),
        np.full((3, 2), np.inf),
        object(),
    ]
    keywords = "classes batch cost_fn cost_matrix seed strategy threshold bounds targets pca"
    keywords += " length_scale exclude pending ignore id_column rate threads pairs positive"
    learners = [
        prospect.Learner(x[:20], quiet=True, **kind)
        for kind in ({}, {"pairs": True}, {"rate": 0.5}, {"bounds": [(-1, 1), (-1, 1)]})
    ]
    calls = [lambda v: prospect.Learner(v).ask(), lambda v: prospect.Learner(x, v).ask()]
    calls += [
        lambda v, key=key: prospect.Learner(x[:20], **{"quiet": True, key: v}).ask()
        for key in keywords.split()
    ]
    for learner, name in itertools.product(learners, ["skip", "appraise", "predict", "offer"]):
        calls.append(getattr(learner, name))
    for learner in learners:
        calls += [lambda v, it=learner: it.tell(v, 1), lambda v, it=learner: it.tell(0, v)]
    outcomes = set()
    for call, value in itertools.product(calls, strange):
        try:
            call(value)
            outcomes.add("done")
        except ValueError as error:
            assert "--" not in str(error)
            outcomes.add("refused")
    assert outcomes == {"done", "refused"}
    assert all(np.isfinite(learner.risk()) for learner in learners)


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"cost_fn": -1}, "cost_fn"),
        ({"length_scale": [1, 2, 3]}, "length_scale"),
        ({"strategy": "best"}, "strategy"),
        ({"id_column": "who"}, "id_column"),
        ({"exclude": [200]}, "exclude"),
        ({"noise_variance": 1}, 'learn_from="values"'),
        ({"y": [0, 1]}, r"\by\b"),
        ({"cost_matrix": np.eye(3), "classes": [0, 1]}, "cost_matrix"),
        ({"bounds": {"x1": (2, 1), "x2": (0, 1)}}, "bounds"),
    ],
)
def test_a_bad_option_is_named_by_its_keyword(disc, options, named):
    with pytest.raises(ValueError, match=named) as raised:
        prospect.Learner(disc[0], **options).ask()
    assert "--" not in str(raised.value)


def test_an_unknown_keyword_gets_a_suggestion(disc):
    with pytest.raises(TypeError, match="cost_fn is"):
        prospect.Learner(disc[0], costfn=2)


def test_a_bad_answer_loses_nothing(disc):
    x, _ = disc
    learner = prospect.Learner(x, classes=["benign", "malignant"])
    rows = learner.ask(2)
    with pytest.raises(ValueError, match="malginant"):
        learner.tell(rows, ["benign", "malginant"])
    with pytest.raises(ValueError, match="200"):
        learner.tell([rows[0], 200], ["benign", "benign"])
    assert_array_equal(learner.pending, rows)


def test_labels_that_contradict_their_positions_are_refused(disc):
    pool = pd.DataFrame(disc[0], index=np.random.default_rng(0).permutation(200) + 1000)
    y, rows = pd.Series(disc[1], pool.index), [9, 4, 7]
    with pytest.raises(ValueError, match="another order"):
        prospect.Learner(pool, y.sort_index())
    learner = prospect.Learner(pool)
    for labels in (y.iloc[rows[::-1]], pd.Series([0, 1, 1], sorted(rows)), dict.fromkeys(rows, 1)):
        with pytest.raises(ValueError, match="order"):
            learner.tell(rows, labels)
    with pytest.raises(ValueError, match="positions"):
        learner.tell(pool.index[rows], [0, 1, 1])
    learner.tell(rows, y.iloc[rows])
    assert learner.history["label"].tolist() == disc[1][rows].tolist()


def test_a_duration_is_a_number(disc):
    x, y = disc
    waits = pd.DataFrame({"wait": pd.to_timedelta(x[:, 0], "h"), "other": x[:, 1]})
    assert np.mean(prospect.Learner(waits[:80], y[:80]).predict(waits) == y) > 0.9


def test_a_note_is_a_warning_at_the_users_line(patients):
    with pytest.warns(prospect.Note, match="dose") as notes:
        prospect.Learner(patients, id_column="name", classes="benign,malignant")
    assert notes[0].filename == __file__
