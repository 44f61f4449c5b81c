"""What a particle holds, and the priors that all particles share.

Arrays indexed by cluster have a row for outliers, then a row for mutations that no clone carries,
then the other genotypes: one per clone on a tree, and every subset of clones under the buffet.
"""

from typing import NamedTuple

import numpy as np

from clonedecon.data import Floats, Ints
from clonedecon.model.copies import N_KINDS

OUTLIER, ABSENT, FIRST_CLONE = 0, 1, 2


class Tally(NamedTuple):
    """Loci pooled by cluster: all that the proportions need to know of them."""

    reads: Floats  # (n_rows, n_samples, n_slots, 2) deflated variant and reference reads
    loci: Floats  # (n_rows, N_KINDS) loci by kind of copy state


class Labels(NamedTuple):
    """Where each locus in the reservoir stands."""

    rows: Ints  # (n_loci,) cluster
    states: Ints  # (n_loci,) copy state


class Nuisance(NamedTuple):
    """The scalar parameters."""

    noise: float
    error: float
    dispersion: float
    clone_shape: float  # of the prior on proportions
    background_shape: float
    evenness: float  # of the sizes of a tree's clusters


class Particle(NamedTuple):
    """One guess at the tumour. Kernels return new particles, so particles may share arrays."""

    parents: Ints  # (n_clones,) -1 above a founder; all -1 under the buffet
    proportions: Floats  # (n_clones, n_samples)
    labels: Labels
    frozen: Tally  # the loci that have left the reservoir
    nuisance: Nuisance


def empty_particle(nuisance: Nuisance, n_samples: int) -> Particle:
    """Before any locus there are no clones."""
    labels = Labels(np.empty(0, np.int32), np.empty(0, np.int32))
    frozen = Tally(np.zeros((FIRST_CLONE, n_samples, 0, 2)), np.zeros((FIRST_CLONE, N_KINDS)))
    return Particle(np.empty(0, np.int64), np.empty((0, n_samples)), labels, frozen, nuisance)


class Priors(NamedTuple):
    """The priors that depend on the user's settings or data."""

    purity: Floats  # (n_samples,) soft bound on the sum of proportions
    integrals: Floats  # a table for each shape
    outliers: float  # pseudo-count; 0 allows none
    learn_noise: bool
    learn_error: bool
    learn_dispersion: bool
    n_clones: int  # the number asked for
    pull: float  # nats charged for each clone above or below it


# Rows of the (len(MOVES), 2) array in which kernels count proposals accepted and made.
MOVES = ("proportions", "split", "merge", "reinsert", "regraft", "restate")
PROPORTIONS, SPLIT, MERGE, REINSERT, REGRAFT, RESTATE = range(len(MOVES))
