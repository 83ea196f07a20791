"""Interrupts, threads, progress and imports."""

import itertools
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import prospect


def test_ctrl_c_stops_a_long_call_and_the_learner_goes_on():
    x = np.random.default_rng(0).normal(size=(20_000, 5))
    y = np.where(np.arange(len(x)) < 60, x[:, 0] > 0, np.nan)
    learner = prospect.Learner(x, y, update="refit", length_scale=2, signal_variance=4)
    signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job would ignore it.
    # The call would take hours, and the timer's thread runs only if the GIL is released.
    threading.Timer(0.5, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        learner.rank()
    assert len(learner.pending) == 0
    learner.tell(100, int(x[100, 0] > 0))
    assert np.mean(learner.predict() == (x[:, 0] > 0)) > 0.85


def test_a_notebook_is_shown_the_progress(disc, monkeypatch, capsys):
    monkeypatch.setitem(sys.modules, "ipykernel", sys)
    shown, show = threading.Event(), prospect._calls._show

    def watched(line, before):
        if line:
            shown.set()
        return show(line, before)

    def waiting(at):
        assert shown.wait(60)
        return at.p

    monkeypatch.setattr(prospect._calls, "_show", watched)
    prospect.Learner(disc[0], strategy=waiting).ask()
    assert "so far" in capsys.readouterr().err


def test_threads_may_share_a_learner(disc):
    x, y = disc
    learner = prospect.Learner(x)

    def label(_):
        rows = learner.ask()
        learner.tell(rows, y[rows])
        return learner.predict_proba(x).shape

    with ThreadPoolExecutor(4) as threads:
        assert set(threads.map(label, range(24))) == {(200, 2)}
    assert learner.history["row"].nunique() == 24


def test_a_strategys_own_exception_reaches_the_caller(disc):
    scores = [np.arange(200), np.zeros(3)]
    learner = prospect.Learner(disc[0], strategy=lambda _: scores.pop() if scores else {}["key"])
    with pytest.raises(ValueError, match="shape"):
        learner.ask()
    assert_array_equal(learner.ask(), [199])
    with pytest.raises(KeyError):
        learner.ask()


USES = {
    "prospect": "prospect.Learner([[0], [1], [2]], [0, None, 1]).save('run.h5')",
    "h5py": "assert h5py.File('run.h5', 'r').attrs['format_version'] == 2",
    "sklearn.svm": "sklearn.svm.SVC().fit([[0], [1]], [0, 1])",
    "mpi4py.MPI": "assert mpi4py.MPI.COMM_WORLD.allreduce(2) == 2",
}


@pytest.mark.parametrize("place", range(len(USES)))
def test_it_imports_beside_others_in_any_order(place):
    order = list(itertools.islice(itertools.cycle(USES), place, place + len(USES)))
    lines = [f"import {', '.join(order)}", *USES.values(), "print('done')"]
    assert subprocess.check_output([sys.executable, "-c", "\n".join(lines)]) == b"done\n"


def test_a_forked_child_can_use_its_parents_learner():
    script = """
import multiprocessing, numpy as np, prospect
x = np.random.default_rng(0).normal(size=(3000, 3))
learner = prospect.Learner(x, np.where(np.arange(3000) < 20, x[:, 0] > 0, np.nan), threads=2)
learner.risk()
def ask(_): return int(learner.ask()[0])
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply_async(ask, [0]).get(60) == ask(0))
"""
    assert subprocess.check_output([sys.executable, "-c", script]) == b"True\n"
