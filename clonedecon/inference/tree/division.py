"""Propose which loci leave a cluster in a split, and score the split that would undo a merge.

Each returns the log-probability of the division and of its anchors, over that of the same anchors
in a merge. The loci that leave are listed with their anchor first.
"""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.data import Ints
from clonedecon.inference.draws import pick
from clonedecon.inference.loci import Reads
from clonedecon.inference.state import FIRST_CLONE, Labels
from clonedecon.inference.tree.allocation import allocate
from clonedecon.model.compiled import borrowing, jitable


@jitable
def members_of(rows: Ints, first: int, second: int) -> Ints:
    """The loci in either row."""
    found, n_found = np.empty(len(rows), np.int64), 0
    for t in range(len(rows)):
        found[n_found] = t
        n_found += rows[t] == first or rows[t] == second
    return found[:n_found]


@borrowing
def draw_anchor(members: Ints, position: int, rng: Generator) -> None:
    """Bring a random member, from `position` on, to `position`."""
    i = position + pick(len(members) - position, rng)
    members[position], members[i] = members[i], members[position]


@borrowing
def _log_one_or_all(n_leaving: int, n_members: int) -> float:
    return math.log(((n_leaving == 1) / n_members + (n_leaving == n_members)) / 2)


@borrowing
def _log_anchors(n_leaving: int, n_members: int) -> float:
    return math.log(n_leaving * (n_members - n_leaving) / (n_members * (n_members - 1)))


@jitable
def divide(reads: Reads, labels: Labels, source: int, rng: Generator) -> tuple[Ints, float]:
    """No locus leaves if the cluster is too small. Outliers and absent loci go singly or all."""
    members = members_of(labels.rows, source, source)
    if len(members) < (1 if source < FIRST_CLONE else 2):
        return members[:0], 0.0
    draw_anchor(members, 0, rng)
    if source < FIRST_CLONE:
        n_leaving = 1 if rng.random() < 0.5 else len(members)
        return members[:n_leaving], _log_one_or_all(n_leaving, len(members))

    draw_anchor(members, 1, rng)
    stays = np.zeros(len(members), np.bool_)
    log_chance = allocate(reads, members, labels.states, stays, False, rng)
    leaving, n_leaving = np.empty(len(members), np.int64), 0
    for i in range(len(members)):
        leaving[n_leaving] = members[i]
        n_leaving += not stays[i]
    return leaving[:n_leaving], log_chance + _log_anchors(n_leaving, len(members))


@jitable
def log_division(
    reads: Reads, rows: Ints, states: Ints, leaving: Ints, target: int, rng: Generator
) -> float:
    """How likely `divide` is to take exactly `leaving` back out of their merge with `target`."""
    members, staying = members_of(rows, rows[leaving[0]], target), members_of(rows, target, target)
    if target < FIRST_CLONE:
        return _log_one_or_all(len(leaving), len(members))
    if len(staying) == 0:
        return -np.inf

    draw_anchor(staying, 0, rng)
    for position, anchor in enumerate((leaving[0], staying[0])):
        for i in range(position, len(members)):
            if members[i] == anchor:
                members[position], members[i] = anchor, members[position]
    stays = np.empty(len(members), np.bool_)
    for i in range(len(members)):
        stays[i] = rows[members[i]] == target
    log_chance = allocate(reads, members, states, stays, True, rng)
    return log_chance + _log_anchors(len(leaving), len(members))
