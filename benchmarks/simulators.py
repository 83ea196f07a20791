"""Noise-free pass/fail tests in six parameters. `simulators.py NAME` is an oracle for one."""

import math
import random
import sys
from collections.abc import Callable


class Simulator:
    def __init__(
        self, name: str, box: dict[str, tuple[float, float]], passes: Callable[..., bool]
    ) -> None:
        self.name, self.box, self.passes = name, box, passes

    def __call__(self, point: list[float]) -> int:
        return int(self.passes(*point))

    def draw(self, rng: random.Random) -> list[float]:
        return [rng.uniform(*side) for side in self.box.values()]


def circuit(rb1: float, rb2: float, rf: float, rc1: float, rc2: float, beta: float) -> bool:
    """Whether the midpoint of a push-pull amplifier, the OTL circuit, is over 5.3 V."""
    base, gain = 12 * rb2 / (rb1 + rb2), beta * (rc2 + 9)
    return ((base + 0.74) * gain + 11.35 * rf + 0.74 * rf * gain / rc1) / (gain + rf) > 5.3


def arm(l1: float, l2: float, l3: float, a1: float, a2: float, a3: float) -> bool:
    """Whether a flat arm of three links, each at an angle to the last, reaches a height of 1."""
    return l1 * math.sin(a1) + l2 * math.sin(a1 + a2) + l3 * math.sin(a1 + a2 + a3) > 1


CIRCUIT_BOX: dict[str, tuple[float, float]] = {
    "rb1": (50, 150),
    "rb2": (25, 70),
    "rf": (0.5, 3),
    "rc1": (1.2, 2.5),
    "rc2": (0.25, 1.2),
    "beta": (50, 300),
}
ARM_BOX: dict[str, tuple[float, float]] = {f"l{i}": (0.2, 1) for i in (1, 2, 3)}
ARM_BOX |= {f"a{i}": (0, math.pi / 2) for i in (1, 2, 3)}
SIMULATORS = {
    one.name: one
    for one in (Simulator("circuit", CIRCUIT_BOX, circuit), Simulator("arm", ARM_BOX, arm))
}

if __name__ == "__main__":
    print(SIMULATORS[sys.argv[1]]([float(x) for x in sys.stdin.readlines()[1].split(",")]))
