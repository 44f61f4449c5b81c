"""The prior and update of the dispersion, and the weight that makes up for deflating counts."""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.data import Bools, Floats
from clonedecon.inference.draws import pick_weighted
from clonedecon.inference.loci import Loci, Reads
from clonedecon.inference.proportions import background_rates, prevalences
from clonedecon.inference.state import OUTLIER, Labels, Nuisance, Particle, Priors
from clonedecon.model.compiled import jitable
from clonedecon.model.likelihood import log_beta_binomial, variant_rate

N_DEPTH_BINS = 64  # half an octave each

# Even odds of none, and otherwise log-normal around 0.001.
DISPERSIONS = np.append(0.0, np.geomspace(1e-6, 0.05, 90))
_DENSITY = np.exp(-np.square(np.log10(DISPERSIONS[1:] / 1e-3) / 0.8) / 2)
DISPERSION_PRIOR = np.append(0.5, 0.5 * _DENSITY / _DENSITY.sum())


@jitable
def _residuals_by_depth(
    loci: Loci, labels: Labels, patterns: Bools, proportions: Floats, nuisance: Nuisance
) -> Floats:
    """Number, total depth and total squared Pearson residual of cells, in bins of depth."""
    prevalence = prevalences(patterns, proportions)
    background = background_rates(proportions, nuisance.noise)
    bins = np.zeros((N_DEPTH_BINS, 3))
    for t in range(len(labels.rows)):
        row, state = labels.rows[t], labels.states[t]
        if row == OUTLIER:
            continue
        for s in range(len(background)):
            dose, depth = loci.doses[s, loci.slots[t, state, s]], loci.depth[t, s]
            rate = variant_rate(prevalence[row, s], dose, background[s], nuisance.error)
            variance = depth * rate * (1 - rate)
            if variance > 2:  # smaller counts are too skewed to show their spread
                fraction, octave = math.frexp(depth)
                where = min(2 * octave + (fraction > 0.7), N_DEPTH_BINS - 1)
                bins[where, 0] += 1
                bins[where, 1] += depth
                bins[where, 2] += (loci.alt[t, s] - depth * rate) ** 2 / variance
    return bins


@jitable
def update_dispersion(
    nuisance: Nuisance,
    loci: Loci,
    labels: Labels,
    patterns: Bools,
    proportions: Floats,
    priors: Priors,
    rng: Generator,
) -> Nuisance:
    """Draw the dispersion from its grid, treating the residuals as normal."""
    grid = DISPERSIONS
    if not priors.learn_dispersion:
        return nuisance
    bins = _residuals_by_depth(loci, labels, patterns, proportions, nuisance)
    odds, best = np.zeros(len(grid)), -np.inf
    for where in range(N_DEPTH_BINS):
        cells, depth, squares = bins[where, 0], bins[where, 1], bins[where, 2]
        for i in range(len(grid) if cells else 0):
            inflation = 1 + (depth / cells - 1) * grid[i]
            odds[i] -= (cells * math.log(inflation) + squares / inflation) / 2
    for i in range(len(grid)):
        best = max(best, odds[i])
    for i in range(len(grid)):
        odds[i] = DISPERSION_PRIOR[i] * math.exp(odds[i] - best)
    noise, error, _, clone_shape, background_shape, evenness = nuisance
    return Nuisance(
        noise, error, grid[pick_weighted(odds, rng)], clone_shape, background_shape, evenness
    )


@jitable
def log_undeflating(
    particle: Particle, patterns: Bools, loci: Loci, reads: Reads, start: int
) -> float:
    """Log of the exact likelihood over the deflated one, for the loci from `start` on."""
    _, proportions, (rows, states), _, nuisance = particle
    noise, error, dispersion = nuisance[:3]
    prevalence, background = (
        prevalences(patterns, proportions),
        background_rates(proportions, noise),
    )
    result = 0.0
    for t in range(start, len(rows) if dispersion else 0):
        if rows[t] == OUTLIER:
            result += loci.outlier[t] - reads.outlier[t]
            continue
        for s in range(len(background)):
            dose = loci.doses[s, loci.slots[t, states[t], s]]
            rate = variant_rate(prevalence[rows[t], s], dose, background[s], error)
            result += log_beta_binomial(loci.alt[t, s], loci.depth[t, s], rate, dispersion)
            result -= reads.alt[t, s] * math.log(rate) + reads.ref[t, s] * math.log(1 - rate)
    return result
