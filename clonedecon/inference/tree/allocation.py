"""Propose how to divide a cluster's loci in two.

Loci are dealt one by one to the side that they resemble (Dahl 2003), then dealt again (Jain and
Neal 2004). Resemblance is measured on square roots of prevalence, whose noise is nearly constant.
"""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.data import Bools, Floats, Ints
from clonedecon.inference.draws import pick
from clonedecon.inference.loci import Reads
from clonedecon.model.compiled import borrowing, jitable

MOST_REHEARSALS = 3
GREATEST_LOG_ODDS = 12.0  # no deal is so sure that a merge could not undo it


@jitable
def _coordinates(reads: Reads, members: Ints, states: Ints) -> Floats:
    """(n_members, n_samples, 2) square root of prevalence, and its variance."""
    points = np.empty((len(members), reads.alt.shape[1], 2))
    for i in range(len(members)):
        t = members[i]
        for s in range(points.shape[1]):
            depth = reads.alt[t, s] + reads.ref[t, s] + 1e-3
            exposure = depth * reads.doses[s, reads.slots[t, states[t], s]]
            points[i, s, 0] = math.sqrt((reads.alt[t, s] + 0.375) / (exposure + 0.75))
            points[i, s, 1] = (reads.ref[t, s] + 1) / (depth + 1) / (4 * exposure)
    return points


@borrowing
def _add(sums: Floats, side: int, points: Floats, i: int, times: float) -> None:
    for s in range(points.shape[1]):
        precision = times / points[i, s, 1]
        sums[side, s, 0] += precision * points[i, s, 0]
        sums[side, s, 1] += precision


@borrowing
def _log_odds(sums: Floats, points: Floats, i: int) -> float:
    """Of side 1 against side 0, by their predictive densities."""
    result, narrowing = 0.0, 1.0
    for s in range(points.shape[1]):
        doubt_0, doubt_1 = 1 / sums[0, s, 1], 1 / sums[1, s, 1]
        variance_0, variance_1 = points[i, s, 1] + doubt_0, points[i, s, 1] + doubt_1
        result += (points[i, s, 0] - sums[0, s, 0] * doubt_0) ** 2 / variance_0
        result -= (points[i, s, 0] - sums[1, s, 0] * doubt_1) ** 2 / variance_1
        narrowing *= variance_0 / variance_1
    return (result + math.log(narrowing)) / 2


@jitable
def recruit(
    reads: Reads, members: Ints, states: Ints, stays: Bools, given: bool, rng: Generator
) -> float:
    """Let the members that resemble the first one leave with it, or leave `stays` as `given`.

    Returns the log-probability of that.
    """
    points = _coordinates(reads, members, states)
    n_members, n_samples, _ = points.shape
    log_chance = 0.0
    for i in range(1, n_members):
        chi_square = 0.0
        for s in range(n_samples):
            gap = points[i, s, 0] - points[0, s, 0]
            chi_square += gap * gap / (points[i, s, 1] + points[0, s, 1])
        log_odds = (chi_square - n_samples) / 2 - 2 * math.sqrt(n_samples) - 1
        odds = math.exp(min(max(log_odds, -GREATEST_LOG_ODDS), GREATEST_LOG_ODDS))
        stays[i] = stays[i] if given else rng.random() * (1 + odds) < odds
        log_chance += math.log((odds if stays[i] else 1.0) / (1 + odds))
    return log_chance


@jitable
def allocate(
    reads: Reads, members: Ints, states: Ints, sides: Bools, given: bool, rng: Generator
) -> float:
    """Fill `sides` with 0 or 1 for each member, or leave them as `given`.

    The first two members anchor sides 0 and 1. Returns the log-probability of the division.
    """
    sides[1] = True
    points = _coordinates(reads, members, states)
    n_members, n_samples, _ = points.shape
    sums, sizes = np.zeros((2, n_samples, 2)), np.zeros(2)
    for side in range(2):
        for i in range(n_members):  # one average locus draws both sides to the middle
            _add(sums, side, points, i, 1 / n_members)
        _add(sums, side, points, side, 1.0)
        sizes[side] = 1

    dealt, log_chance = np.empty(n_members, np.int64), 0.0
    # Rehearsing finds subtle divisions; only a single deal can follow an arbitrary one.
    n_rehearsals = pick(MOST_REHEARSALS + 1, rng)
    for deal in range(n_rehearsals + 1):
        for i in range(2, n_members):
            if deal:
                _add(sums, dealt[i], points, i, -1.0)
                sizes[dealt[i]] -= 1
            log_odds = min(max(_log_odds(sums, points, i), -GREATEST_LOG_ODDS), GREATEST_LOG_ODDS)
            odds = math.exp(log_odds) * (sizes[1] + 1) / (sizes[0] + 1)
            dealt[i] = rng.random() * (1 + odds) < odds
            if deal == n_rehearsals:
                sides[i] = sides[i] if given else dealt[i]
                dealt[i] = sides[i]
                log_chance += math.log((odds if dealt[i] else 1.0) / (1 + odds))
            _add(sums, dealt[i], points, i, 1.0)
            sizes[dealt[i]] += 1
    return log_chance
