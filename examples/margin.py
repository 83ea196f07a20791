"""Margin sampling: prospect suggest POOL --strategy command --command 'python3 margin.py'."""

import csv
import os
import sys

print("row,score")
for line in csv.DictReader(sys.stdin):
    print(line["row"], -abs(float(line["p"]) - float(os.environ["PROSPECT_THRESHOLD"])), sep=",")
