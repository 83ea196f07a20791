"""How time and memory grow when the input is ten times as large."""

import gzip
import os
import subprocess
from collections.abc import Callable
from pathlib import Path

from timings import FIXED, make_pool, prospect


def cost(command: list[str], feed: Path = Path(os.devnull)) -> tuple[float, float]:
    """CPU seconds and peak megabytes. A child of Python would count Python's memory too."""
    with feed.open() as source:
        timed = ["time", "-f", "%U %S %M", *command, "--threads=1", f"--output={os.devnull}"]
        printed = subprocess.run(timed, stdin=source, stderr=subprocess.PIPE, check=True).stderr
    user, system, kilobytes = map(float, printed.split()[-3:])
    return user + system, kilobytes / 1000


def as_arff(header: str, *rows: str) -> bytes:
    declared = [f"@attribute {name} real" for name in header.split(",")]
    values = [f"{row}?" if row.endswith(",") else row for row in rows]
    return "\n".join(["@relation r", *declared, "@data", *values]).encode()


def as_libsvm(_header: str, *rows: str) -> bytes:
    def line(cells: list[str]) -> str:
        return " ".join([cells[-1], *(f"{i}:{x}" for i, x in enumerate(cells[:-1], 1))])

    return "\n".join(line(row.split(",")) for row in rows).encode()


def with_text(header: str, *rows: str) -> bytes:
    lines = (f"s{i},site{i % 5},{'' if i % 9 else 0.5},{row}" for i, row in enumerate(rows))
    return "\n".join([f"name,site,gappy,{header}", *lines]).encode()


FORMS: dict[str, Callable[..., bytes]] = {
    "CSV": lambda *lines: "\n".join(lines).encode(),
    "CSV with names, categories and gaps": with_text,
    "gzip": lambda *lines: gzip.compress("\n".join(lines).encode(), 1),
    "UTF-16": lambda *lines: "\n".join(lines).encode("utf-16"),
    "ARFF": as_arff,
    "LIBSVM": as_libsvm,
}


def costs(folder: Path, scale: int) -> dict[str, tuple[float, float]]:
    pool, table = make_pool(folder / "pool.csv", 20_000 * scale, 25), folder / "table"
    found = {}
    for name, form in FORMS.items():
        table.write_bytes(form(*pool.read_text().splitlines()))
        found[f"predict, 20,000 rows: {name}"] = cost(prospect("predict", table, *FIXED))
    first = make_pool(folder / "first.csv", 200, 25)
    stream = prospect("stream", first, *FIXED, budget=50, length=20_000 * scale)
    found["stream, 20,000 rows"] = cost(stream, pool)
    items = make_pool(folder / "items.csv", 500 * scale, 0)
    table.write_text("winner,loser\n" + "".join(f"{i},{i + 50}\n" for i in range(50)))
    found["compare, 500 items"] = cost(prospect("compare", items, *FIXED, pairs=table))
    return found


def tenfold(folder: Path) -> None:
    usual, larger = costs(folder, 1), costs(folder, 10)
    print("CPU seconds and peak MB, at the size given and at ten times that:")
    for name, (seconds, memory) in usual.items():
        more_seconds, more_memory = larger[name]
        print(
            f"  {name:<58}{seconds:6.2f} {more_seconds:6.2f} s {memory:5.0f} {more_memory:5.0f} MB"
        )
