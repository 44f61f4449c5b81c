"""Describe a result in a few lines of text."""

from itertools import zip_longest

import numpy as np
import pandas as pd

from clonedecon.cli.terminal import printable
from clonedecon.data import Floats, Ints, Result
from clonedecon.metrics import ancestry_error, genotype_error
from clonedecon.simulate import Truth
from clonedecon.trees import CloneTree

_MAX_SAMPLES_SHOWN = 8


def describe_result(samples: pd.Index, result: Result, tree: CloneTree, is_fixed: bool) -> str:
    """The number of clones, their tree, and any reason for doubt."""
    heading = f"Found {plural(result.n_clones, 'clone')}"
    if is_fixed:
        heading = f"Fitted {plural(result.n_clones, 'clone')}, as asked"
    elif result.posterior is not None:
        heading += f" (probability {result.posterior.n_clones.get(result.n_clones, 0):.2f})"
    lines = [f"{heading}.", _draw(tree, result.genotypes, result.proportions, samples)]
    lines.append("Each percentage is the share of all cells that are exactly that clone.")

    if tree.probability is not None and result.n_clones > 1:
        lines.append(f"Given these clones, this tree has probability {tree.probability:.2f}.")
    if absent := np.count_nonzero(result.clusters == 0):
        lines.append(f"In no clone: {plural(absent, 'mutation')}.")
    if result.outlier_probability is not None and (
        outliers := np.count_nonzero(result.outlier_probability > 0.5)
    ):
        lines.append(f"Likely outliers: {plural(outliers, 'mutation')}.")
    if tree.conflicts:
        lines.append(f"This is the nearest tree, with {plural(len(tree.conflicts), 'conflict')}.")
    return "\n".join(lines)


def describe_truth(samples: pd.Index, truth: Truth, result: Result) -> str:
    """The simulated clones, and how far the result is from them."""
    assert truth.parents is not None
    real = ~truth.artefacts
    genotypes = truth.genotypes[real], result.genotypes[real]
    return (
        f"The truth has {plural(len(truth.proportions), 'clone')}, perhaps in another order, "
        f"and {plural(truth.artefacts.sum(), 'false call')}.\n"
        f"{_draw(CloneTree(truth.parents), truth.genotypes, truth.proportions, samples)}\n\n"
        f"Wrong genotypes: {genotype_error(*genotypes):.1%}. "
        f"Pairs of mutations in the wrong relation: {ancestry_error(*genotypes):.1%}."
    )


def plural(count: int | np.integer, noun: str) -> str:
    """A count and its noun, such as '1 clone' or '2,458 mutations'."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _draw(tree: CloneTree, genotypes: Ints, proportions: Floats, samples: pd.Index) -> str:
    """The tree, with each clone's mutations and its share of the cells in each sample."""
    shown = [printable(sample) for sample in samples[:_MAX_SAMPLES_SHOWN]]
    labels = []
    for clone, parent in enumerate(tree.parents):
        gained = genotypes[:, clone] > (genotypes[:, parent] if parent >= 0 else 0)
        shares = [f"{share:.1%}" for share in proportions[clone, : len(shown)]]
        labels.append("\t".join([f"clone {clone + 1}", f"+{gained.sum():,}", *shares]))

    rows = [["", "mutations", *shown]]
    rows += [line.split("\t") for line in tree.to_text(labels).splitlines()]
    first, *rest = (max(map(len, column)) for column in zip_longest(*rows, fillvalue=""))
    lines = ["  ".join([name.ljust(first), *map(str.rjust, cells, rest)]) for name, *cells in rows]
    if hidden := len(samples) - len(shown):
        lines[0] += f"  and {hidden} more"
    return "\n".join(lines)
