"""The Indian buffet process: clone c carries each mutation with its own chance.

Row `ABSENT + g` holds the loci whose genotype is the binary number g, with clone 0 its last digit.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import betaln, digamma, logsumexp

from clonedecon.data import Bools, Floats
from clonedecon.inference.draws import beta
from clonedecon.inference.labels import EARLY_SHAPES, Menu, make_menu
from clonedecon.inference.state import ABSENT, OUTLIER, Nuisance, Priors
from clonedecon.inference.tally import size
from clonedecon.model.compiled import kernel
from clonedecon.model.copies import EARLY, LATE

ALPHA = 1.0  # expected clones per mutation
MOST_CLONES = 8  # each doubles the cost of a locus
INLIER_COUNT = 4.0  # pseudo-count against that of the outliers


class Chances(NamedTuple):
    """What makes loci independent of each other."""

    carried: Floats  # (n_clones,)
    outlier: float
    early: float  # one share for all genotypes, most of which hold few loci


def expected_weights(patterns: Bools, sizes: Floats) -> Floats:
    """Chance of each genotype for a further locus."""
    carried = sizes @ patterns / (sizes.sum() + 1)
    return np.where(patterns, carried, 1 - carried).prod(axis=1)


def log_prior_mass(n_loci: int, priors: Priors) -> float:
    """The factor exp(alpha * harmonic number of inliers), which the kernels leave in the prior."""
    inliers, log_chance = np.array([n_loci]), np.zeros(1)
    if priors.outliers:
        inliers = np.arange(n_loci + 1)
        log_chance = betaln(INLIER_COUNT + inliers, priors.outliers + n_loci - inliers)
        log_chance -= betaln(INLIER_COUNT, priors.outliers) + math.log(n_loci + 1)
        log_chance -= betaln(inliers + 1, n_loci - inliers + 1)
    return float(logsumexp(log_chance + ALPHA * (digamma(inliers + 1) + np.euler_gamma)))


@kernel
def buffet_patterns(n_clones: int) -> Bools:
    patterns = np.zeros((ABSENT + (1 << n_clones), n_clones), np.bool_)
    for genotype in range(1 << n_clones):
        for clone in range(n_clones):
            patterns[ABSENT + genotype, clone] = (genotype >> clone) & 1
    return patterns


@kernel
def n_inliers(loci: Floats) -> float:
    result = 0.0
    for row in range(ABSENT, len(loci)):
        result += size(loci, row)
    return result


@kernel
def draw_chances(loci: Floats, n_clones: int, outliers: float, rng: Generator) -> Chances:
    """From their posterior, given `Tally.loci`. A dish that was only now invented is taken."""
    inliers, carried = n_inliers(loci), np.empty(n_clones)
    for clone in range(n_clones):
        n_carried = 0.0
        for row in range(ABSENT, len(loci)):
            n_carried += size(loci, row) * (((row - ABSENT) >> clone) & 1)
        carried[clone] = beta(n_carried, inliers - n_carried + 1, rng) if n_carried else 1.0
    early, late = EARLY_SHAPES
    for row in range(len(loci)):
        early, late = early + loci[row, EARLY], late + loci[row, LATE]
    outlier = beta(outliers + size(loci, OUTLIER), INLIER_COUNT + inliers, rng)
    return Chances(carried, outlier, beta(early, late, rng))


@kernel
def buffet_menu(proportions: Floats, chances: Chances, nuisance: Nuisance, doses: Floats) -> Menu:
    patterns = buffet_patterns(len(proportions))
    weights, early = np.empty(len(patterns)), np.empty(len(patterns))
    weights[OUTLIER], weights[ABSENT] = chances.outlier, 1 - chances.outlier
    for clone in range(len(proportions)):
        for row in range(ABSENT, ABSENT + (1 << clone)):
            weights[row + (1 << clone)] = weights[row] * chances.carried[clone]
            weights[row] *= 1 - chances.carried[clone]
    for row in range(len(patterns)):
        early[row] = chances.early
    return make_menu(patterns, proportions, nuisance, doses, weights, early)
