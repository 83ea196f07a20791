"""Studies and plots."""

import numpy as np
import pytest
from conftest import teach
from matplotlib.figure import Figure
from numpy.testing import assert_allclose, assert_array_equal

import prospect


def margin(at):
    return -np.abs(at.p - at.threshold)


@pytest.fixture
def axes():
    return Figure().subplots()


def test_a_function_competes_like_the_strategy_that_it_copies(disc):
    result = prospect.study(*disc, [margin, "uncertainty"], runs=3, queries=8, pool_size=60)
    accuracy = result.set_index("strategy")["mean_accuracy"]
    assert accuracy.index.tolist() == ["margin", "uncertainty", "random"]
    assert accuracy["margin"] == accuracy["uncertainty"] != accuracy["random"]


def test_the_curves_are_drawn_under_the_users_titles(disc, axes):
    result = prospect.study(*disc, {"$5^ a label$": "bald"}, runs=2, queries=4, pool_size=40)
    line = prospect.plot_curves(result, ax=axes).lines[0]
    runs = result.run_curves.query("strategy != 'random'")
    assert_allclose(line.get_ydata(), runs.groupby("queries")["accuracy"].mean())
    axes.figure.savefig("curves.png")  # This would fail if the title were read as a formula.


def test_the_boundary_follows_the_disc(disc, axes):
    x, y = disc
    learner = teach(prospect.Learner(x), y, rounds=8)
    _, boundary, _, rings = prospect.plot_boundary(learner, x, axes).collections
    assert_allclose(np.hypot(*boundary.get_paths()[0].vertices.T), np.sqrt(0.6), atol=0.12)
    assert_array_equal(rings.get_offsets(), x[learner.history["row"]])


def test_the_calibration_has_every_row(disc, axes):
    x, y = disc
    evaluation = prospect.Learner(x[:40], y[:40]).evaluate(x[40:], y[40:])
    bins = evaluation.calibration
    assert bins["rows"].sum() == 160
    assert bins["rows"] @ bins["observed"] == pytest.approx(y[40:].sum())
    marks = prospect.plot_calibration(evaluation, axes).collections[0].get_offsets()
    assert_array_equal(marks, bins[["claimed", "observed"]])
