"""Free a clone whose loci were all taken for having lost an allele.

Such loci can settle in a cluster of half their prevalence, where each pays for its rare state, yet
none gains enough to found a clone alone. The move has no reverse, which would need several loci to
take up a rare state at once, and would almost never be accepted.
"""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.data import Ints
from clonedecon.inference.draws import pick, threshold
from clonedecon.inference.loci import Reads
from clonedecon.inference.state import FIRST_CLONE, Labels, Priors
from clonedecon.inference.tally import count, reshape, size
from clonedecon.inference.tree.forest import Forest, log_posterior, log_tree, reprofile
from clonedecon.inference.tree.placement import place
from clonedecon.inference.tree.shape import with_founder
from clonedecon.model.compiled import jitable
from clonedecon.model.copies import FIXED, LONE_DOSES

FEWEST_RESCUED = 3


@jitable
def _lone_loci(reads: Reads, labels: Labels, row: int) -> Ints:
    """Those of a row that have lost an allele, or those of all rows if `row` is -1."""
    found, n_found = np.empty(len(labels.rows), np.int64), 0
    for t in range(len(labels.rows)):
        is_lone = labels.states[t] > 0 and reads.kinds[t, labels.states[t]] == FIXED
        found[n_found] = t
        n_found += is_lone and (row < 0 or labels.rows[t] == row)
    return found[:n_found]


@jitable
def rescue(
    old: Forest, labels: Labels, reads: Reads, priors: Priors, rng: Generator
) -> tuple[Forest, bool]:
    """Propose that a cluster's loci with a lone allele are a heterozygous clone of their own."""
    suspects = _lone_loci(reads, labels, -1)
    if len(suspects) < FEWEST_RESCUED:
        return old, False
    source, row = labels.rows[suspects[pick(len(suspects), rng)]], len(old.tally.loci)
    moved = _lone_loci(reads, labels, source)
    if source < FIRST_CLONE or not FEWEST_RESCUED <= len(moved) < size(old.tally.loci, source):
        return old, False

    tally, frozen, gain = reshape(old.tally, row + 1, -1), reshape(old.frozen, row + 1, -1), 0.0
    for t in moved:
        count(tally, reads, t, source, labels.states[t], -1.0)
        count(tally, reads, t, row, 0, 1.0)
        gain += math.log(reads.priors[t, 0] / reads.priors[t, labels.states[t]] / len(LONE_DOSES))
    profiles = reprofile(old, tally, -1, source - FIRST_CLONE, reads.doses)
    parents, _ = place(with_founder(old.parents), len(old.parents), profiles, True, False, rng)
    score = log_tree(parents, profiles, priors, old.nuisance)
    new = Forest(parents, profiles, tally, frozen, old.nuisance, old.background, score)
    gain += log_posterior(new, reads.doses, priors) - log_posterior(old, reads.doses, priors)
    if not gain > threshold(rng):
        return old, False
    for t in moved:
        labels.rows[t], labels.states[t] = row, 0
    return new, True
