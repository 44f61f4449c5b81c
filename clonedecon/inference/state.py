"""What a particle holds, and the priors that all particles share.

Arrays indexed by cluster have a row for outliers, then a row for mutations that no clone carries,
then the other genotypes: one per clone on a tree, and every subset of clones under the buffet.
"""

from typing import NamedTuple

from clonedecon.data import Floats, Ints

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
    sparsity: int  # position in Priors.concentrations


class Particle(NamedTuple):
    """One guess at the tumour. Kernels return new particles, so particles may share arrays."""

    parents: Ints  # (n_clones,) -1 above a founder; all -1 under the buffet
    proportions: Floats  # (n_clones, n_samples)
    labels: Labels
    frozen: Tally  # the loci that have left the reservoir
    nuisance: Nuisance


class Priors(NamedTuple):
    """The priors that depend on the user's settings or data."""

    purity: Floats  # (n_samples,) soft bound on the sum of proportions
    concentrations: Floats  # equally likely Dirichlet parameters of the clones' shares
    integrals: Floats  # tables for each concentration, then for the background
    dispersions: Floats  # grid
    dispersion_weights: Floats
    outliers: float  # pseudo-count; 0 allows none
    learn_noise: bool
    learn_error: bool
    n_clones: int  # the number asked for
    pull: float  # nats charged for each clone above or below it


# Rows of the (len(MOVES), 2) array in which kernels count proposals accepted and made.
MOVES = ("proportions", "split", "merge", "reinsert", "regraft")
PROPORTIONS, SPLIT, MERGE, REINSERT, REGRAFT = range(len(MOVES))
