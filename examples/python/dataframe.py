"""Learns which wines come from one grower, from a DataFrame and 30 labels."""

import pandas as pd
from sklearn.datasets import load_wine
from sklearn.model_selection import train_test_split

import prospect

wines = load_wine(as_frame=True).frame
growers = wines.pop("target").map({0: "others", 1: "ours", 2: "others"})
wines["hue"] = pd.qcut(wines["hue"], 3, ["dark", "medium", "pale"])  # Categories need no encoding.
pool, test, answers, truth = train_test_split(wines, growers, test_size=0.4, random_state=0)

learner = prospect.Learner(pool, classes=["others", "ours"], checkpoint="wines.h5")
while len(learner.history) < 30:
    rows = learner.ask(5)
    learner.tell(rows, answers.iloc[rows])  # The laboratory's part.

measured = learner.evaluate(test, truth)
print(measured[["value", "low", "high"]].round(2))
prospect.plot_calibration(measured).figure.savefig("calibration.png")
print(f"accuracy: {measured.loc['accuracy', 'value']:.2f}")
