"""scikit-learn's estimators and scikit-activeml's strategy, against those libraries."""

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import prospect
from prospect.skactiveml import Lookahead


@parametrize_with_checks([prospect.GPClassifier(quiet=True), prospect.GPRegressor(quiet=True)])
def test_scikit_learns_checks(estimator, check):
    check(estimator)


def test_a_pipeline_is_searched_in_parallel(disc):
    pipeline = make_pipeline(StandardScaler(), prospect.GPClassifier(threads=1))
    search = GridSearchCV(pipeline, {"gpclassifier__cost_fn": [1, 1000]}, cv=2, n_jobs=2).fit(*disc)
    assert search.best_params_ == {"gpclassifier__cost_fn": 1}
    assert search.best_score_ > 0.9


def test_a_frame_needs_no_encoding(patients):
    x, y = patients.drop(columns=["name", "label"]), patients["label"]
    assert cross_val_score(prospect.GPClassifier(quiet=True), x, y, cv=3).mean() > 0.75


def test_the_regressors_doubt_covers_its_errors(disc):
    x, _ = disc
    values = np.sin(3 * x[:, 0]) * x[:, 1]
    noisy = values + np.random.default_rng(0).normal(0, 0.05, 200)
    mean, sd = prospect.GPRegressor().fit(x[:80], noisy[:80]).predict(x[80:], return_std=True)
    assert np.mean(np.abs(mean - values[80:]) < 2 * sd) > 0.8
    assert np.median(sd) < 0.05


def test_the_strategy_gives_a_learners_picks_in_scikit_activemls_loop(disc):
    from skactiveml.classifier import ParzenWindowClassifier

    x, truth = disc
    y = np.full(200, np.nan)
    for _ in range(5):
        picks = Lookahead(classes=[0, 1]).query(x, y, batch_size=6)
        assert_array_equal(picks, prospect.Learner(x, y).ask(6))
        y[picks] = truth[picks]
    parzen = ParzenWindowClassifier(classes=[0, 1], metric_dict={"gamma": 20}, random_state=0)
    assert parzen.fit(x, y).score(x, truth) > 0.8


@pytest.mark.parametrize("form", ["unlabelled", "indices", "samples"])
def test_the_utilities_have_the_shape_of_the_librarys_own(disc, form):
    from skactiveml.pool import RandomSampling

    x, truth = disc
    y = np.where(np.arange(200) < 20, np.where(truth, "in", "out"), "?")
    candidates = {"unlabelled": None, "indices": np.arange(50, 90), "samples": x[:30] / 2}[form]
    arguments = {"candidates": candidates, "batch_size": 3, "return_utilities": True}
    picks, ours = Lookahead(missing_label="?").query(x, y, **arguments)
    _, theirs = RandomSampling(missing_label="?", random_state=0).query(x, y, **arguments)
    assert ours.shape == theirs.shape
    assert_array_equal(np.isnan(ours[0]), np.isnan(theirs[0]))
    assert_array_equal(np.nanargmax(ours, axis=1), picks)
    assert np.isnan(ours[2, picks[:2]]).all()
