"""Small random choices, in forms that compile quickly."""

import math

from numpy.random import Generator

from clonedecon.data import Floats
from clonedecon.model.compiled import borrowing

TINY = 1e-100  # floor of a share: sparse Dirichlet draws would otherwise underflow


@borrowing
def pick(n: int, rng: Generator) -> int:
    """Uniform on 0 to n - 1."""
    return int(rng.random() * n)


@borrowing
def pick_other(n: int, taken: int, rng: Generator) -> int:
    """Uniform on 0 to n - 1 without `taken`."""
    return (taken + 1 + pick(n - 1, rng)) % n


@borrowing
def total(values: Floats) -> float:
    result = 0.0
    for i in range(len(values)):
        result += values[i]
    return result


@borrowing
def pick_weighted(weights: Floats, rng: Generator) -> int:
    left, chosen = rng.random() * total(weights), 0
    for i in range(len(weights)):
        if weights[i] > 0:
            chosen, left = i, left - weights[i]
            if left < 0:
                break
    return chosen


@borrowing
def threshold(rng: Generator) -> float:
    """What a log Metropolis ratio must exceed to be accepted."""
    return math.log(rng.random())


@borrowing
def gamma(shape: float, rng: Generator) -> float:
    return max(rng.standard_gamma(shape), TINY) if shape > 0 else 0.0


@borrowing
def beta(a: float, b: float, rng: Generator) -> float:
    first = gamma(a, rng)
    return min(first / (first + gamma(b, rng)), 1 - 1e-12)


@borrowing
def log_beta(a: float, b: float) -> float:
    return math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
