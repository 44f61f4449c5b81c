"""A tree and its clusters, scored with proportions and cluster weights integrated out."""

from typing import NamedTuple

import numpy as np

from clonedecon.data import Floats, Ints
from clonedecon.inference.proportions import background_rates
from clonedecon.inference.state import ABSENT, FIRST_CLONE, Nuisance, Priors, Tally
from clonedecon.inference.tally import copy_rows, pooled_log_likelihood
from clonedecon.inference.tree.marginal import pass_messages
from clonedecon.inference.tree.partition import log_partition
from clonedecon.inference.tree.profiles import profile_clone, profile_clones
from clonedecon.inference.tree.shape import log_forest_prior
from clonedecon.model.compiled import borrowing, jitable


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


@borrowing
def log_absent(pools: Floats, doses: Floats, background: Floats, error: float) -> float:
    result = 0.0
    for s in range(len(background)):
        result += pooled_log_likelihood(pools, doses, ABSENT, s, 0.0, background[s], error)
    return result


@borrowing
def log_posterior(forest: Forest, doses: Floats, priors: Priors) -> float:
    """Up to the likelihood of the outliers."""
    _, _, tally, _, nuisance, background, score = forest
    score += log_absent(tally.reads, doses, background, nuisance.error)
    return score + log_partition(tally.loci, nuisance.evenness, priors)
