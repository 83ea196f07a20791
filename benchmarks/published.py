"""The experiments of Fredlund (2011) and of Houlsby et al. (2011), all with hindsight."""

from statistics import mean

from studies import Lab, Study, heading, percent, row

LOOKAHEAD = "expected-cost"

# Pool size; then as published: accuracy and AUC (lookahead / random), and deficiency.
THESIS = {
    "ripley": (200, "86.6 / 84.5", "0.937 / 0.934", 0.677),
    "new-ripley": (200, "87.5 / 84.4", "0.946 / 0.932", 0.579),
    "banana": (400, "81.3 / 75.9", "0.887 / 0.852", 0.558),
    "ionosphere": (200, "92.3 / 87.8", "0.970 / 0.954", 0.435),
    "diabetes": (468, "73.5 / 72.3", "0.758 / 0.773", 0.708),
    "breast-cancer": (200, "71.4 / 70.2", "0.635 / 0.646", 0.687),
}

# Pool size, and the published C and gamma with the scaling that they were found for.
SVM_SETS = {
    "diabetes": (468, 5, 0.01, "standard"),
    "breast-cancer": (200, 5, 0.03, "standard"),
    "ionosphere": (200, 5.75, 0.16, "none"),
    "waveform": (400, 5.8, 0.088, "standard"),
    "usps35": (767, 5.25, 0.03, "none"),
}

# Pool size, and the number of queries at which accuracy is read; None is the curve's mean.
BALD_SETS = {
    "noisy-block": (111, 20),
    "corner-block": (111, 10),
    "checkerboard": (256, 50),
    "crabs": (130, None),
    "wdbc": (250, None),
    "letter-dp": (250, None),
}


def average(studies: list[Study], strategy: str, column: str = "mean_accuracy") -> float:
    return mean(study.figure(strategy, column) for study in studies)


def thesis(lab: Lab) -> None:
    heading(
        "Lookahead / random; five seeds of 20 runs",
        *("Set", "Accuracy, published", "measured", "range over seeds"),
        *("AUC, published", "measured", "Deficiency, published", "measured"),
    )
    for name in lab.available(THESIS):
        pool, accuracy, auc, deficiency = THESIS[name]
        options = {"pool_size": pool, "runs": 20, "hyperparameters": "hindsight", **lab.folds(name)}
        seeds = [lab.study(name, [LOOKAHEAD], seed=seed, **options) for seed in range(5)]
        each = [study.figure(LOOKAHEAD) for study in seeds]
        both = (LOOKAHEAD, "random")
        row(
            *(name, accuracy, percent(*(average(seeds, s) for s in both))),
            f"{percent(min(each))} to {percent(max(each))}",
            *(auc, " / ".join(f"{average(seeds, s, 'mean_auc'):.3f}" for s in both)),
            *(deficiency, f"{average(seeds, LOOKAHEAD, 'deficiency'):.3f}"),
        )


def svm(lab: Lab) -> None:
    strategies = [LOOKAHEAD, "uncertainty", "svm-margin", "self-conf", "random"]
    heading("Mean / final accuracy; 30 runs", "Set", *strategies, "largest standard error")
    for name in lab.available(SVM_SETS):
        pool, c, gamma, scale = SVM_SETS[name]
        options = {"pool_size": pool, "svm_c": c, "svm_gamma": gamma, "scale": scale}
        study = lab.study(
            name, strategies, runs=30, hyperparameters="hindsight", **options, **lab.folds(name)
        )
        row(
            name,
            *(percent(study.figure(s), study.figure(s, "final_accuracy")) for s in strategies),
            percent(max(study.figure(s, "mean_accuracy_se") for s in strategies)),
        )


def bald(lab: Lab) -> None:
    strategies = ["bald", "random", "uncertainty", "ivm", "svm-margin"]
    strategies += ["qbc:committee=2", "qbc", LOOKAHEAD]
    heading("Accuracy; 50 runs", "Set", *strategies)
    for name in lab.available(BALD_SETS):
        pool, at = BALD_SETS[name]
        study = lab.study(
            name, strategies, pool_size=pool, queries=at or 50, runs=50, hyperparameters="hindsight"
        )
        column = "final_accuracy" if at else "mean_accuracy"
        label = f"{name}, at {at}" if at else f"{name}, mean"
        row(label, *(percent(study.figure(s, column)) for s in strategies))


def updates(lab: Lab) -> None:
    names = ["refit", "site", "joint"]
    heading("Mean accuracy (CPU seconds for the whole study); pool 200, 20 runs", "Set", *names)
    for name in lab.available(["ripley", "ionosphere"]):
        cells = []
        for update in names:
            study = lab.study(
                name, [LOOKAHEAD], update=update, pool_size=200, hyperparameters="hindsight"
            )
            ours = next(iter(study.summaries))
            error = percent(study.figure(ours, "mean_accuracy_se"))
            cells.append(f"{percent(study.figure(ours))} ± {error} ({study.cpu_seconds:.1f})")
        row(name, *cells)


PARTS = [thesis, svm, bald, updates]
