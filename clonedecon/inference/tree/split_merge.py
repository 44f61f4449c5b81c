"""Split a cluster in two, or merge two into one.

A split takes loci from a source cluster to found a clone anywhere in the tree; a merge undoes it.
Outliers and absent mutations give up, and take back, one locus at a time.
"""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.data import Floats, Ints
from clonedecon.inference.draws import pick, pick_weighted, threshold, total
from clonedecon.inference.loci import Reads
from clonedecon.inference.nuisance import vary_shape
from clonedecon.inference.state import ABSENT, FIRST_CLONE, OUTLIER, Labels, Priors, Tally
from clonedecon.inference.tally import count, reshape, size
from clonedecon.inference.tree.allocation import allocate
from clonedecon.inference.tree.forest import Forest, log_absent, log_partition, log_tree
from clonedecon.inference.tree.placement import place, plausibility
from clonedecon.inference.tree.profiles import ESTIMATE, SPREAD, reprofile
from clonedecon.inference.tree.shape import with_founder, without
from clonedecon.model.compiled import jitable


@jitable
def _log_clusters(tally: Tally, forest: Forest, doses: Floats, priors: Priors) -> float:
    """The terms of the posterior, beside `log_tree`, that change with the clusters."""
    absent = log_absent(tally.reads, doses, forest.background, forest.nuisance.error)
    return absent + log_partition(tally.loci, priors)


@jitable
def _members(rows: Ints, first: int, second: int) -> Ints:
    found, n_found = np.empty(len(rows), np.int64), 0
    for t in range(len(rows)):
        found[n_found] = t
        n_found += rows[t] == first or rows[t] == second
    return found[:n_found]


@jitable
def _target_odds(profiles: Floats, loci: Floats, clone: int, outliers: float) -> Floats:
    """How readily a clone merges into each row."""
    odds = np.zeros(len(loci))
    if size(loci, FIRST_CLONE + clone) == 1:
        odds[OUTLIER], odds[ABSENT] = 0.1 * (outliers > 0), 0.02
    for other in range(len(profiles)):
        chi_square = 0.0
        for s in range(profiles.shape[1]):
            gap = profiles[clone, s, ESTIMATE] - profiles[other, s, ESTIMATE]
            chi_square += gap * gap / (profiles[clone, s, SPREAD] + profiles[other, s, SPREAD])
        odds[FIRST_CLONE + other] = plausibility(chi_square, profiles.shape[1]) * (other != clone)
    return odds


@jitable
def _log_choices(odds: Floats, source: int, n_staying: float, n_leaving: float) -> float:
    """Log odds of choosing a merge's clusters and anchors, against those of the split it undoes."""
    n_rows = len(odds)
    ratio = odds[source] / total(odds) * (n_rows - 1) / (n_rows - FIRST_CLONE)
    both = n_staying + n_leaving
    ratio *= both if source < FIRST_CLONE else both * (both - 1) / (n_staying * n_leaving)
    return math.log(ratio)


@jitable
def _restate(reads: Reads, locus: int, state: int, rng: Generator) -> int:
    """Now and then change an anchor's copy state: a lone locus can hardly do so by itself."""
    other = pick(reads.priors.shape[1], rng)
    return other if reads.priors[locus, other] > 0 else state


@jitable
def _transfer(
    tally: Tally, reads: Reads, labels: Labels, moved: Ints, target: int, anchor_state: int
) -> float:
    """Pool the `moved` loci, anchor first, in `target`. Returns the gain that pools do not show."""
    anchor = moved[0]
    for t in moved:
        count(tally, reads, t, labels.rows[t], labels.states[t], -1.0)
        count(tally, reads, t, target, anchor_state if t == anchor else labels.states[t], 1.0)
    gain = math.log(
        reads.priors[anchor, anchor_state] / reads.priors[anchor, labels.states[anchor]]
    )
    return gain + reads.outlier[anchor] * ((target == OUTLIER) - (labels.rows[anchor] == OUTLIER))


@jitable
def _to_front(members: Ints, position: int, i: int) -> None:
    members[position], members[i] = members[i], members[position]


@jitable
def _leaving(members: Ints, sides: Ints) -> Ints:
    chosen = _members(sides, 1, 1)
    for i in range(len(chosen)):
        chosen[i] = members[chosen[i]]
    return chosen


@jitable
def split(
    forest: Forest, labels: Labels, reads: Reads, priors: Priors, rng: Generator
) -> tuple[Forest, bool]:
    """One Metropolis-Hastings step towards one more clone; `labels` follow in place."""
    n_rows, clone = len(forest.tally.loci), len(forest.parents)
    source = pick(n_rows, rng)
    members = _members(labels.rows, source, source)
    if len(members) < (1 if source < FIRST_CLONE else 2):
        return forest, False
    sides, gain = np.zeros(len(members), np.int32), 0.0
    if source < FIRST_CLONE:
        sides[pick(len(members), rng)] = 1
    else:
        _to_front(members, 0, pick(len(members), rng))
        _to_front(members, 1, 1 + pick(len(members) - 1, rng))
        sides[1] = 1
        gain -= allocate(reads, members, labels.states, sides, False, rng)
    moved = _leaving(members, sides)
    state = _restate(reads, moved[0], labels.states[moved[0]], rng)

    tally = reshape(forest.tally, n_rows + 1, -1)
    gain += _transfer(tally, reads, labels, moved, n_rows, state)
    profiles = reprofile(
        forest.profiles,
        -1,
        source - FIRST_CLONE,
        tally.reads,
        reads.doses,
        forest.background,
        forest.nuisance.error,
    )
    parents, log_place = place(with_founder(forest.parents), clone, profiles, True, False, rng)
    nuisance = vary_shape(forest.nuisance, rng)
    score = log_tree(parents, profiles, priors, nuisance)
    gain += score - forest.log_tree - log_place
    gain += _log_clusters(tally, forest, reads.doses, priors)
    gain -= _log_clusters(forest.tally, forest, reads.doses, priors)
    odds = _target_odds(profiles, tally.loci, clone, priors.outliers)
    gain += _log_choices(odds, source, len(members) - len(moved), len(moved))
    if not gain > threshold(rng):
        return forest, False
    labels.states[moved[0]] = state
    for t in moved:
        labels.rows[t] = n_rows
    frozen = reshape(forest.frozen, n_rows + 1, -1)
    return Forest(parents, profiles, tally, frozen, nuisance, forest.background, score), True


@jitable
def merge(
    forest: Forest, labels: Labels, reads: Reads, priors: Priors, rng: Generator
) -> tuple[Forest, bool]:
    """One Metropolis-Hastings step towards one clone fewer; `labels` follow in place."""
    n_rows = len(forest.tally.loci)
    clone = pick(len(forest.parents), rng)
    row = FIRST_CLONE + clone
    if n_rows == FIRST_CLONE or size(forest.frozen.loci, row) > 0:
        return forest, False
    odds = _target_odds(forest.profiles, forest.tally.loci, clone, priors.outliers)
    target = pick_weighted(odds, rng)
    moved, staying = _members(labels.rows, row, row), _members(labels.rows, target, target)
    if odds[target] == 0 or (target >= FIRST_CLONE and len(staying) == 0):
        return forest, False
    _to_front(moved, 0, pick(len(moved), rng))
    anchor = moved[0]
    state = _restate(reads, anchor, labels.states[anchor], rng)

    tally = reshape(forest.tally, n_rows, -1)
    gain = _transfer(tally, reads, labels, moved, target, state)
    tally = reshape(tally, n_rows - 1, row)
    profiles = reprofile(
        forest.profiles,
        clone,
        target - (target > row) - FIRST_CLONE,
        tally.reads,
        reads.doses,
        forest.background,
        forest.nuisance.error,
    )
    parents = without(forest.parents, clone)
    nuisance = vary_shape(forest.nuisance, rng)
    score = log_tree(parents, profiles, priors, nuisance)
    gain += score - forest.log_tree
    gain += _log_clusters(tally, forest, reads.doses, priors)
    gain -= _log_clusters(forest.tally, forest, reads.doses, priors)
    gain -= _log_choices(odds, target, len(staying), len(moved))

    needed = threshold(rng)  # the terms that remain are costly, and can only lower the gain
    if gain > needed:
        gain += place(forest.parents, clone, forest.profiles, True, True, rng)[1]
    if gain > needed and target >= FIRST_CLONE:
        members = _members(labels.rows, row, target)
        sides = np.empty(len(members), np.int32)
        other_anchor = staying[pick(len(staying), rng)]
        for position in range(2):
            for i in range(position, len(members)):
                if members[i] == (anchor if position else other_anchor):
                    _to_front(members, position, i)
        for i in range(len(members)):
            sides[i] = labels.rows[members[i]] == row
        states = labels.states.copy()
        states[anchor] = state
        gain += allocate(reads, members, states, sides, True, rng)
    if not gain > needed:
        return forest, False
    labels.states[anchor] = state
    for t in range(len(labels.rows)):
        merged = target if labels.rows[t] == row else labels.rows[t]
        labels.rows[t] = merged - (merged > row)
    frozen = reshape(forest.frozen, n_rows - 1, row)
    return Forest(parents, profiles, tally, frozen, nuisance, forest.background, score), True
