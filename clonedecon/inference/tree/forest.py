"""A tree and its clusters, scored with proportions and cluster weights integrated out."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, logsumexp

from clonedecon.data import Bools, Floats, Ints
from clonedecon.inference.draws import log_beta
from clonedecon.inference.labels import INLIER_COUNT, log_timing
from clonedecon.inference.proportions import background_rates, log_likelihood, prevalences
from clonedecon.inference.state import ABSENT, FIRST_CLONE, OUTLIER, Nuisance, Priors, Tally
from clonedecon.inference.tally import copy_rows, n_inliers, pooled_log_likelihood, size
from clonedecon.inference.tree.marginal import pass_messages
from clonedecon.inference.tree.profiles import log_profiles, profile_clone, profile_clones
from clonedecon.inference.tree.shape import log_forest_prior, tree_patterns
from clonedecon.model.compiled import jitable

MEAN_CLONES = 3.0  # of the Poisson prior on their number
ABSENT_COUNT = 0.1  # Dirichlet pseudo-count; that of each clone is 1


class Forest(NamedTuple):
    parents: Ints
    profiles: Floats
    tally: Tally
    frozen: Tally
    nuisance: Nuisance
    background: Floats  # (n_samples,) its variant-read rate, held fixed as the tree changes
    log_tree: float  # prior of the tree, times the marginal likelihood of its clones' reads


@jitable
def log_tree(parents: Ints, profiles: Floats, priors: Priors, nuisance: Nuisance) -> float:
    return log_forest_prior(parents) + pass_messages(parents, profiles, priors, nuisance)[0]


@jitable
def collapse(
    parents: Ints,
    proportions: Floats,
    tally: Tally,
    frozen: Tally,
    nuisance: Nuisance,
    doses: Floats,
    priors: Priors,
) -> Forest:
    background = background_rates(proportions, nuisance.noise)
    profiles = profile_clones(tally.reads, doses, background, nuisance.error)
    score = log_tree(parents, profiles, priors, nuisance)
    return Forest(parents, profiles, tally, frozen, nuisance, background, score)


@jitable
def reprofile(old: Forest, tally: Tally, gone: int, changed: int, doses: Floats) -> Floats:
    """Profiles for `tally`, where clone `gone` has left or, if that is -1, a last one has come."""
    n_old, n_samples, n_fields = old.profiles.shape
    profiles = np.empty((len(tally.loci) - FIRST_CLONE, n_samples, n_fields))
    copy_rows(old.profiles.ravel(), profiles.ravel(), n_samples * n_fields, gone)
    for clone in range(len(profiles)):
        if clone in (changed, n_old):
            profile_clone(profiles, clone, tally.reads, doses, old.background, old.nuisance.error)
    return profiles


@jitable
def log_absent(pools: Floats, doses: Floats, background: Floats, error: float) -> float:
    result = 0.0
    for s in range(len(background)):
        result += pooled_log_likelihood(pools, doses, ABSENT, s, 0.0, background[s], error)
    return result


@jitable
def pseudo_count(row: int) -> float:
    return ABSENT_COUNT if row == ABSENT else 1.0


@jitable
def log_partition(loci: Floats, priors: Priors) -> float:
    """Log prior of the number of clones and of the labels counted in `Tally.loci`."""
    n_clones, inliers, outliers = len(loci) - FIRST_CLONE, n_inliers(loci), size(loci, OUTLIER)
    result = n_clones * math.log(MEAN_CLONES)  # 1 / n_clones! cancels with their orderings
    result -= priors.pull * abs(n_clones - priors.n_clones)
    if priors.outliers:
        result += log_beta(priors.outliers + outliers, INLIER_COUNT + inliers)
    result += math.lgamma(ABSENT_COUNT + n_clones) - math.lgamma(ABSENT_COUNT + n_clones + inliers)
    for row in range(ABSENT, len(loci)):
        result += math.lgamma(pseudo_count(row) + size(loci, row))
    for row in range(len(loci)):
        result += log_timing(loci, row)
    return result


@jitable
def log_clusters(forest: Forest, tally: Tally, doses: Floats, priors: Priors) -> float:
    """The terms of the posterior, beside `log_tree`, that change with the clusters."""
    absent = log_absent(tally.reads, doses, forest.background, forest.nuisance.error)
    return absent + log_partition(tally.loci, priors)


@jitable
def log_uncollapsing(forest: Forest, proportions: Floats, doses: Floats) -> float:
    """Log of the pools' likelihood over what the forest's normal curves make of it."""
    parents, profiles, (pools, _), _, (noise, error, _, _, _), background, _ = forest
    patterns = tree_patterns(parents)
    result = log_likelihood(pools, doses, patterns, proportions, noise, error)
    result -= log_profiles(profiles, prevalences(patterns, proportions))
    return result - log_absent(pools, doses, background, error)


def expected_weights(patterns: Bools, sizes: Floats) -> Floats:
    """Relative chance of each cluster for a further locus."""
    return sizes + np.where(patterns.any(axis=1), 1.0, ABSENT_COUNT)


def log_prior_mass(n_loci: int) -> float:
    """What `log_partition` sums to, over the states in which no clone's cluster is empty."""
    k = np.arange(min(n_loci, 200) + 1)
    others = n_loci + ABSENT_COUNT
    none_empty = (
        gammaln(n_loci + 1) - gammaln(n_loci - k + 1) + gammaln(others) - gammaln(others + k)
    )
    return float(logsumexp(k * math.log(MEAN_CLONES) - gammaln(k + 1) + none_empty))
