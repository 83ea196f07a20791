"""Runs clang-tidy on every source file that the build compiles.

Nearly all of its time goes into Eigen's, Boost's and GoogleTest's headers. So the files of a folder
are checked as one unit, which reads those once, and a unit that passed is not checked again until
its preprocessed text or the configuration changes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path.cwd()
UNITS = ROOT / "build" / "lint"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "prospect" / "tidy"

Unit = tuple[list[Path], list[str]]  # Source files, and the compiler's flags.


def stands_alone(source: Path) -> bool:
    """Programs do, and so do the files that Highway includes once for each instruction set."""
    text = source.read_text()
    return "HWY_TARGET_INCLUDE" in text or "int main(" in text


def units() -> list[Unit]:
    groups: dict[tuple[Path, tuple[str, ...]], list[Path]] = defaultdict(list)
    for entry in json.loads((ROOT / "build" / "compile_commands.json").read_text()):
        source = Path(entry["file"])
        words = shlex.split(entry["command"])
        flags = tuple(word for word in words[1 : words.index("-o")] if word != "-Werror")
        groups[source if stands_alone(source) else source.parent, flags].append(source)
    return [(sorted(sources), list(flags)) for (_, flags), sources in groups.items()]


def check(unit: Unit) -> str:
    """The findings, if any."""
    sources, flags = unit
    flags = [*flags, "-DHWY_COMPILE_ONLY_STATIC"]  # The code is the same for every set.
    main = sources[0]
    if len(sources) > 1:
        main = UNITS / "_".join(main.relative_to(ROOT).parts)
        main.write_text("".join(f'#include "{source}"  // NOLINT\n' for source in sources))
    text = subprocess.run(["c++", "-E", "-C", "-P", *flags, main], capture_output=True).stdout
    version = subprocess.check_output(["clang-tidy", "--version"])
    key = text.replace(bytes(ROOT), b"") + (ROOT / ".clang-tidy").read_bytes() + version
    stamp = PASSED / hashlib.sha256(key).hexdigest()
    if text and stamp.exists():
        return ""
    tidy = ["clang-tidy", "--quiet", f"--config-file={ROOT}/.clang-tidy"]
    result = subprocess.run([*tidy, main, "--", *flags], capture_output=True, text=True)
    if result.returncode != 0:
        return result.stdout or result.stderr or f"clang-tidy failed on {main}\n"
    stamp.touch()
    return ""


if __name__ == "__main__":
    UNITS.mkdir(parents=True, exist_ok=True)
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as workers:
        findings = "".join(workers.map(check, units()))
    sys.exit(findings or 0)
