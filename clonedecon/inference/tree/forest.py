"""A tree and its clusters, scored with proportions and cluster weights integrated out."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import gammaln, logsumexp

from clonedecon.data import Bools, Floats, Ints
from clonedecon.inference.labels import log_timing
from clonedecon.inference.state import ABSENT, FIRST_CLONE, OUTLIER, Priors, Tally
from clonedecon.inference.tally import size
from clonedecon.inference.tree.marginal import pass_messages
from clonedecon.inference.tree.shape import log_forest_prior
from clonedecon.model.compiled import kernel

CLONE_ODDS = 0.7  # prior of one more clone, against that of one fewer
ABSENT_COUNT = 0.1  # Dirichlet pseudo-count; that of each clone is 1


class Forest(NamedTuple):
    parents: Ints
    profiles: Floats
    tally: Tally
    frozen: Tally
    log_tree: float  # prior of the tree, times the marginal likelihood of its clones' reads


@kernel
def log_tree(parents: Ints, profiles: Floats, priors: Priors, sparsity: int) -> float:
    return log_forest_prior(parents) + pass_messages(parents, profiles, priors, sparsity)[0]


@kernel
def pseudo_count(row: int, outliers: float) -> float:
    return outliers if row == OUTLIER else ABSENT_COUNT if row == ABSENT else 1.0


@kernel
def log_partition(loci: Floats, priors: Priors) -> float:
    """Log prior of the number of clones and of the labels counted in `Tally.loci`."""
    n_clones = len(loci) - FIRST_CLONE
    result = n_clones * math.log(CLONE_ODDS) + math.lgamma(n_clones + 1.0)
    result -= priors.pull * abs(n_clones - priors.n_clones)
    pseudo_total = n_loci = 0.0
    for row in range(len(loci)):
        pseudo, members = pseudo_count(row, priors.outliers), size(loci, row)
        pseudo_total, n_loci = pseudo_total + pseudo, n_loci + members
        if members:
            result += math.lgamma(pseudo + members) - math.lgamma(pseudo) + log_timing(loci, row)
    return result + math.lgamma(pseudo_total) - math.lgamma(pseudo_total + n_loci)


def expected_weights(patterns: Bools, sizes: Floats) -> Floats:
    """Relative chance of each cluster for a further locus."""
    return sizes + np.where(patterns.any(axis=1), 1.0, ABSENT_COUNT)


def log_prior_mass(n_loci: int, priors: Priors) -> float:
    """What `log_partition` sums to, over the states in which no clone's cluster is empty."""
    k = np.arange(min(n_loci, 1000) + 1)
    others = n_loci + priors.outliers + ABSENT_COUNT
    none_empty = (
        gammaln(n_loci + 1) - gammaln(n_loci - k + 1) + gammaln(others) - gammaln(others + k)
    )
    return float(logsumexp(k * math.log(CLONE_ODDS) + none_empty))
