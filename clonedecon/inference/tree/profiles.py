"""Summarise what a cluster's reads say about its prevalence, as a normal curve in each sample."""

import math

import numpy as np

from clonedecon.data import Floats
from clonedecon.inference.state import FIRST_CLONE
from clonedecon.inference.tally import pooled_log_likelihood, pooled_totals
from clonedecon.model.compiled import borrowing, jitable

# The last axis of a profile. The curve's CENTRE may be negative; ESTIMATE and its variance SPREAD
# allow for the bound at zero, and serve proposals.
LOG_MASS, CENTRE, VARIANCE, ESTIMATE, SPREAD = range(5)
N_FIELDS = 5

MOST_RETRIES = 4


@borrowing
def positive_mode(centre: float, variance: float) -> float:
    """The mode of x times a normal density: near `centre`, but always above zero."""
    root = math.sqrt(centre * centre + 4 * variance)
    return (centre + root) / 2 if centre > 0 else 2 * variance / (root - centre)


@borrowing
def _bulk(alt: float, depth: float, exposure: float, floor: float) -> tuple[float, float]:
    """An interval that holds most of the likelihood, found on the variance-stabilising scale."""
    if exposure < 1e-3:
        return 0.0, 1.0
    dose = exposure / depth
    lowest, highest = math.asin(math.sqrt(floor)), math.asin(math.sqrt(min(floor + dose, 1.0)))
    angle = math.asin(math.sqrt(min((alt + 0.3) / (depth + 0.6), 1.0)))
    width = min(1.5 / math.sqrt(depth), highest - lowest)
    start = min(max(angle - width / 2, lowest), highest - width)
    low, high = math.sin(start + 0.02 * width) ** 2, math.sin(start + 0.98 * width) ** 2
    return (low - floor) / dose, (high - floor) / dose


@borrowing
def _normal_curve(at: float, height: float, slope: float, curvature: float) -> tuple[float, ...]:
    """Log mass, centre and variance of the exponential of a parabola.

    A straight line is given some bend. One that still rises at 1 gets more, or the clone would
    seem to leave its children room beyond that.
    """
    bend = max(curvature, 0.1 + (slope / 20) ** 2)
    last_slope = slope - bend * (1 - at)
    if last_slope > 2 * math.sqrt(bend):
        variance = (2 / last_slope) ** 2
        peak, centre = height + (slope + last_slope) / 2 * (1 - at) + 2, 1 + last_slope * variance
    else:
        variance = 1 / bend
        peak, centre = height + slope * slope * variance / 2, at + slope * variance
    return peak + math.log(2 * math.pi * variance) / 2, centre, variance


@borrowing
def profile_clone(
    profiles: Floats, clone: int, pools: Floats, doses: Floats, background: Floats, error: float
) -> None:
    """Fill a clone's row of `profiles` by passing a parabola through its log-likelihood."""
    row = FIRST_CLONE + clone
    for s in range(len(background)):
        alt, depth, exposure = pooled_totals(pools, doses, row, s)
        low, high = _bulk(alt, depth, exposure, background[s] + error)
        move, middle, step = 0.0, (low + high) / 2, (high - low) / 2
        for _ in range(MOST_RETRIES + 1):  # mixed doses can put the peak elsewhere
            middle += move
            left = pooled_log_likelihood(pools, doses, row, s, middle - step, background[s], error)
            height = pooled_log_likelihood(pools, doses, row, s, middle, background[s], error)
            right = pooled_log_likelihood(pools, doses, row, s, middle + step, background[s], error)
            slope, curvature = (right - left) / (2 * step), (2 * height - left - right) / step**2
            move = min(max(middle + slope / max(curvature, 1e-9), step), 1 - step) - middle
            if abs(move) < step / 2:
                break
        log_mass, centre, variance = _normal_curve(middle, height, slope, curvature)
        estimate = min(positive_mode(centre, variance), 1.0)
        profiles[clone, s, LOG_MASS] = log_mass
        profiles[clone, s, CENTRE] = centre
        profiles[clone, s, VARIANCE] = variance
        profiles[clone, s, ESTIMATE] = estimate
        profiles[clone, s, SPREAD] = 1 / (1 / variance + 1 / estimate**2)


@jitable
def profile_clones(pools: Floats, doses: Floats, background: Floats, error: float) -> Floats:
    """(n_clones, n_samples, N_FIELDS) profiles."""
    profiles = np.empty((len(pools) - FIRST_CLONE, len(background), N_FIELDS))
    for clone in range(len(profiles)):
        profile_clone(profiles, clone, pools, doses, background, error)
    return profiles
