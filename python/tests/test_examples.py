"""Each example runs as its reader would run it, and ends by printing a figure."""

import subprocess
import sys

import numpy as np
import pytest
from conftest import ROOT
from scipy.stats import norm


def figure_of(name):
    printed = subprocess.check_output([sys.executable, ROOT / "examples" / "python" / name])
    return float(printed.split()[-1])


def test_dataframe():
    assert figure_of("dataframe.py") > 0.9


def test_embeddings():
    from huggingface_hub import hf_hub_download

    try:
        hf_hub_download("Xenova/all-MiniLM-L6-v2", "onnx/model.onnx")
    except OSError as error:
        pytest.skip(f"The sentence model cannot be downloaded: {error}")
    assert figure_of("embeddings.py") > 0.6


def test_simulator():
    # Given the modulus and the height, the beam fails past a known load, which is log-normal.
    nodes, weights = np.polynomial.hermite_e.hermegauss(21)
    limit = 12 * np.outer(200e3 + 10e3 * nodes, 40 * (40 + nodes) ** 3) / 4e9
    variance = np.log(1 + 0.15**2)
    beyond = norm.sf(np.log(limit), np.log(1000) - variance / 2, np.sqrt(variance))
    exact = weights @ beyond @ weights / weights.sum() ** 2
    assert figure_of("simulator.py") == pytest.approx(exact, rel=0.05)


def test_readme(capsys):
    exec((ROOT / "README.md").read_text().split("```python\n")[1].split("```")[0])
    assert float(capsys.readouterr().out) > 0.95
