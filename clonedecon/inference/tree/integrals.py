"""Mass and moments of x^(a-1) times a unit normal density centred on z, over x > 0.

This is a clone's own proportion: a Dirichlet prior against a normal likelihood.
"""

import math
from functools import cache

import numpy as np
from scipy.special import gammaln, pbdv

from clonedecon.data import Floats
from clonedecon.model.compiled import borrowing

REACH, STEP = 32.0, 0.05
N_POINTS = round(2 * REACH / STEP) + 1


@cache
def tabulate(a: float) -> Floats:
    """(N_POINTS, 3) log mass, mean and variance, from the parabolic cylinder function."""
    z = np.linspace(-REACH, REACH, N_POINTS)
    orders = a + np.arange(3)[:, None]
    log_moments = gammaln(orders) + np.log(pbdv(-orders, -z)[0]) - z**2 / 4
    mean, square = np.exp(log_moments[1:] - log_moments[0])
    return np.column_stack([log_moments[0] - math.log(2 * math.pi) / 2, mean, square - mean**2])


@borrowing
def look_up(table: Floats, a: float, z: float) -> tuple[float, float, float]:
    """Log mass, mean and variance; beyond the table, from the leading terms of their series."""
    if not z > -REACH:
        log_mass = math.lgamma(a) - a * math.log(-z) - (z * z + math.log(2 * math.pi)) / 2
        return log_mass, -a / z, a / (z * z)
    if z >= REACH - STEP:
        return (a - 1) * math.log(z), z + (a - 1) / z, 1.0
    position = (z + REACH) / STEP
    i = int(position)
    upper = position - i
    lower = 1 - upper
    return (
        lower * table[i, 0] + upper * table[i + 1, 0],
        lower * table[i, 1] + upper * table[i + 1, 1],
        lower * table[i, 2] + upper * table[i + 1, 2],
    )
