"""Errors in the relations between pairs of mutations."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from clonedecon.data import Bools, Floats
from clonedecon.metrics.contingency import cross_tabulate

RELATIONS = ("same", "ancestor", "descendant", "neither")
# Bounds memory when nearly every locus has a genotype of its own.
_PAIRS_PER_BLOCK = 2**20


def ancestry_error(true_genotypes: ArrayLike, genotypes: ArrayLike) -> float:
    """Share of pairs of mutations in the wrong relation; 0 for a single locus.

    The relations and the parameters are those of `ancestry_confusion`.

    Examples
    --------
    >>> ancestry_error([[1, 1], [0, 1]], [[1, 0], [0, 1]])
    1.0
    """
    pairs = ancestry_confusion(true_genotypes, genotypes).to_numpy()
    return float((pairs.sum() - pairs.trace()) / max(pairs.sum(), 1))


def ancestry_error_by_relation(true_genotypes: ArrayLike, genotypes: ArrayLike) -> pd.Series:
    """For each true relation, the share of its pairs given another; NaN if it has no pairs.

    The relations and the parameters are those of `ancestry_confusion`.
    """
    pairs = ancestry_confusion(true_genotypes, genotypes)
    return 1 - np.diagonal(pairs) / pairs.sum(axis="columns")


def ancestry_confusion(true_genotypes: ArrayLike, genotypes: ArrayLike) -> pd.DataFrame:
    """Count ordered pairs of different mutations by their true and their estimated relation.

    One mutation is the "ancestor" of another, its "descendant", if it is in all of the other's
    clones and more. Mutations in exactly the same clones are the "same"; other pairs "neither".

    Parameters
    ----------
    true_genotypes, genotypes
        (n_loci, n_true_clones) and (n_loci, n_clones); a positive entry is a carrier.

    Returns
    -------
    DataFrame
        (4, 4) counts, with a row per true relation, that sum to n_loci * (n_loci - 1).
    """
    true_patterns, patterns, table = cross_tabulate(true_genotypes, genotypes)
    # Loci in one cell of the table relate alike to all others, so each cell is visited once.
    cells = table.tocoo()
    step = max(_PAIRS_PER_BLOCK // max(table.shape), 1)
    pairs = np.zeros((len(RELATIONS), len(RELATIONS)))
    for start in range(0, cells.nnz, step):
        block = slice(start, start + step)
        rows, row_of_cell = np.unique(cells.row[block], return_inverse=True)
        # Both are (relation, cell, estimated pattern): how many loci with that pattern are truly
        # in that relation to the cell, and whether the estimate puts them in it.
        truly = np.stack([mask @ table for mask in _relate(true_patterns[rows], true_patterns)])
        estimated = _relate(patterns[cells.col[block]], patterns)
        weighted = truly[:, row_of_cell] * cells.data[block, None]
        pairs += np.tensordot(weighted, estimated, axes=((1, 2), (1, 2)))
    pairs[0, 0] -= table.sum()  # no locus pairs with itself

    return pd.DataFrame(
        pairs.astype(np.int64),
        index=pd.Index(RELATIONS, name="true"),
        columns=pd.Index(RELATIONS, name="estimated"),
    )


def _relate(first: Floats, second: Floats) -> Bools:
    """(4, n_first, n_second), true where two patterns are in each of `RELATIONS`."""
    shared = first @ second.T
    covers, within = shared == second.sum(axis=1), shared == first.sum(axis=1, keepdims=True)
    return np.stack([covers & within, covers & ~within, ~covers & within, ~covers & ~within])
