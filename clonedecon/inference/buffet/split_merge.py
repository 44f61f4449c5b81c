"""Split a clone's cells between two, or merge two clones, with the genotypes summed out."""

import math
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from clonedecon.data import Floats
from clonedecon.inference.buffet.dishes import ALPHA, MOST_CLONES, Chances, buffet_menu
from clonedecon.inference.draws import TINY, beta, log_beta, pick, pick_other, threshold
from clonedecon.inference.labels import label
from clonedecon.inference.loci import Reads
from clonedecon.inference.proportions import log_proportion_prior
from clonedecon.inference.state import ABSENT, OUTLIER, Labels, Nuisance, Priors
from clonedecon.inference.tally import copy_rows
from clonedecon.model.compiled import borrowing, jitable

DIVISION_SHAPE = 3.0  # both shapes of the beta distribution that divides a clone's cells


class Buffet(NamedTuple):
    proportions: Floats
    chances: Chances
    labels: Labels
    log_density: float  # of proportions and chances, with the labels summed out
    is_valid: bool  # every clone carries some mutation


@jitable
def serve(
    proportions: Floats,
    chances: Chances,
    reads: Reads,
    nuisance: Nuisance,
    priors: Priors,
    rng: Generator,
) -> Buffet:
    """Score proportions and chances, and draw labels to go with them."""
    n_clones, n_loci = len(proportions), len(reads.alt)
    log_density = log_proportion_prior(proportions, nuisance)
    log_density -= priors.pull * abs(n_clones - priors.n_clones)
    for clone in range(n_clones):
        log_density += math.log(ALPHA / chances.carried[clone])
    menu = buffet_menu(proportions, chances, nuisance, reads.doses)
    labels, carriers = Labels(np.empty(n_loci, np.int32), np.empty(n_loci, np.int32)), 0
    for t in range(n_loci):
        log_density += label(menu, reads, labels, t, rng)
        carriers |= labels.rows[t] - ABSENT if labels.rows[t] != OUTLIER else 0
    return Buffet(proportions, chances, labels, log_density, carriers == (1 << n_clones) - 1)


@borrowing
def _log_division(proportions: Floats, first: int, second: int) -> float:
    """Log-density of proposing to divide two clones' cells as they are, and to pick that clone."""
    result = math.log(len(proportions))
    for s in range(proportions.shape[1]):
        x, y = proportions[first, s], proportions[second, s]
        result += (DIVISION_SHAPE - 1) * math.log(x * y / (x + y) ** 2) - math.log(x + y)
    return result - proportions.shape[1] * log_beta(DIVISION_SHAPE, DIVISION_SHAPE)


@jitable
def _propose_split(old: Buffet, rng: Generator) -> tuple[Floats, Floats, float]:
    n_clones, n_samples = old.proportions.shape
    proportions, carried = np.empty((n_clones + 1, n_samples)), np.empty(n_clones + 1)
    copy_rows(old.proportions.ravel(), proportions.ravel(), n_samples, -1)
    copy_rows(old.chances.carried, carried, 1, -1)
    clone, carried[-1] = pick(n_clones, rng), rng.random()
    for s in range(n_samples):
        share = beta(DIVISION_SHAPE, DIVISION_SHAPE, rng)
        proportions[-1, s] = max(proportions[clone, s] * share, TINY)
        proportions[clone, s] = max(proportions[clone, s] * (1 - share), TINY)
    return proportions, carried, -_log_division(proportions, clone, n_clones)


@jitable
def _propose_merge(old: Buffet, rng: Generator) -> tuple[Floats, Floats, float]:
    n_clones, n_samples = old.proportions.shape
    gone = pick(n_clones, rng)
    kept = pick_other(n_clones, gone, rng)
    proportions, carried = np.empty((n_clones - 1, n_samples)), np.empty(n_clones - 1)
    copy_rows(old.proportions.ravel(), proportions.ravel(), n_samples, gone)
    copy_rows(old.chances.carried, carried, 1, gone)
    for s in range(n_samples):
        proportions[kept - (kept > gone), s] += old.proportions[gone, s]
    return proportions, carried, _log_division(old.proportions, kept, gone)


@jitable
def split_or_merge(
    old: Buffet, grow: bool, reads: Reads, nuisance: Nuisance, priors: Priors, rng: Generator
) -> tuple[Buffet, bool]:
    """One Metropolis-Hastings step towards one clone more, or one fewer."""
    if not 1 <= len(old.proportions) - (not grow) < MOST_CLONES:
        return old, False
    proportions, carried, gain = _propose_split(old, rng) if grow else _propose_merge(old, rng)
    chances = Chances(carried, old.chances.outlier, old.chances.early)
    new = serve(proportions, chances, reads, nuisance, priors, rng)
    if new.is_valid and gain + new.log_density - old.log_density > threshold(rng):
        return new, True
    return old, False
