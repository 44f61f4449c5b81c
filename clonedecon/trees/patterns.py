"""Group loci by genotype, so that later work does not grow with their number."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clonedecon.data import Bools, InputError, Ints


def distinct_patterns(genotypes: ArrayLike) -> tuple[Bools, Ints]:
    """The distinct rows of a genotype matrix, in order of first appearance.

    Parameters
    ----------
    genotypes
        (n_loci, n_clones). A clone carries a mutation where the entry is positive.

    Returns
    -------
    patterns
        (n_patterns, n_clones)
    clusters
        (n_loci,) row of `patterns` for each locus.
    """
    values = np.asarray(genotypes)
    if values.ndim != 2:
        raise InputError(f"genotypes must be (n_loci, n_clones), not of shape {values.shape}")
    if not np.all(values >= 0):
        raise InputError("genotypes must not be negative or missing")
    carried = values > 0

    # Hashing eight clones at a time takes linear time, where np.unique would sort the rows.
    clusters = np.zeros(len(carried), dtype=np.intp)
    for byte in np.packbits(carried, axis=1).T:
        clusters = pd.factorize(256 * clusters + byte)[0]
    patterns = np.empty((clusters.max(initial=-1) + 1, carried.shape[1]), dtype=bool)
    patterns[clusters] = carried
    return patterns, clusters
