"""A ratio of times, and how far its trials can be trusted."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import log, sqrt
from statistics import geometric_mean, stdev

from session import verdict


@dataclass(frozen=True)
class Estimate:
    """A geometric mean, and two standard errors."""

    mean: float
    doubt: float

    def __str__(self) -> str:
        return f"{self.mean:.2f} ± {self.doubt:.2f}"

    def verdict_on(self, limit: float, is_met: bool) -> str:
        return verdict(is_met) if abs(self.mean - limit) > self.doubt else "too close to tell"


def estimate(ratios: Sequence[float]) -> Estimate:
    """Takes two or more."""
    mean = geometric_mean(ratios)
    return Estimate(mean, mean * 2 * stdev(map(log, ratios)) / sqrt(len(ratios)))
