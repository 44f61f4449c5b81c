"""The two steps of the sampler under the tree prior: take in loci, and rejuvenate."""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.data import Floats, Ints
from clonedecon.inference.dispersion import log_undeflating, update_dispersion
from clonedecon.inference.draws import gamma, pick, threshold, total
from clonedecon.inference.labels import (
    Menu,
    choose,
    draw_early_shares,
    draw_outlier_share,
    make_menu,
    relabel,
    resize_labels,
    weigh,
)
from clonedecon.inference.loci import Loci, deflate
from clonedecon.inference.nuisance import propose_scalar
from clonedecon.inference.proportions import background_rates, update_proportions
from clonedecon.inference.state import (
    ABSENT,
    MERGE,
    OUTLIER,
    PROPORTIONS,
    REINSERT,
    SPLIT,
    Particle,
    Priors,
    Tally,
)
from clonedecon.inference.tally import count, pool, reshape, size
from clonedecon.inference.tree.forest import Forest, log_partition, log_tree, pseudo_count
from clonedecon.inference.tree.marginal import draw_proportions
from clonedecon.inference.tree.placement import place
from clonedecon.inference.tree.profiles import profile_clones
from clonedecon.inference.tree.shape import tree_patterns, with_founder
from clonedecon.inference.tree.split_merge import Given, log_absent, merge, reprofile, split
from clonedecon.model.compiled import jitable, kernel

N_PLACES = 3  # tried for each copy state of a locus that might found a clone


@jitable
def _draw_menu(
    parents: Ints, proportions: Floats, loci: Floats, given: Given, rng: Generator
) -> Menu:
    weights = np.empty(len(loci))
    for row in range(ABSENT, len(loci)):
        weights[row] = gamma(pseudo_count(row) + size(loci, row), rng)
    weights[OUTLIER] = draw_outlier_share(loci, given.priors.outliers, rng)
    scale = (1 - weights[OUTLIER]) / total(weights[ABSENT:])
    for row in range(ABSENT, len(loci)):
        weights[row] *= scale
    patterns, early = tree_patterns(parents), draw_early_shares(loci, rng)
    return make_menu(patterns, proportions, given.nuisance, given.reads.doses, weights, early)


@jitable
def _collapse(parents: Ints, tally: Tally, frozen: Tally, given: Given) -> Forest:
    profiles = profile_clones(
        tally.reads, given.reads.doses, given.background, given.nuisance.error
    )
    score = log_tree(parents, profiles, given.priors, given.nuisance)
    return Forest(parents, profiles, tally, frozen, score)


@jitable
def _found_clone(
    forest: Forest, locus: int, given: Given, rng: Generator
) -> tuple[Forest, int, float]:
    """Give a locus a clone of its own, by importance sampling over copy states and places.

    Returns the forest, the state, and an estimate of the log predictive probability.
    """
    reads, priors, n_rows = given.reads, given.priors, len(forest.tally.loci)
    before = forest.log_tree + log_partition(forest.tally.loci, priors) + math.log(N_PLACES)
    frozen, unplaced = reshape(forest.frozen, n_rows + 1, -1), with_founder(forest.parents)
    chosen, chosen_state, log_total = forest, 0, -np.inf
    for state in range(reads.priors.shape[1]):
        if reads.priors[locus, state] == 0:
            break
        tally = reshape(forest.tally, n_rows + 1, -1)
        count(tally, reads, locus, n_rows, state, 1.0)
        profiles = reprofile(forest.profiles, tally, -1, -1, given)
        gain = log_partition(tally.loci, priors) + math.log(reads.priors[locus, state]) - before
        for _ in range(N_PLACES):
            parents, log_place = place(unplaced, len(unplaced) - 1, profiles, True, False, rng)
            score = log_tree(parents, profiles, priors, given.nuisance)
            log_weight = gain + score - log_place
            log_total = np.logaddexp(log_total, log_weight)
            if log_weight - log_total > threshold(rng):
                chosen, chosen_state = Forest(parents, profiles, tally, frozen, score), state
    return chosen, chosen_state, log_total


@kernel
def extend(
    particle: Particle, loci: Loci, n_loci: int, priors: Priors, rng: Generator
) -> tuple[Particle, float]:
    """Label the loci up to `n_loci`, founding clones as needed. Returns the log weight too."""
    parents, proportions, old_labels, frozen, nuisance = particle
    reads, labels = deflate(loci, n_loci, nuisance.dispersion), resize_labels(old_labels, n_loci)
    given = Given(reads, background_rates(proportions, nuisance.noise), nuisance, priors)
    tally = pool(reads, labels, len(old_labels.rows), frozen)
    menu = _draw_menu(parents, proportions, tally.loci, given, rng)
    log_weight = 0.0
    for t in range(len(old_labels.rows), n_loci):
        odds, scale = weigh(menu, reads, t)
        log_total = scale + math.log(odds)
        # Weighing a new clone is costly, so it is done by lot, and its weight raised to match.
        surprise = math.exp(min(reads.outlier[t] - log_total, 50.0))
        chance = min((4 + 10 * (len(parents) + 1) * surprise) / (t + 1), 1.0)
        if rng.random() < chance:
            grown, state, log_new = _found_clone(
                _collapse(parents, tally, frozen, given), t, given, rng
            )
            log_new -= math.log(chance)
            log_total = np.logaddexp(log_total, log_new)
            if log_new - log_total > threshold(rng):
                parents, profiles, tally, frozen, _ = grown
                labels.rows[t], labels.states[t] = len(tally.loci) - 1, state
                proportions = draw_proportions(parents, profiles, priors, nuisance, rng)
                given = Given(
                    reads, background_rates(proportions, nuisance.noise), nuisance, priors
                )
                menu = _draw_menu(parents, proportions, tally.loci, given, rng)
                log_weight += log_total
                continue
        row, state = choose(menu.odds, odds * rng.random() * (1 - 1e-12))
        labels.rows[t], labels.states[t] = row, state
        count(tally, reads, t, row, state, 1.0)
        log_weight += log_total
    new = Particle(parents, proportions, labels, frozen, nuisance)
    start = len(old_labels.rows)
    return new, log_weight + log_undeflating(new, tree_patterns(parents), loci, reads, start)


@jitable
def _relocate(forest: Forest, alone: bool, given: Given, rng: Generator) -> tuple[Forest, bool]:
    """One Metropolis-Hastings step that moves a clone, alone or with its subtree."""
    old, profiles, tally, frozen, old_score = forest
    clone = pick(len(old), rng)
    parents, log_forward = place(old, clone, profiles, alone, False, rng)
    changed = False
    for i in range(len(old)):
        changed |= parents[i] != old[i]
    if not changed:
        return forest, False
    score = log_tree(parents, profiles, given.priors, given.nuisance)
    gain, needed = score - old_score - log_forward, threshold(rng)
    if gain > needed and gain + place(old, clone, profiles, alone, True, rng)[1] > needed:
        return Forest(parents, profiles, tally, frozen, score), True
    return forest, False


@jitable
def _update_scalars(forest: Forest, given: Given, rng: Generator) -> tuple[Forest, Given, bool]:
    """Step one scalar, with the proportions free to follow."""
    reads, background, old, priors = given
    parents, profiles, tally, frozen, old_score = forest
    new, gain = propose_scalar(old, priors, rng)
    if new.noise != old.noise or new.error != old.error:
        gain -= log_absent(tally.reads, reads.doses, background, old.error)
        background = background.copy()
        for s in range(len(background) if new.noise != old.noise else 0):
            background[s] *= new.noise / old.noise
        gain += log_absent(tally.reads, reads.doses, background, new.error)
        profiles = profile_clones(tally.reads, reads.doses, background, new.error)
    elif new.clone_shape == old.clone_shape and new.background_shape == old.background_shape:
        return forest, given, False
    score = log_tree(parents, profiles, priors, new)
    if gain + score - old_score > threshold(rng):
        return (
            Forest(parents, profiles, tally, frozen, score),
            Given(reads, background, new, priors),
            True,
        )
    return forest, given, False


@kernel
def rejuvenate(
    particle: Particle, loci: Loci, n_sweeps: int, priors: Priors, tried: Floats, rng: Generator
) -> Particle:
    """Sweeps of Markov moves over everything in the particle; `tried` counts them."""
    parents, proportions, old_labels, frozen, nuisance = particle
    n_loci = len(old_labels.rows)
    reads, labels = deflate(loci, n_loci, nuisance.dispersion), resize_labels(old_labels, n_loci)
    tally, patterns = pool(reads, labels, n_loci, frozen), tree_patterns(parents)
    n_tries = 4 + int(math.sqrt(min(n_loci, 600)))
    for _ in range(n_sweeps):
        given = Given(reads, background_rates(proportions, nuisance.noise), nuisance, priors)
        menu = _draw_menu(parents, proportions, tally.loci, given, rng)
        relabel(menu, reads, labels, tally.loci, tree_patterns(np.full(len(parents), -1)), rng)

        forest = _collapse(parents, pool(reads, labels, n_loci, frozen), frozen, given)
        stale = False
        for _ in range(4):
            forest, given, accepted = _update_scalars(forest, given, rng)
            stale |= accepted
        for _ in range(2 * n_tries):
            move = SPLIT + pick(4, rng)
            if move == SPLIT:
                forest, accepted = split(forest, labels, given, rng)
            elif move == MERGE:
                forest, accepted = merge(forest, labels, given, rng)
            elif len(forest.parents) > 1:
                forest, accepted = _relocate(forest, move == REINSERT, given, rng)
            else:
                continue
            tried[move, 0] += accepted
            tried[move, 1] += 1
            stale |= accepted
        parents, profiles, tally, frozen, _ = forest
        nuisance, patterns = given.nuisance, tree_patterns(parents)
        if stale:
            proportions = draw_proportions(parents, profiles, priors, nuisance, rng)
        else:
            proportions = proportions.copy()
        tried[PROPORTIONS, 0] += update_proportions(
            proportions, patterns, parents, tally.reads, reads.doses, nuisance, priors, rng
        )
        tried[PROPORTIONS, 1] += proportions.size
    nuisance = update_dispersion(nuisance, loci, labels, patterns, proportions, priors, rng)
    return Particle(parents, proportions, labels, frozen, nuisance)
