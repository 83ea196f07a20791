"""Usage: reproduce.py PROGRAM DATA_FOLDER [PART...]. benchmarks/reproduce.sh sets it up."""

import sys
from pathlib import Path

import cold_start
import extensions
import guarantees
import published
import reliability
import screening
import suites
from studies import Lab

if __name__ == "__main__":
    program, folder, *wanted = sys.argv[1:]
    modules = (suites, cold_start, reliability, screening, guarantees, extensions, published)
    parts = {part.__name__: part for module in modules for part in module.PARTS}
    if unknown := set(wanted) - set(parts):
        sys.exit(f"There is no part {', '.join(unknown)}; the parts are {', '.join(parts)}.")
    for name in wanted or parts:
        parts[name](Lab(program, Path(folder)))
