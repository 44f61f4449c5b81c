"""What a method returns."""

from dataclasses import dataclass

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


@dataclass(frozen=True, eq=False)
class Result:
    """Clones, and the mutations that each carries.

    A cluster is the set of mutations with one genotype. Cluster 0, which may be empty, is carried
    by no clone. On a tree, cluster c holds the mutations that arose in clone c, counting from 1.

    Attributes
    ----------
    patterns
        (n_clusters, n_clones) genotype of each cluster.
    clusters
        (n_loci,) cluster of each locus.
    proportions
        (n_clones, n_samples) as fractions of all cells.
    noise
        Variant-read rate of the background.
    dispersion
        The beta-binomial's rho; 0 is binomial.
    cluster_probability, outlier_probability
        (n_loci,) chance that a locus belongs to its cluster, and that it fits none.
    """

    patterns: Bools
    clusters: Ints
    proportions: Floats
    noise: float = 0.0
    dispersion: float = 0.0
    cluster_probability: Floats | None = None
    outlier_probability: Floats | None = None
    posterior: Posterior | None = None

    @property
    def n_clones(self) -> int:
        return len(self.proportions)

    @property
    def genotypes(self) -> Ints:
        """(n_loci, n_clones), 1 where the clone carries the mutation."""
        return self.patterns.astype(np.int8)[self.clusters]

    @property
    def background(self) -> Floats:
        """(n_samples,) share of cells in no clone."""
        return np.maximum(1 - self.proportions.sum(axis=0), 0)

    @property
    def cluster_prevalence(self) -> Floats:
        """(n_clusters, n_samples) share of all cells that carry each cluster's mutations."""
        return self.patterns @ self.proportions
