"""Priors and updates of the noise, the read error and the dispersion."""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.data import Bools, Floats
from clonedecon.inference.draws import pick_weighted, threshold
from clonedecon.inference.loci import Loci
from clonedecon.inference.proportions import background_rates, log_likelihood, prevalences
from clonedecon.inference.state import OUTLIER, Labels, Nuisance, Priors
from clonedecon.model.compiled import kernel
from clonedecon.model.likelihood import variant_rate

NOISE_SHAPE = 100.0  # the papers' Beta(1, 100)
ERROR_MEDIAN, ERROR_SPREAD = 1e-4, 2.0  # log-normal
GREATEST_RATE = 0.1
N_DEPTH_BINS = 64  # half an octave each


def dispersion_prior() -> tuple[Floats, Floats]:
    """A grid and its weights: even odds of none, otherwise log-normal around 0.001."""
    grid = np.geomspace(1e-7, 0.2, 100)
    weights = np.exp(-np.square(np.log10(grid / 1e-3)) / 2)
    return np.append(0.0, grid), np.append(0.5, 0.5 * weights / weights.sum())


@kernel
def _log_rate_prior(noise: float, error: float, priors: Priors) -> float:
    """Log-density of the logarithms of the rates that are learned."""
    result = 0.0
    if priors.learn_noise:
        result += math.log(noise) + (NOISE_SHAPE - 1) * math.log(1 - noise)
    if priors.learn_error:
        result -= (math.log(error / ERROR_MEDIAN) / ERROR_SPREAD) ** 2 / 2
    return result


@kernel
def propose_rates(nuisance: Nuisance, priors: Priors, rng: Generator) -> tuple[Nuisance, float]:
    """Step the noise or the read error. Returns the log prior ratio too."""
    noise, error, dispersion, sparsity = nuisance
    factor = math.exp(rng.standard_normal() * 2 * 0.02 ** rng.random())  # a step of any scale
    if rng.random() < 0.5:
        noise *= factor if priors.learn_noise else 1.0
    else:
        error *= factor if priors.learn_error else 1.0
    if (noise > nuisance.noise or error > nuisance.error) and max(noise, error) > GREATEST_RATE:
        return nuisance, -np.inf
    gain = _log_rate_prior(noise, error, priors)
    gain -= _log_rate_prior(nuisance.noise, nuisance.error, priors)
    return Nuisance(noise, error, dispersion, sparsity), gain


@kernel
def update_rates(
    nuisance: Nuisance,
    patterns: Bools,
    proportions: Floats,
    pools: Floats,
    doses: Floats,
    priors: Priors,
    rng: Generator,
) -> Nuisance:
    """A few Metropolis steps on the noise and the read error."""
    if not (priors.learn_noise or priors.learn_error):
        return nuisance
    fit = log_likelihood(pools, doses, patterns, proportions, nuisance.noise, nuisance.error)
    for _ in range(3):
        new, gain = propose_rates(nuisance, priors, rng)
        new_fit = log_likelihood(pools, doses, patterns, proportions, new.noise, new.error)
        if gain + new_fit - fit > threshold(rng):
            nuisance, fit = new, new_fit
    return nuisance


@kernel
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


@kernel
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
    grid = priors.dispersions
    if len(grid) == 1:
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
        odds[i] = priors.dispersion_weights[i] * math.exp(odds[i] - best)
    dispersion = grid[pick_weighted(odds, rng)]
    return Nuisance(nuisance.noise, nuisance.error, dispersion, nuisance.sparsity)
