"""The perfect phylogeny that explains the most mutations."""

import numpy as np
from numpy.typing import ArrayLike

from clonedecon.data import Bools, Floats, InputError, Ints
from clonedecon.trees.patterns import distinct_patterns
from clonedecon.trees.tree import ROOT, CloneTree

# The search is NP-hard, so it settles for its best answer after comparing this many patterns.
_MAX_COMPARISONS = 200_000


def tree_from_genotypes(genotypes: ArrayLike, weights: ArrayLike | None = None) -> CloneTree:
    """Arrange clones so that each mutation arises once and is never lost.

    A clone's parent is the most mutated other clone whose mutations it all carries. An ancestor
    that is not among the clones gets no node: its children hang from its own parent, or are
    founders, and that is no conflict. Of identical clones the first is the parent of the others,
    and a clone without mutations stands alone.

    If no perfect phylogeny exists, the fewest loci are set aside to leave one, and their
    genotypes are listed in `conflicts`.

    Parameters
    ----------
    genotypes
        (n_loci, n_clones). A clone carries a mutation where the entry is positive.
    weights
        (n_loci,) number of loci that each row stands for; by default 1.

    Examples
    --------
    >>> tree_from_genotypes([[1, 1, 1], [0, 1, 1], [0, 0, 1]]).parents.tolist()
    [-1, 0, 1]
    """
    patterns, clusters = distinct_patterns(genotypes)
    weights = np.ones(len(clusters)) if weights is None else np.asarray(weights, dtype=np.float64)
    if weights.shape != clusters.shape or not np.all(np.isfinite(weights) & (weights >= 0)):
        raise InputError(f"weights must be {len(clusters)} non-negative numbers, one per row")

    sizes = np.bincount(clusters, weights).astype(np.float64)
    largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    patterns, sizes = patterns[largest_first], sizes[largest_first]
    kept = _heaviest_compatible(patterns, sizes)
    conflicts = tuple(map(_describe_conflict, patterns[~kept], sizes[~kept]))
    return CloneTree(_parents_by_containment(patterns[kept]), conflicts=conflicts)


def _heaviest_compatible(patterns: Bools, sizes: Floats) -> Bools:
    """Choose patterns that are pairwise nested or disjoint, by branch and bound.

    The patterns come largest first, so the first answer reached is the greedy one.
    """
    carriers = [int.from_bytes(row.tobytes()) for row in np.packbits(patterns, axis=1)]
    size = sizes.tolist()
    best: list[int] = []
    best_total, comparisons = 0.0, 0
    stack = [(best, best_total, list(range(len(patterns))))]
    while stack and (comparisons < _MAX_COMPARISONS or not best):
        chosen, total, candidates = stack.pop()
        comparisons += len(candidates)
        if total + sum(size[candidate] for candidate in candidates) <= best_total:
            continue
        if not candidates:
            best, best_total = chosen, total
            continue
        first, *rest = candidates
        compatible = [
            other
            for other in rest
            if carriers[first] & carriers[other] in (0, carriers[first], carriers[other])
        ]
        if len(compatible) < len(rest):
            stack.append((chosen, total, rest))
        stack.append(([*chosen, first], total + size[first], compatible))

    kept = np.zeros(len(patterns), dtype=bool)
    kept[best] = True
    return kept


def _parents_by_containment(patterns: Bools) -> Ints:
    carried = patterns.astype(np.float64)
    shared = carried.T @ carried
    load = shared.diagonal()[:, None]
    contained = shared == load
    # Identical clones contain each other; only the earlier may be the ancestor.
    is_ancestor = contained & ~np.tril(contained.T)
    # The root takes the first row, and so wins over a clone without mutations.
    closeness = np.vstack([np.zeros(len(load)), is_ancestor * load])
    return closeness.argmax(axis=0) + ROOT


def _describe_conflict(pattern: Bools, size: float) -> str:
    clones = ", ".join(map(str, np.flatnonzero(pattern) + 1))
    mutations = "mutation" if size == 1 else "mutations"
    return f"clones {clones} share {size:,.10g} {mutations} that the tree does not explain"
