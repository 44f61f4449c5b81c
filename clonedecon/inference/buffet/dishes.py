"""The Indian buffet process: clone c carries each mutation with its own chance.

Row `ABSENT + g` holds the loci whose genotype is the binary number g, with clone 0 its last digit.
"""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import digamma

from clonedecon.data import Bools, Floats
from clonedecon.inference.draws import beta
from clonedecon.inference.labels import EARLY_SHAPES, Menu, draw_outlier_share, make_menu
from clonedecon.inference.state import ABSENT, OUTLIER, Nuisance
from clonedecon.inference.tally import n_inliers, size
from clonedecon.model.compiled import jitable, kernel
from clonedecon.model.copies import EARLY, LATE

ALPHA = 1.0  # expected clones per mutation
MOST_CLONES = 8  # each doubles the cost of a locus


class Chances(NamedTuple):
    """What makes loci independent of each other."""

    carried: Floats  # (n_clones,)
    outlier: float
    early: float  # one share for all genotypes, most of which hold few loci


def expected_weights(patterns: Bools, sizes: Floats) -> Floats:
    """Chance of each genotype for a further locus."""
    carried = sizes @ patterns / (sizes.sum() + 1)
    return np.where(patterns, carried, 1 - carried).prod(axis=1)


def log_prior_mass(n_loci: int) -> float:
    """The factor exp(alpha * harmonic number), which the kernels leave in the prior."""
    return ALPHA * (digamma(n_loci + 1) + np.euler_gamma)


@kernel
def buffet_patterns(n_clones: int) -> Bools:
    patterns = np.zeros((ABSENT + (1 << n_clones), n_clones), np.bool_)
    for genotype in range(1 << n_clones):
        for clone in range(n_clones):
            patterns[ABSENT + genotype, clone] = (genotype >> clone) & 1
    return patterns


@jitable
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
    outlier = draw_outlier_share(loci, outliers, rng)
    return Chances(carried, outlier, beta(early, late, rng))


@jitable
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
