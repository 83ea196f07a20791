"""Runs clang-tidy on every unit that the build compiles, which is mostly a whole folder.

A unit that passed is not checked again until its preprocessed text or the configuration changes.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path.cwd()
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "prospect" / "tidy"


def check(unit: dict[str, str]) -> str:
    """Returns the findings in an entry of compile_commands.json, if there are any."""
    main = unit["file"]
    words = shlex.split(unit["command"])
    flags = [word for word in words[1 : words.index("-o")] if word != "-Werror"]
    flags.append("-DHWY_COMPILE_ONLY_STATIC")  # The code is the same for every instruction set.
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


def units_of(build: str) -> list[dict[str, str]]:
    return json.loads((ROOT / build / "compile_commands.json").read_text())


if __name__ == "__main__":
    units = units_of("build")
    units += [unit for unit in units_of("build-wheel") if "unity_native" in unit["file"]]
    PASSED.mkdir(parents=True, exist_ok=True)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as workers:
        findings = "".join(workers.map(check, units))
    sys.exit(findings or 0)
