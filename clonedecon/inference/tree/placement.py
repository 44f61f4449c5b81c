"""Propose where a clone belongs in the tree, by how well the sum rule would hold there."""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.data import Floats, Ints
from clonedecon.inference.draws import pick_weighted, total
from clonedecon.inference.tree.profiles import ESTIMATE, SPREAD
from clonedecon.inference.tree.shape import FOUNDER_ODDS, descends
from clonedecon.model.compiled import borrowing, jitable


@borrowing
def _overflow(excess: float, variance: float) -> float:
    return excess * excess / variance if excess > 0 else 0.0


@borrowing
def plausibility(chi_square: float, n_samples: int) -> float:
    """Near 1 for a misfit that chance explains, and never so small that a move cannot be undone."""
    return 1 / (1 + (chi_square / (2 + n_samples)) ** 2) ** 2


@borrowing
def _adoption_chance(profiles: Floats, clone: int, child: int) -> float:
    chi_square = 0.0
    for s in range(profiles.shape[1]):
        excess = profiles[child, s, ESTIMATE] - profiles[clone, s, ESTIMATE]
        chi_square += _overflow(excess, profiles[child, s, SPREAD] + profiles[clone, s, SPREAD])
    return plausibility(chi_square, profiles.shape[1]) / 2


@jitable
def _host_odds(hosts: Ints, adopted: Floats, clone: int, profiles: Floats) -> Floats:
    """How well `clone` fits below each host (the root last), above the children that it adopts."""
    n_clones, n_samples, _ = profiles.shape
    sums = np.zeros((n_clones + 1, 2, 2, n_samples))  # host, adopted or not, value or variance
    for child in range(n_clones):
        if child != clone:
            host, side = hosts[child], int(adopted[child])
            for s in range(n_samples):
                sums[host, side, 0, s] += profiles[child, s, ESTIMATE]
                sums[host, side, 1, s] += profiles[child, s, SPREAD]
    odds = np.empty(n_clones + 1)
    for host in range(n_clones + 1):
        is_root, chi_square = host == n_clones, 0.0
        for s in range(n_samples):
            value, variance = profiles[clone, s, ESTIMATE], profiles[clone, s, SPREAD]
            room = (1.0 if is_root else profiles[host, s, ESTIMATE]) - sums[host, 0, 0, s]
            doubt = (0.0 if is_root else profiles[host, s, SPREAD]) + sums[host, 0, 1, s]
            chi_square += _overflow(value - room, variance + doubt)
            chi_square += _overflow(sums[host, 1, 0, s] - value, variance + sums[host, 1, 1, s])
        odds[host] = plausibility(chi_square, n_samples)
        if is_root:
            odds[host] *= math.sqrt(FOUNDER_ODDS)
        elif descends(hosts, host, clone):
            odds[host] = 0.0
    return odds


@jitable
def place(
    parents: Ints, clone: int, profiles: Floats, alone: bool, stay: bool, rng: Generator
) -> tuple[Ints, float]:
    """Move a clone. Returns the new parents, and the log-probability of proposing them.

    With `alone` it leaves its children to its parent, and adopts some of its new parent's;
    otherwise its subtree goes with it. With `stay` the proposal is the place that it has now.
    """
    hosts = parents.copy()
    adopted, chances = np.zeros(len(parents)), np.zeros(len(parents))
    for child in range(len(parents) if alone else 0):
        if child != clone:
            hosts[child] = parents[clone] if parents[child] == clone else parents[child]
            chances[child] = _adoption_chance(profiles, clone, child)
            known = stay and hosts[child] == parents[clone]
            adopted[child] = parents[child] == clone if known else rng.random() < chances[child]

    odds = _host_odds(hosts, adopted, clone, profiles)
    host = parents[clone] if stay else pick_weighted(odds, rng)
    host = -1 if host == len(parents) else host
    chance = odds[host] / total(odds)
    for child in range(len(parents)):
        if hosts[child] == host and child != clone:
            chance *= chances[child] if adopted[child] else 1 - chances[child]
            hosts[child] = clone if adopted[child] else host
    hosts[clone] = host
    return hosts, math.log(chance)
