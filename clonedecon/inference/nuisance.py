"""Priors of the scalar parameters, and proposals for all but the dispersion."""

import math

import numpy as np
from numpy.random import Generator

from clonedecon.inference.draws import pick
from clonedecon.inference.state import Nuisance, Priors
from clonedecon.model.compiled import borrowing

NOISE_SHAPES = (0.3, 100.0)  # the papers' Beta(1, 100) would read noise into all normal cells
ERROR_MEDIAN, ERROR_SPREAD = 1e-4, 2.0  # log-normal
GREATEST_NOISE, GREATEST_ERROR = 0.1, 0.01

# Each shape of the prior on proportions is uniform on this grid, from sparse to even.
SHAPES = np.geomspace(0.1, 10**0.8, 10)
N_BACKGROUND_SHAPES = 6  # up to 1, where any purity is as likely as any other
EVENNESSES = np.array([1.0, 3.0, 10.0, 30.0])  # equally likely
SHAPE_STEP = math.log(SHAPES[1] / SHAPES[0])


@borrowing
def shape_index(shape: float) -> int:
    return int(math.log(shape / SHAPES[0]) / SHAPE_STEP + 0.5)


@borrowing
def _step_shape(shape: float, n_shapes: int, rng: Generator) -> float:
    index = shape_index(shape) + (1 + pick(2, rng)) * (2 * pick(2, rng) - 1)
    return SHAPES[index] if 0 <= index < n_shapes else shape


@borrowing
def vary_shape(old: Nuisance, sizes_change: bool, rng: Generator) -> Nuisance:
    """Now and then let a prior's shape go with a change of tree: each holds the other back."""
    noise, error, dispersion, clone_shape, background_shape, evenness = old
    if rng.random() < 0.2:
        clone_shape = SHAPES[pick(len(SHAPES), rng)]
    if sizes_change and rng.random() < 0.4:
        evenness = EVENNESSES[pick(len(EVENNESSES), rng)]
    return Nuisance(noise, error, dispersion, clone_shape, background_shape, evenness)


@borrowing
def _log_rate_prior(noise: float, error: float, priors: Priors) -> float:
    """Log-density of the logarithms of the rates that are learned."""
    result = 0.0
    if priors.learn_noise:
        result += NOISE_SHAPES[0] * math.log(noise) + (NOISE_SHAPES[1] - 1) * math.log(1 - noise)
    if priors.learn_error:
        result -= (math.log(error / ERROR_MEDIAN) / ERROR_SPREAD) ** 2 / 2
    return result


@borrowing
def propose_scalar(old: Nuisance, priors: Priors, rng: Generator) -> tuple[Nuisance, float]:
    """Step one scalar at random. Returns the log prior ratio too."""
    noise, error, dispersion, clone_shape, background_shape, evenness = old
    factor = math.exp(rng.standard_normal() * 2 * 0.05 ** rng.random())  # a step of any scale
    which = pick(5, rng)
    if which == 0 and priors.learn_noise and noise * factor < GREATEST_NOISE:
        noise *= factor
    elif which == 1 and priors.learn_error and error * factor < GREATEST_ERROR:
        error *= factor
    elif which == 2:
        clone_shape = _step_shape(clone_shape, len(SHAPES), rng)
    elif which == 3:
        background_shape = _step_shape(background_shape, N_BACKGROUND_SHAPES, rng)
    elif which == 4:
        evenness = EVENNESSES[pick(len(EVENNESSES), rng)]
    gain = _log_rate_prior(noise, error, priors) - _log_rate_prior(old.noise, old.error, priors)
    return Nuisance(noise, error, dispersion, clone_shape, background_shape, evenness), gain
