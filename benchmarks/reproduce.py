"""Usage: reproduce.py PROGRAM DATA_FOLDER [PART...]. benchmarks/reproduce.sh sets it up."""

import sys
from pathlib import Path

import extensions
import online
import published
from studies import Lab

if __name__ == "__main__":
    program, folder, *wanted = sys.argv[1:]
    parts = {part.__name__: part for part in published.PARTS + online.PARTS + extensions.PARTS}
    if unknown := set(wanted) - set(parts):
        sys.exit(f"There is no part {', '.join(unknown)}; the parts are {', '.join(parts)}.")
    for name in wanted or parts:
        parts[name](Lab(program, Path(folder)))
