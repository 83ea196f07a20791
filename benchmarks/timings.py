"""Runs `prospect bench` and the yardsticks that time themselves."""

import csv
import os
import subprocess
import sys
import time
from pathlib import Path

PROGRAM = os.environ.get("PROSPECT", "build/prospect")
LENGTH, VARIANCE = 6, 10
FIXED = ["--scale", "none", "--length-scale", str(LENGTH), "--signal-variance", str(VARIANCE)]

Line = dict[str, str]


def launcher(ranks: int) -> list[str]:
    options = ["--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]
    return ["mpirun", *options, "-np", str(ranks)] if ranks > 0 else []


def lines_of(command: list[str]) -> list[Line]:
    return list(csv.DictReader(subprocess.check_output(command, text=True).splitlines()))


def prospect(*words: object, ranks: int = 0, **options: object) -> list[str]:
    """The command, with each keyword as an option."""
    command = [*launcher(ranks), PROGRAM, *map(str, words), "--quiet"]
    for key, value in options.items():
        command += [f"--{key.replace('_', '-')}", str(value)]
    return command


def make_pool(path: Path, rows: int, labels: int, name: str = "waveform") -> Path:
    """With `rows` unlabelled rows."""
    subprocess.check_call(
        prospect("generate", name, rows=rows + labels, labelled=labels, output=path)
    )
    return path


def numpy_baseline(pool: Path) -> list[str]:
    return [sys.executable, "benchmarks/numpy_lookahead.py", str(pool), str(LENGTH), str(VARIANCE)]


def summed_pss(process: int) -> int:
    """In bytes, of a process and all its descendants."""
    try:
        rollup = Path(f"/proc/{process}/smaps_rollup").read_text().split()
        children = Path(f"/proc/{process}/task/{process}/children").read_text().split()
        own = 1024 * int(rollup[rollup.index("Pss:") + 1])
    except (OSError, ValueError):  # It has just ended.
        return 0
    return own + sum(summed_pss(int(child)) for child in children)


def peak_pss(command: list[str]) -> int:
    """From start to end, reading included; sampled about 20 times a second."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, summed_pss(process.pid))
            time.sleep(0.03)
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak
