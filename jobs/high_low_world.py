#!/usr/bin/env python3
"""An oracle for `prospect density run --model high-low`: a world with the narrow overlap."""

import csv
import os
import random
import sys

ALPHA, BETA = 0.2375, 0.1875

query = next(csv.DictReader(sys.stdin))
lo, hi = float(query["lo"]), float(query["hi"])
draws = random.Random(os.environ.get("PROSPECT_STEP"))  # A repeated call gives the same item.
while True:  # Rejection sampling of (x, y) within the query.
    x, y = draws.uniform(lo, hi), draws.randrange(2)
    density = (x >= BETA) / (1 - BETA) if y else (x < ALPHA) / ALPHA
    if draws.random() / ALPHA < density:
        print(f"{x},{y}")
        break
