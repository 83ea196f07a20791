"""Finds the probability that a cantilever bends by over 12 mm, from a few calls of its model."""

import prospect

INPUTS = {
    "load": {"distribution": "lognormal", "mean": 1000, "sd": 150},  # In N.
    "modulus": {"distribution": "normal", "mean": 200e3, "sd": 10e3},  # In N/mm².
    "height": {"distribution": "normal", "mean": 40, "sd": 1},  # In mm.
}


def deflection(load: float, modulus: float, height: float) -> float:
    """Returns the tip's deflection in mm, for a length of 1 m and a width of 40 mm."""
    return 4 * load * 1000**3 / (modulus * 40 * height**3)


learner = prospect.Learner(bounds=INPUTS, threshold=12)
for calls in range(4, 101, 4):
    points = learner.ask(4)
    learner.tell(points, [deflection(*point) for point in points])
    share = learner.share()
    print(f"{calls} calls: between {share.low:.2g} and {share.high:.2g}")
    if calls >= 20 and share.high - share.low < 0.1 * share.value:
        break
print(f"probability of failure: {share.value:.3g}")
