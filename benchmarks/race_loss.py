"""What the race and the local lookahead lose against an exhaustive search."""

import os
import statistics
import subprocess
from collections.abc import Iterator
from pathlib import Path

from timings import lines_of, prospect

LABELS = (10, 20, 35, 50, 100, 200)


def labelled_tables(folder: Path, rows: int) -> Iterator[Path]:
    if os.environ.get("MAGIC"):
        lines = Path(os.environ["MAGIC"]).read_text().splitlines(keepends=True)
        step = max(1, len(lines) // rows)
        (folder / "magic.csv").write_text("".join(lines[::step]))
        yield folder / "magic.csv"
    for name in ("waveform", "new-ripley", "checkerboard", "two-gaussians"):
        subprocess.check_call(prospect("generate", name, rows=rows, output=folder / f"{name}.csv"))
        yield folder / f"{name}.csv"


def tuned(table: Path) -> list[str]:
    """The options of a fixed model that suits the table."""
    config = table.with_suffix(".conf")
    subprocess.check_call(prospect("fit", table, tuning_rows=300, output=config))
    return ["--config", str(config)]


def stages(table: Path, model: list[str], counts: tuple[int, ...]) -> Iterator[Path]:
    """The table with only the first labels that an active run buys."""
    checkpoint = table.with_suffix(".h5")
    run = prospect(
        "run",
        table,
        "--replay",
        *model,
        budget=counts[-1],
        checkpoint=checkpoint,
        search="race",
        seed=1,
    )
    bought = [int(line["row"]) for line in lines_of(run)]
    header, *rows = table.read_text().splitlines()
    for count in counts:
        known = set(bought[:count])
        kept = (row if i in known else row[: row.rindex(",") + 1] for i, row in enumerate(rows))
        stage = table.with_suffix(".stage.csv")
        stage.write_text("\n".join([header, *kept]))
        yield stage


def summarise(name: str, losses: list[float]) -> None:
    mean, same = statistics.mean(losses), sum(loss < 1e-9 for loss in losses)
    print(
        f"  {name:<24}mean {mean:.3%}, worst {max(losses):.2%}, best row {same} of {len(losses)}",
        flush=True,
    )


def picks(folder: Path) -> None:
    """With a tuned model and with the default one, at each stage of a run on each table."""
    print("The race's loss of score, pools near 20,000:")
    everything: list[float] = []
    for table in labelled_tables(folder, 20_000):
        model, losses = tuned(table), []
        for stage in stages(table, model, LABELS):
            for options in (model, []):
                best, raced = (
                    float(lines_of(prospect("suggest", stage, *options, search=search))[0]["score"])
                    for search in ("exhaustive", "race")
                )
                losses.append(1 - raced / best)
        summarise(table.stem, losses)
        everything += losses
    summarise("all", everything)


def curves(folder: Path) -> None:
    print("Mean accuracy over 50 queries, pools of 8,000, 20 paired runs:")
    for table in list(labelled_tables(folder, 20_000))[:3]:
        both = "expected-cost:search=exhaustive,expected-cost:search=race"
        study = prospect(
            "study",
            table,
            *tuned(table),
            strategies=both,
            runs=20,
            queries=50,
            pool_size=8000,
            test_size=2000,
        )
        for line in lines_of(study):
            mean, error = float(line["mean_accuracy"]), float(line["mean_accuracy_se"])
            print(f"  {table.stem:<14}{line['strategy']:<34}{mean:.2%} +- {error:.2%}", flush=True)


def local(folder: Path) -> None:
    """Each pick is judged by its score under the whole `refit`."""
    print("The local lookahead with refit, pools near 400; loss of score, and share of the time:")
    losses: dict[float, list[float]] = {0: [], 0.01: [], 0.1: [], 0.3: []}
    seconds = dict.fromkeys(losses, 0.0)
    for table in labelled_tables(folder, 400):
        model = tuned(table)
        for stage in stages(table, model, (10, 25, 50)):
            refit = [stage, *model, "--update=refit"]
            scores = {
                line["row"]: float(line["score"])
                for line in lines_of(prospect("suggest", *refit, "--all"))
            }
            for least in losses:
                seen = lines_of(prospect("bench", *refit, local=least, repeats=1))[0]
                losses[least].append(1 - scores[seen["row"]] / max(scores.values()))
                seconds[least] += float(seen["seconds"])
    for least in losses:
        summarise(f"--local {least}: {seconds[least] / seconds[0]:.2f}", losses[least])
