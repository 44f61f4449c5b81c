"""Reduce two genotype matrices to a table whose size does not grow with the number of loci."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array

from clonedecon.data import Floats, InputError
from clonedecon.trees import distinct_patterns


def cross_tabulate(
    true_genotypes: ArrayLike, genotypes: ArrayLike
) -> tuple[Floats, Floats, csr_array]:
    """Each matrix's distinct 0/1 rows, and the (n_true_patterns, n_patterns) counts of loci."""
    true_patterns, true_clusters = distinct_patterns(true_genotypes)
    patterns, clusters = distinct_patterns(genotypes)
    if len(true_clusters) != len(clusters) or not len(clusters):
        raise InputError(
            f"the truth has {len(true_clusters)} loci and the estimate {len(clusters)}; "
            "give the same loci in the same order, and at least one"
        )
    table = csr_array((np.ones(len(clusters)), (true_clusters, clusters)))
    return true_patterns.astype(np.float64), patterns.astype(np.float64), table
