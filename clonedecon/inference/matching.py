"""Compare posterior draws, which number their clones as they please."""

from collections import Counter

import numpy as np
from scipy.optimize import linear_sum_assignment

from clonedecon.data import Bools, Floats, Ints

MOST_ENTRIES = 2_000_000  # of all draws' genotypes; more loci would not change the choice


def most_central(rows: Ints, patterns: list[Bools], n_clones: int) -> int:
    """The draw with `n_clones` whose genotypes differ least from those of all draws.

    This is the rule of Lee et al. (2016), with each draw's clones matched once to a common
    centre and not to every other draw.
    """
    widths = np.array([table.shape[1] for table in patterns])
    n_draws, width = len(rows), max(widths.max(), 1)
    rows = rows[:, : max(MOST_ENTRIES // (n_draws * width), 200)]
    genotypes = np.zeros((n_draws, width, rows.shape[1]), np.float32)
    for draw, table in enumerate(patterns):
        genotypes[draw, : widths[draw]] = table[rows[draw]].T

    candidates = np.flatnonzero(widths == n_clones)
    centre = genotypes[candidates[-1]]
    for _ in range(2):
        agreement = (2 * centre - 1) @ genotypes.transpose(0, 2, 1)
        orders = [linear_sum_assignment(table, maximize=True)[1] for table in agreement]
        genotypes = genotypes[np.arange(n_draws)[:, None], orders]
        centre = genotypes.mean(axis=0)
    closeness = genotypes[candidates].reshape(len(candidates), -1) @ (2 * centre - 1).ravel()
    return int(candidates[closeness.argmax()])


def likeness(rows: Ints, reference: Ints, n_rows: int) -> Floats:
    """(n_rows, n_rows) how much each reference cluster resembles each of a draw's."""
    shared = np.bincount(reference * n_rows + rows, minlength=n_rows**2).reshape(n_rows, n_rows)
    return shared / np.sqrt((shared.sum(axis=0) + 1e-9) * (shared.sum(axis=1)[:, None] + 1e-9))


def rank_trees(forests: list[Ints], likenesses: list[Floats], n_clones: int) -> tuple[Ints, Floats]:
    """The distinct trees on the reference's clones, most frequent first, and their frequencies.

    A draw's surplus clones are skipped over. Draws with too few say nothing of some edge, and are
    left out.
    """
    seen: Counter[tuple[int, ...]] = Counter()
    for parents, table in zip(forests, likenesses, strict=True):
        if len(parents) < n_clones:
            continue
        _, matched = linear_sum_assignment(table[:n_clones, : len(parents)], maximize=True)
        names = {-1: -1} | {clone: name for name, clone in enumerate(matched.tolist())}
        tree = []
        for ancestor in parents[matched].tolist():
            above = ancestor
            while above not in names:
                above = parents[above]
            tree.append(names[above])
        seen[tuple(tree)] += 1
    trees, counts = zip(*seen.most_common(), strict=True)
    return np.array(trees, np.intp), np.array(counts) / seen.total()
