"""Checks that two builds of prospect print the same bytes, as a change of structure must keep them.

    benchmarks/same_output.py OLD_PROGRAM NEW_PROGRAM [FOLDER]

Each build runs the same commands in a folder of its own, which is kept if FOLDER is given. The
commands cover every subcommand, and continue each stored file of tests/fixtures/version-1.
"""

import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
FIXED = "--length-scale 1 --signal-variance 5"
TWO = """--oracle "awk -F, 'NR == 2 { print (\\$2 < 0.5) }'" """
THREE = """--oracle "awk -F, 'NR == 2 { print (\\$2 < 0.5) + (\\$1 < 0) }'" """
CRASHING = (
    """--oracle-retries 0 --oracle "awk -F, 'NR == 2 { if (\\$1 > 0.3) exit 1; print 1 }'" """
)
WORLD = f"--model high-low --oracle {ROOT}/jobs/high_low_world.py"
STRATEGIES = "bald uncertainty qbc ivm svm-margin self-conf random bald:about=hyperparameters"
LOOKAHEADS = "update=site update=refit loss=brier loss=log search=race search=reference local=0.3"
KERNELS = ["--kernel matern32", "--kernel matern52", f"--kernel matern52 {FIXED}", "--relevance"]
MODELS = ["", FIXED, *KERNELS, "--pca 2", "--scale none --mean 0.3", "--cost-fn 5"]
PAIRS = "compare items.csv --id-column id"
BOX = "--anywhere --bounds box.csv"
LOG_BOX = "--anywhere --bounds bounds.csv"

# Each is run by the shell, with P as the program.
COMMANDS = [
    "$P generate waveform --rows 700 --labelled 30 --output wave.csv",
    "$P generate ripley --rows 150 --labelled 8 --output few.csv",
    "$P generate ripley --rows 120 --seed 1 --output full.csv",
    "$P generate ripley --rows 1200 --seed 2 --output long.csv",
    *(f"$P {verb} wave.csv {model}" for model in MODELS for verb in ["suggest", "predict", "fit"]),
    *(f"$P suggest few.csv --batch 3 --strategy {name}" for name in STRATEGIES.split()),
    *(f"$P suggest few.csv --batch 2 --strategy expected-cost:{how}" for how in LOOKAHEADS.split()),
    f"$P suggest few.csv --strategy command --command 'python3 {ROOT}/examples/margin.py'",
    "$P suggest few.csv --batch 4 --show all | tee sent.csv",
    "$P suggest few.csv --batch 2 --pending sent.csv --targets full.csv",
    "$P suggest few.csv --all --exclude sent.csv",
    "$P suggest few.csv --batch 500 --strategy uncertainty",
    "$P suggest full.csv",
    "$P suggest agreeing.csv --batch 2",
    "$P suggest three.csv --batch 3; $P predict three.csv --cost-matrix costs.csv; "
    "$P fit three.csv",
    "$P suggest bits.csv --batch 2; $P predict bits.csv --at bits.csv; $P fit bits.csv",
    f"$P suggest {BOX}; $P suggest few.csv {BOX} --batch 3 | tee points.csv",
    f"$P suggest few.csv {BOX} --pending points.csv --strategy bald {FIXED}",
    f"$P suggest three.csv {LOG_BOX} --strategy qbc; $P predict few.csv --bounds box.csv",
    "$P fit few.csv --bounds box.csv",
    "$P run full.csv --replay --budget 7 --batch 2 --checkpoint a.h5",
    "$P run full.csv --replay --budget 12 --batch 2 --checkpoint a.h5 --write-table a.csv",
    "cat a.csv; $P predict full.csv --checkpoint a.h5 --cost-fn 3",
    f"$P run full.csv --replay --target-risk 0.3 --patience 2 {FIXED}",
    "$P run full.csv --replay --label-cost 2 --patience 2",
    f"$P run few.csv {THREE} --new-classes --budget 6 --checkpoint b.h5",
    f"$P run few.csv {CRASHING} --budget 6 --batch 2 --checkpoint c.h5",
    "printf '1\\nskip\\n0\\nundo\\nundo\\n1\\n' | $P run few.csv --interactive --checkpoint d.h5",
    f"$P run few.csv {BOX} {TWO} --budget 4 --batch 2 --checkpoint e.h5",
    f"$P run {BOX} {CRASHING} --budget 4 --checkpoint f.h5",
    "$P predict --checkpoint e.h5 --at few.csv; $P predict few.csv --checkpoint b.h5",
    f"$P {PAIRS} --replay --utility-column u --budget 4 --checkpoint g.h5",
    f"$P {PAIRS} --replay --utility-column u --budget 8 --checkpoint g.h5 | tee judged.csv",
    f"$P {PAIRS} --ignore u --pairs judged.csv --batch 3 | tee open.csv",
    f"$P {PAIRS} --ignore u --pairs judged.csv --pending open.csv --strategy bald",
    f"$P {PAIRS} --ignore u --pairs judged.csv --rank",
    f"$P {PAIRS} --ignore u,a,b --pairs judged.csv --rank",
    "$P stream few.csv --budget 12 --rate 0.01 --checkpoint h.h5 < long.csv",
    "$P stream few.csv --budget 16 --rate 0.01 --checkpoint h.h5 < full.csv",
    f"$P stream few.csv --budget 5 --length 120 --strategy qbc {FIXED} < full.csv",
    "$P stream few.csv --budget 5 --targets long.csv < full.csv; "
    "$P predict few.csv --checkpoint h.h5",
    f"$P study full.csv --runs 2 --queries 6 --batch 2 --strategies {STRATEGIES.replace(' ', ',')}",
    "$P study three.csv --runs 2 --queries 3 --pool-size 12 --start none --cost-matrix costs.csv",
    "$P study bits.csv --runs 2 --queries 3; $P study wave.csv --runs 1 --queries 3 --pca 3",
    "for i in 0 1; do $P study ripley --runs 2 --queries 4 --hyperparameters hindsight "
    "--tuning-rows 60 --part $i/2 --checkpoint part$i.h5; done; "
    "$P merge part?.h5 --checkpoint i.h5",
    "$P density suggest --model high-low --checkpoint j.h5; $P density suggest --model pie --all",
    "$P bench --rows 600 | cut -d, -f1-5,11,12,17-",
    *(f"$P report {name}.h5" for name in "abcdefghij"),
    *(f"$P status {name}.h5 --history | cut -d, -f1-6,8-" for name in "acdfgh"),
    # The stored files of the first release.
    f"$P run pool.csv --batch 3 {TWO} --budget 9 --checkpoint run.h5",
    f"$P run pool.csv --classes 0,1,2 {THREE} {FIXED} --budget 7 --checkpoint classes.h5",
    f"$P run {LOG_BOX} --classes 0,1,2 {THREE} {FIXED} --budget 7 --checkpoint anywhere.h5",
    f"$P compare pool.csv --replay --utility-column x2 {FIXED} --budget 7 --checkpoint compare.h5",
    f"$P stream pool.csv --rate 0.3 {TWO} {FIXED} --budget 6 --checkpoint stream.h5 < pool.csv",
    f"$P density run {WORLD} --budget 6 --checkpoint density-run.h5",
    "$P study ripley --runs 3 --queries 3 --pool-size 20 --checkpoint study.h5",
    "$P density study --model pie --runs 3 --queries 2 --checkpoint density-study.h5",
    *(f"$P predict pool.csv --checkpoint {name}.h5" for name in ["run", "classes", "stream"]),
    "$P predict three.csv --checkpoint anywhere.h5",
    *(f"$P report {name}.h5" for name in ["run", "anywhere", "density-run", "study", "scaling"]),
]


def write_tables(folder: Path) -> None:
    rng = random.Random(0)
    points = [(rng.uniform(-1, 1), rng.uniform(0.1, 1)) for _ in range(90)]
    bits = ["".join(rng.choice("0001") for _ in range(160)) for _ in range(60)]
    tables = {
        "three": ["x1,x2,label"]
        + [f"{a},{b},{(a < 0) + (b < 0.5) if i < 24 else ''}" for i, (a, b) in enumerate(points)],
        "agreeing": ["x1,x2,label"]
        + [f"{a},{b},{0 if i < 4 else ''}" for i, (a, b) in enumerate(points)],
        "items": ["id,a,b,u"] + [f"i{i},{a},{b},{a - b * b}" for i, (a, b) in enumerate(points)],
        "bits": [",".join([*(f"b{i}" for i in range(160)), "label"])]
        + [",".join([*row, row[0] if i < 30 else ""]) for i, row in enumerate(bits)],
        "box": ["name,lo,hi", "x1,-1.5,1", "x2,-0.5,1.5"],
        "costs": [",0,1,2", "0,0,1,3", "1,2,0,1", "2,6,4,0"],
    }
    for name, lines in tables.items():
        (folder / f"{name}.csv").write_text("\n".join(lines) + "\n")


def record(program: str, folder: Path) -> list[tuple[int, bytes]]:
    """Each command's exit code and standard output."""
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(ROOT / "tests" / "fixtures" / "version-1", folder)
    write_tables(folder)
    results = []
    for number, command in enumerate(COMMANDS):
        line = f"P={Path(program).resolve()}; {command}"
        done = subprocess.run(["bash", "-c", line], cwd=folder, capture_output=True, input=b"")
        (folder / f"{number}.out").write_bytes(done.stdout)
        (folder / f"{number}.err").write_bytes(done.stderr)
        results.append((done.returncode, done.stdout))
    return results


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(sys.argv[3] if len(sys.argv) > 3 else scratch)
        old, new = record(sys.argv[1], folder / "old"), record(sys.argv[2], folder / "new")
    differing = [i for i in range(len(COMMANDS)) if old[i] != new[i]]
    for i in differing:
        print(f"differs: {i}: {COMMANDS[i]}")
    print(f"{len(COMMANDS) - len(differing)} of {len(COMMANDS)} commands print the same")
    sys.exit(1 if differing else 0)


if __name__ == "__main__":
    main()
