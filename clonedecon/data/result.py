"""What a method returns."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from clonedecon.data.counts import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Posterior:
    """Uncertainty about a result, with clones and clusters numbered as in that result.

    Attributes
    ----------
    n_clones
        Number of clones -> probability.
    log_evidence
        Estimate of the log marginal likelihood.
    prevalence
        (n_draws, n_clusters, n_samples) equally weighted draws of each cluster's prevalence.
    trees, tree_probabilities
        (n_trees, n_clones) parents of the trees on the result's clones, most probable first, and
        their (n_trees,) probabilities. Empty if the prior has no tree.
    """

    n_clones: pd.Series
    log_evidence: float
    prevalence: Floats
    trees: Ints
    tree_probabilities: Floats


@dataclass(frozen=True)
class ReadModel:
    """What is assumed of the reads before any are seen.

    Attributes
    ----------
    unit
        A "subclone" is cells, with a mutation on one allele; a "haplotype" is that allele alone.
    allele_loss
        Prior chance that a locus of unstated copy number has only its mutated allele. With 0,
        such loci are exactly heterozygous and diploid.
    """

    unit: Literal["subclone", "haplotype"] = "subclone"
    allele_loss: float = 0.0


@dataclass(frozen=True, eq=False, kw_only=True)
class Mixture:
    """Clones, and all else that gives the probability of a new locus's reads.

    A cluster is the set of mutations with one genotype. Cluster 0, which may be empty, is carried
    by no clone. On a tree, cluster c holds the mutations that arose in clone c, counting from 1.

    Attributes
    ----------
    patterns
        (n_clusters, n_clones) genotype of each cluster.
    proportions
        (n_clones, n_samples) as fractions of all cells.
    weights
        (n_clusters,) relative chance of each cluster, or one number if all are alike.
    noise
        Variant-read rate of the background.
    error_rate
        Chance that a read shows the wrong allele.
    dispersion
        The beta-binomial's rho; 0 is binomial.
    early_share
        (n_clusters,) chance that a mutation preceded a gain of its locus, or one for all.
    outlier_share
        Chance that a locus follows no cluster.
    """

    patterns: Bools
    proportions: Floats
    weights: Floats | float = 1.0
    noise: float = 0.0
    error_rate: float = 0.0
    dispersion: float = 0.0
    early_share: Floats | float = 0.25
    outlier_share: float = 0.0
    read_model: ReadModel = field(default_factory=ReadModel)

    @property
    def n_clones(self) -> int:
        return len(self.proportions)

    @property
    def background(self) -> Floats:
        """(n_samples,) share of cells in no clone."""
        return np.maximum(1 - self.proportions.sum(axis=0), 0)

    @property
    def cluster_prevalence(self) -> Floats:
        """(n_clusters, n_samples) share of all cells that carry each cluster's mutations."""
        return self.patterns @ self.proportions


@dataclass(frozen=True, eq=False, kw_only=True)
class Result(Mixture):
    """A mixture, and the place of each fitted locus in it.

    Attributes
    ----------
    clusters
        (n_loci,) cluster of each locus.
    cluster_probability, outlier_probability
        (n_loci,) chance that a locus belongs to its cluster, and that it fits none.
    """

    clusters: Ints
    cluster_probability: Floats | None = None
    outlier_probability: Floats | None = None
    posterior: Posterior | None = None

    @property
    def genotypes(self) -> Ints:
        """(n_loci, n_clones), 1 where the clone carries the mutation."""
        return self.patterns.astype(np.int8)[self.clusters]
