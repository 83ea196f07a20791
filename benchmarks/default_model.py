"""Whole commands with the default model, beside the program that RELEASE names, if any."""

import csv
import os
import subprocess
import tempfile
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from timings import PROGRAM, lines_of, make_pool, prospect

RELEASE = os.environ.get("RELEASE")
PATIENCE = float(os.environ.get("PATIENCE", "600"))


def cost(command: list[str]) -> tuple[float, float]:
    """Returns the CPU seconds and the peak GB. A command is ended after PATIENCE seconds."""
    with tempfile.TemporaryDirectory() as folder:
        figures = Path(folder, "figures")
        if "--oracle" in command:
            command = [*command, "--checkpoint", f"{folder}/run.h5"]
        timer = ["/usr/bin/time", "-q", "-o", str(figures), "-f", "%U %S %M"]
        limit = ["timeout", "--foreground", str(PATIENCE)]
        done = subprocess.run([*timer, *limit, *command], stdout=subprocess.DEVNULL, check=False)
        if done.returncode != 124:
            done.check_returncode()
        user, system, kilobytes = map(float, figures.read_text().split())
    return user + system, kilobytes / 1e6


def show(title: str, *words: object, release: bool = True) -> None:
    command = prospect(*words, threads=1)
    seconds, memory = cost(command)
    line = f"{title:<44}{seconds:8.2f} s {memory:6.2f} GB"
    if RELEASE and release:
        before, memory = cost([RELEASE, *command[1:]])
        line += f"   release {before:8.2f} s {memory:6.2f} GB {before / seconds:7.1f} x"
    print(line, flush=True)


def write(path: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def table(path: Path, x: np.ndarray, y: np.ndarray, labels: int) -> Path:
    """Writes the rows, with the labels of only the first few."""
    header = [*(f"x{i}" for i in range(x.shape[1])), "label"]
    return write(path, header, ([*row, y[i] if i < labels else ""] for i, row in enumerate(x)))


def batches(folder: Path) -> None:
    pool = make_pool(folder / "pool.csv", 2000, 100)
    pending = write(folder / "pending.csv", ["row"], ([row] for row in range(1000, 2000)))
    show("One query", "suggest", pool)
    show("A batch of 100", "suggest", pool, "--batch", 100)
    show("1,000 pending rows", "suggest", pool, "--pending", pending)

    rng = np.random.default_rng(1)
    bits = rng.random((30_000, 2048)) < 0.025
    active = bits[:, :40].sum(axis=1) >= 3
    rows = (
        [(row + ord("0")).astype(np.uint8).tobytes().decode(), int(active[i]) if i < 960 else ""]
        for i, row in enumerate(bits)
    )
    plate = write(folder / "bits.csv", ["fp", "label"], rows)
    show("96 of 30,000 fingerprints, 960 labels", "suggest", plate, "--batch", 96)


def labels(folder: Path) -> None:
    for count in (1000, 2000, 3000, 20_000):
        pool = make_pool(folder / "pool.csv", 2000, count)
        show(f"{count:,} labels", "suggest", pool, release=count in (1000, 3000))


def cliffs(folder: Path) -> None:
    rng = np.random.default_rng(1)
    x = rng.normal(size=(30_000, 2))
    for title, threshold in (("half", 0), ("0.4%", 2.65)):
        pool = table(folder / "pool.csv", x, (x[:, 0] > threshold).astype(int), len(x))
        show(f"5 labels of 30,000, {title} positive", "run", pool, "--replay", "--budget", 5)
    y = rng.integers(2, size=600)
    for title, rows in (("distinct", x[:600]), ("equal", np.ones((600, 2)))):
        pool = table(folder / "pool.csv", rows, y, 600)
        show(f"30 labels of 600 {title} rows", "run", pool, "--replay", "--budget", 30)


def steps(folder: Path) -> None:
    """Buys further labels from a file. The release is timed on only a few steps."""
    for rows, known, budget in ((3000, 1000, 300), (3000, 1000, 3), (20_000, 300, 100)):
        lines = make_pool(folder / "all.csv", 0, rows).read_text().splitlines()
        truth = [line.rsplit(",", 1) for line in lines[1:]]
        pool = folder / "pool.csv"
        kept = (f"{x},{y if i < known else ''}" for i, (x, y) in enumerate(truth))
        pool.write_text("\n".join([lines[0], *kept, ""]))
        answers = folder / "answers.txt"
        answers.write_text("".join(f"{y}\n" for _, y in truth))
        oracle = f'sed -n "$((PROSPECT_ROW + 1))p" {answers}'
        words = ["run", pool, "--oracle", oracle, "--budget", budget]
        if known == 1000:
            show(f"{budget} steps from 1,000 labels", *words, release=budget == 3)
            continue
        for ranks in (1, 2):
            began = time.perf_counter()
            checkpoint = folder / f"{ranks}.h5"
            subprocess.check_output(prospect(*words, ranks=ranks, threads=1, checkpoint=checkpoint))
            print(f"300 to 400 labels, {ranks} ranks: {time.perf_counter() - began:.1f} s of wall")


def million(folder: Path) -> None:
    show("A million rows, 50 labels", "suggest", make_pool(folder / "pool.h5", 1_000_000, 50))


def numbers(folder: Path) -> None:
    """The same million targets, with 100 numeric answers and with their classes."""
    x = np.random.default_rng(1).normal(size=(1_000_000, 6))
    answers = x[:, 0] + x[:, 1] * x[:, 2] / 2 + np.sin(x[:, 3])
    np.save(folder / "pool.npy", x)
    known = write(folder / "known.csv", ["row", "label"], enumerate(answers[:100]))
    for source in ("values", "classes"):
        words = ["--labels", known, "--threshold", 1.5, "--learn-from", source]
        show(f"A million rows, 100 {source}", "suggest", folder / "pool.npy", *words, release=False)


def with_some_labels(source: str, path: Path, count: int) -> list[str]:
    """Copies a table whose last column is the label, keeps a few labels, and returns them all."""
    text = subprocess.check_output(["gzip", "-dcf", source], text=True)
    header, *rows = csv.reader(text.splitlines())
    kept = set(np.random.default_rng(1).choice(len(rows), count, replace=False))
    write(path, header, ([*row[:-1], row[-1] if i in kept else ""] for i, row in enumerate(rows)))
    return [row[-1] for row in rows]


def forest(folder: Path) -> None:
    """HIV names a table of id, fp and label. Reading it counts for prospect alone."""
    from sklearn.ensemble import RandomForestClassifier

    pool = folder / "pool.csv"
    with_some_labels(os.environ["HIV"], pool, 300)
    show("50 of hiv, 300 labels", "suggest", pool, "--id-column", "id", "--batch", 50)
    rows = list(csv.DictReader(pool.read_text().splitlines()))
    x = np.array([np.frombuffer(row["fp"].encode(), np.uint8) - ord("0") for row in rows])
    y = np.array([row["label"] for row in rows])
    began = time.process_time()
    RandomForestClassifier(random_state=1).fit(x[y != ""], y[y != ""]).predict_proba(x)
    print(f"{'A forest of 100 trees':<44}{time.process_time() - began:8.2f} s")


def classes(folder: Path) -> None:
    """BANKING may name a table of sentence embeddings."""
    for count in (3, 50):
        rng = np.random.default_rng(1)
        y = np.arange(2100) % count
        x = rng.normal(size=(count, 20))[y] + rng.normal(size=(len(y), 20))
        show(f"{count} classes", "suggest", table(folder / "pool.csv", x, y, 100))
    if source := os.environ.get("BANKING"):
        with_some_labels(source, folder / "pool.csv", 150)
        show("10 of banking20, 150 labels", "suggest", folder / "pool.csv", "--batch", 10)


def sparse(folder: Path) -> None:
    """The accuracy on the other rows of MAGIC, from 3,000 labels. The release's fit is exact."""
    pool = folder / "pool.csv"
    truth = with_some_labels(os.environ["MAGIC"], pool, 3000)
    unknown = [i for i, line in enumerate(pool.read_text().splitlines()[1:]) if line[-1] == ","]
    for program in filter(None, (PROGRAM, RELEASE)):
        lines = lines_of([program, "predict", str(pool), "--quiet", "--threads", "1"])
        accuracy = np.mean([lines[i]["label"] == truth[i] for i in unknown])
        print(f"{program}: {100 * accuracy:.2f}%", flush=True)
