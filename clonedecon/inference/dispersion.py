"""The prior and update of the dispersion, and the weight that makes up for deflating counts."""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.data import Bools, Floats, Ints
from clonedecon.inference.draws import pick_weighted
from clonedecon.inference.loci import Loci, Reads
from clonedecon.inference.proportions import background_rates, prevalences
from clonedecon.inference.state import OUTLIER, Labels, Nuisance, Particle, Priors
from clonedecon.model.compiled import jitable
from clonedecon.model.likelihood import log_beta_binomial, variant_rate

N_DEPTH_BINS = 64  # half an octave each

# A few cells that fit badly would raise the dispersion enough to hide the clone that they point to,
# so squared residuals are capped at three standard deviations, and scaled to keep a normal's mean.
RESIDUAL_CAP, CAPPED_VARIANCE = 9.0, 0.995

# Even odds of none, and otherwise log-normal around 0.001.
DISPERSIONS = np.append(0.0, np.geomspace(1e-6, 0.05, 90))
_DENSITY = np.exp(-np.square(np.log10(DISPERSIONS[1:] / 1e-3) / 0.8) / 2)
DISPERSION_PRIOR = np.append(0.5, 0.5 * _DENSITY / _DENSITY.sum())


@jitable
def _residuals(
    loci: Loci, labels: Labels, patterns: Bools, proportions: Floats, nuisance: Nuisance
) -> Floats:
    """(n_loci, n_samples, 2) standardised residual of each cell, and its slope in the prevalence.

    Both are zero for outliers, and for counts too small, and so too skewed, to show their spread.
    """
    prevalence = prevalences(patterns, proportions)
    background = background_rates(proportions, nuisance.noise)
    result = np.zeros((len(labels.rows), len(background), 2))
    for t in range(len(labels.rows)):
        row, state = labels.rows[t], labels.states[t]
        for s in range(len(background) if row != OUTLIER else 0):
            dose, depth = loci.doses[s, loci.slots[t, state, s]], loci.depth[t, s]
            rate = variant_rate(prevalence[row, s], dose, background[s], nuisance.error)
            if depth * rate * (1 - rate) > 2:
                variance = depth * rate * (1 - rate) * (1 + (depth - 1) * nuisance.dispersion)
                scale = 1 / math.sqrt(variance)
                result[t, s, 0] = (loci.alt[t, s] - depth * rate) * scale
                result[t, s, 1] = depth * dose * scale
    return result


@jitable
def _scatter_by_depth(
    residuals: Floats, depths: Floats, rows: Ints, n_rows: int, dispersion: float
) -> Floats:
    """Degrees of freedom, and their total depth and Pearson chi-square, in bins of depth.

    Scatter is taken about each cluster's own best fit. A lone locus then says nothing, where it
    would otherwise only echo the dispersion that its prevalence was drawn with.
    """
    n_loci, n_samples, _ = residuals.shape
    sums, bins = np.zeros((n_rows, n_samples, 2)), np.zeros((N_DEPTH_BINS, 3))
    for t in range(n_loci):
        for s in range(n_samples):
            sums[rows[t], s, 0] += residuals[t, s, 1] * residuals[t, s, 0]
            sums[rows[t], s, 1] += residuals[t, s, 1] * residuals[t, s, 1]
    for t in range(n_loci):
        for s in range(n_samples):
            residual, slope, depth = residuals[t, s, 0], residuals[t, s, 1], depths[t, s]
            if slope > 0:
                pull = slope / sums[rows[t], s, 1]
                freedom = max(1 - pull * slope, 0.0)
                square = min((residual - pull * sums[rows[t], s, 0]) ** 2, RESIDUAL_CAP * freedom)
                where = min(math.frexp(depth * depth)[1], N_DEPTH_BINS - 1)
                bins[where, 0] += freedom
                bins[where, 1] += freedom * depth
                bins[where, 2] += square * (1 + (depth - 1) * dispersion) / CAPPED_VARIANCE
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
    residuals = _residuals(loci, labels, patterns, proportions, nuisance)
    bins = _scatter_by_depth(residuals, loci.depth, labels.rows, len(patterns), nuisance.dispersion)
    odds, best = np.zeros(len(grid)), -np.inf
    for where in range(N_DEPTH_BINS):
        cells, depth, squares = bins[where, 0], bins[where, 1], bins[where, 2]
        for i in range(len(grid) if cells > 1e-6 else 0):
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
