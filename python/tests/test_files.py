"""Checkpoints, models and pickles, and their exchange between Python and the program."""

import pickle
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, read_csv, teach
from numpy.testing import assert_allclose, assert_array_equal

import prospect

FIXTURES = ROOT / "tests" / "fixtures"


def stored(learner, x):
    learner.save("run.h5")
    return prospect.Learner.load("run.h5", x)


@pytest.mark.parametrize("revive", [stored, lambda one, _: pickle.loads(pickle.dumps(one))])
@pytest.mark.parametrize("kind", ["two", "many", "numbers"])
def test_a_learner_goes_on_as_if_it_had_never_stopped(disc, revive, kind):
    x, y = disc
    answers, options = {
        "two": (y == 1, {"classes": [False, True], "cost_fn": 3, "exclude": range(50)}),
        "many": (np.digitize(x[:, 0], [-0.3, 0.3]), {"classes": [0, 1, 2], "seed": 4}),
        "numbers": ((x**2).sum(axis=1), {"threshold": 0.6}),
    }[kind]
    learner = teach(prospect.Learner(x, **options), answers, rounds=4)
    learner.skip(learner.ask(3)[0])
    twin = revive(learner, x)
    assert_array_equal(twin.pending, learner.pending)
    assert twin.classes.dtype == learner.classes.dtype
    columns = ["row", "state", "label", "score"]
    histories = [teach(one, answers, rounds=2).history[columns] for one in (learner, twin)]
    pd.testing.assert_frame_equal(*histories)
    assert_array_equal(twin.predict_proba(x), learner.predict_proba(x))


@pytest.mark.parametrize("options", [{"pairs": True}, {"bounds": [(-1, 1), (-1, 1)]}], ids=str)
def test_pairs_and_boxes_are_pickled(disc, options):
    learner = prospect.Learner(disc[0][:20], **options)
    learner.tell(learner.ask(4), [True, False, True, False] if "pairs" in options else [1, 0, 1, 0])
    assert_array_equal(pickle.loads(pickle.dumps(learner)).ask(2), learner.ask(2))


def test_a_checkpoint_keeps_every_change(disc):
    x, y = disc
    first = teach(prospect.Learner(x, checkpoint="run.h5"), y, rounds=2)
    sent = first.ask(3)
    again = prospect.Learner(x, checkpoint="run.h5")
    assert len(again.history) == 15
    assert_array_equal(again.pending, sent)


def test_no_learner_overwrites_anothers_answers(disc):
    x, y = disc
    stale = teach(prospect.Learner(x, checkpoint="run.h5"), y, rounds=1)
    later = teach(prospect.Learner(x, checkpoint="run.h5"), y, rounds=1)
    with pytest.raises(OSError, match="not saved"):
        stale.ask()
    with pytest.raises(ValueError, match="this learner lacks"):
        prospect.Learner(x[:50]).save("run.h5")
    later.undo()
    assert (
        repr(prospect.Learner.load("run.h5", x)) == "<prospect.Learner: 11 labels told, 1 pending>"
    )


def test_a_checkpoints_path_is_fixed_and_checked_at_the_start(disc, monkeypatch, tmp_path):
    x, y = disc
    with pytest.raises(ValueError, match="elsewhere"):
        prospect.Learner(x, checkpoint="elsewhere/run.h5")
    learner = prospect.Learner(x, checkpoint="run.h5")
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    teach(learner, y, rounds=1)
    assert len(prospect.Learner.load(tmp_path / "run.h5", x).history) == 6


def test_what_has_changed_since_the_save_is_named(disc):
    x, y = disc
    known = np.where(np.arange(200) < 4, y, np.nan)
    prospect.Learner(x, known, cost_fn=2).save("run.h5")
    with pytest.warns(prospect.Note, match="196 of the labels"):
        prospect.Learner.load("run.h5", x, y)
    with pytest.raises(ValueError, match="made with `cost_fn`"):
        prospect.Learner.load("run.h5", x, cost_fn=3)


def test_another_pool_is_refused(disc):
    x, y = disc
    teach(prospect.Learner(x), y, rounds=1).save("run.h5")
    with pytest.raises(ValueError, match="features"):
        prospect.Learner.load("run.h5", x[::-1])


def test_a_file_of_another_kind_is_not_replaced(disc):
    Path("notes.txt").write_text("precious")
    with pytest.raises(ValueError, match="notes.txt"):
        prospect.Learner(disc[0]).save("notes.txt")
    assert Path("notes.txt").read_text() == "precious"


def test_a_campaign_moves_to_mpirun_and_back(program, patients):
    pool, answers = patients.drop(columns="label"), patients["label"]
    pool.to_csv("pool.csv", index=False)
    answers.to_csv("answers", index=False, header=False)
    options = {"id_column": "name", "classes": "benign,malignant", "cost_fn": 2}
    learner = teach(prospect.Learner(pool, quiet=True, **options), answers, rounds=8, batch=1)
    learner.save("run.h5")
    assert program("status", "run.h5")["labels"].item() == 8
    program("report", "run.h5", output="run.html")
    assert "<svg" in Path("run.html").read_text()

    oracle = 'sed -n "$((PROSPECT_ROW + 1))p" "$PWD/answers"'
    program("run", "pool.csv", ranks=2, oracle=oracle, budget=14, checkpoint="run.h5", **options)
    with pytest.raises(ValueError, match="this learner lacks"):
        learner.save("run.h5")
    back = prospect.Learner.load("run.h5", pool, quiet=True)
    teach(learner, answers, rounds=6, batch=1)
    assert_array_equal(back.history["row"], learner.history["row"])
    assert_array_equal(back.ask(3), learner.ask(3))


def test_a_model_moves_both_ways(program, patients):
    patients.to_csv("pool.csv", index=False)
    options = {"id_column": "name", "classes": "benign,malignant"}
    model = prospect.Learner(patients, quiet=True, **options).model()
    p = model.predict_proba(patients)
    model.save("ours.h5")
    assert_array_equal(program("predict", "pool.csv", model="ours.h5")["p"], p[:, 1])
    program("fit", "pool.csv", save="theirs.h5", **options)
    assert_array_equal(prospect.Model.load("theirs.h5", quiet=True).predict_proba(patients), p)
    assert_array_equal(pickle.loads(pickle.dumps(model)).predict_proba(patients), p)


def test_a_saved_model_keeps_classes_that_are_tuples(disc):
    x, y = disc
    classes = [("disc", "out"), ("disc", "in")]
    learner = teach(prospect.Learner(x, classes=classes), [classes[k] for k in y], rounds=2)
    learner.model().save("model.h5")
    assert prospect.Model.load("model.h5").classes.tolist() == classes


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", ["learned-two", "learned-three"])
def test_the_programs_released_checkpoints_open(version, name):
    folder = FIXTURES / f"version-{version}"
    shutil.copy(folder / f"{name}.h5", "run.h5")
    learner = prospect.Learner.load("run.h5", FIXTURES / "version-1" / f"{name}.csv", quiet=True)
    predicted = read_csv(folder / f"{name}-predicted.csv")
    assert_array_equal(learner.predict().astype(str), predicted["label"].astype(str))


def test_released_pickles_open():
    learner, model, x, p = pickle.loads((FIXTURES / "version-2" / "python.pickle").read_bytes())
    assert learner.classes.tolist() == ["out", "in"]
    assert repr(learner) == "<prospect.Learner: 12 labels told, 2 pending>"
    assert_allclose(learner.predict_proba(x), p, atol=1e-9)
    assert_allclose(model.predict_proba(x), p, atol=1e-9)


def test_a_model_takes_an_array_with_the_columns_that_its_learner_ignored():
    x = np.random.default_rng(0).normal(size=(40, 4))
    learner = prospect.Learner(x, x[:, 0] > 0, ignore=["x2", "x3"], quiet=True)
    assert_array_equal(learner.model().predict_proba(x), learner.predict_proba(x[:, [0, 3]]))
