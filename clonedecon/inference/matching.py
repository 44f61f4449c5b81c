"""Compare posterior draws, which number their clones as they please."""

from collections import Counter

import numpy as np
from scipy.optimize import linear_sum_assignment

from clonedecon.data import Bools, Floats, Ints

MOST_ENTRIES = 2_000_000  # of all draws' genotypes; more loci would not change the choice


def most_central(rows: Ints, patterns: list[Bools]) -> int:
    """The draw whose genotypes differ least from those of all draws.

    This is the rule of Lee et al. (2016), with each draw's clones matched once to a common
    centre and not to every other draw. Any number of clones may win: the commonest number often
    counts a clone that is another one in every draw.
    """
    widths = np.array([table.shape[1] for table in patterns])
    n_draws, width = len(rows), max(widths.max(), 1)
    rows = rows[:, : max(MOST_ENTRIES // (n_draws * width), 200)]
    genotypes = np.zeros((n_draws, width, rows.shape[1]), np.float32)
    for draw, table in enumerate(patterns):
        genotypes[draw, : widths[draw]] = table[rows[draw]].T

    centre = genotypes[np.flatnonzero(widths == np.bincount(widths).argmax())[-1]]
    for _ in range(2):
        agreement = (2 * centre - 1) @ genotypes.transpose(0, 2, 1)
        orders = [linear_sum_assignment(table, maximize=True)[1] for table in agreement]
        genotypes = genotypes[np.arange(n_draws)[:, None], orders]
        centre = genotypes.mean(axis=0)
    return int((genotypes.reshape(n_draws, -1) @ (2 * centre - 1).ravel()).argmax())


def likeness(rows: Ints, reference: int, n_rows: int) -> Floats:
    """(n_draws, n_rows, n_rows) how like each cluster of draw `reference` is each of a draw's."""
    cells = (np.arange(len(rows))[:, None] * n_rows + rows[reference]) * n_rows + rows
    shared = np.bincount(cells.ravel(), minlength=len(rows) * n_rows**2).reshape(-1, n_rows, n_rows)
    sizes = shared.sum(axis=1, keepdims=True) * shared.sum(axis=2, keepdims=True)
    return shared / np.sqrt(np.maximum(sizes, 1))


def rank_trees(forests: list[Ints], likenesses: Floats) -> tuple[Ints, Floats]:
    """The distinct trees on the reference's clones, most frequent first, and their frequencies.

    A draw's surplus clones are skipped over. Draws with too few say nothing of some edge, and are
    left out.
    """
    seen: Counter[tuple[int, ...]] = Counter()
    for parents, table in zip(forests, likenesses, strict=True):
        if len(parents) < len(table):
            continue
        _, matched = linear_sum_assignment(table[:, : len(parents)], maximize=True)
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
