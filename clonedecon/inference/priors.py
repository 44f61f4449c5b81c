"""The two priors on genotypes behind one interface, and where particles start."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from clonedecon.data import Bools, Floats, Ints
from clonedecon.inference.buffet import dishes
from clonedecon.inference.buffet import kernels as buffet_kernels
from clonedecon.inference.loci import Loci
from clonedecon.inference.nuisance import (
    ERROR_MEDIAN,
    ERROR_SPREAD,
    GREATEST_RATE,
    NOISE_SHAPE,
    dispersion_prior,
)
from clonedecon.inference.proportions import BACKGROUND_SHAPE
from clonedecon.inference.state import FIRST_CLONE, Labels, Nuisance, Particle, Priors, Tally
from clonedecon.inference.tree import forest
from clonedecon.inference.tree import kernels as tree_kernels
from clonedecon.inference.tree.integrals import tabulate
from clonedecon.inference.tree.shape import tree_patterns
from clonedecon.model.copies import N_KINDS

CONCENTRATIONS = (0.1, 0.16, 0.25, 0.4, 0.63, 1.0, 1.6, 2.5, 4.0, 6.3)
OUTLIER_COUNT = 0.05  # most data sets have no outlier, but one makes the next likely


class GenotypePrior(NamedTuple):
    """All that the sampler needs of a prior on genotypes."""

    extend: Callable[[Particle, Loci, int, Priors, Generator], tuple[Particle, float]]
    rejuvenate: Callable[[Particle, Loci, int, Priors, Floats, Generator], Particle]
    log_prior_mass: Callable[[int, Priors], float]
    patterns: Callable[[Ints], Bools]  # from Particle.parents
    weights: Callable[[Bools, Floats], Floats]  # of the patterns, from their numbers of loci


GENOTYPE_PRIORS = {
    "tree": GenotypePrior(
        tree_kernels.extend,
        tree_kernels.rejuvenate,
        forest.log_prior_mass,
        tree_patterns,
        forest.expected_weights,
    ),
    "ibp": GenotypePrior(
        buffet_kernels.extend,
        buffet_kernels.rejuvenate,
        dishes.log_prior_mass,
        lambda parents: dishes.buffet_patterns(len(parents)),
        dishes.expected_weights,
    ),
}


@dataclass(frozen=True)
class Assumptions:
    """Values that the user has fixed; None is learned."""

    noise: float | None = None
    error_rate: float | None = None
    dispersion: float | None = None
    concentration: float | None = None
    outliers: bool = True

    def priors(self, purity: Floats) -> Priors:
        concentrations = CONCENTRATIONS if self.concentration is None else [self.concentration]
        dispersions, weights = dispersion_prior()
        if self.dispersion is not None:
            dispersions, weights = np.array([self.dispersion], float), np.ones(1)
        return Priors(
            purity=np.where(np.isnan(purity), 1.0, purity),
            concentrations=np.array(concentrations, float),
            integrals=np.stack([tabulate(a) for a in (*concentrations, BACKGROUND_SHAPE)]),
            dispersions=dispersions,
            dispersion_weights=weights,
            outliers=OUTLIER_COUNT * self.outliers,
            learn_noise=self.noise is None,
            learn_error=self.error_rate is None,
            n_clones=0,
            pull=0.0,
        )

    def first_particles(self, n: int, priors: Priors, rng: Generator) -> list[Particle]:
        """Draws from the prior before any locus: no clones yet, only scalars."""
        noise = rng.beta(1, NOISE_SHAPE, n).clip(max=GREATEST_RATE)
        error = rng.lognormal(np.log(ERROR_MEDIAN), ERROR_SPREAD, n).clip(max=GREATEST_RATE)
        scalars = zip(
            (noise if self.noise is None else np.full(n, self.noise, float)).tolist(),
            (error if self.error_rate is None else np.full(n, self.error_rate, float)).tolist(),
            rng.choice(priors.dispersions, n, p=priors.dispersion_weights).tolist(),
            rng.integers(len(priors.concentrations), size=n).tolist(),
            strict=True,
        )
        n_samples = len(priors.purity)
        parents, proportions = np.empty(0, np.int64), np.empty((0, n_samples))
        labels = Labels(np.empty(0, np.int32), np.empty(0, np.int32))
        frozen = Tally(np.zeros((FIRST_CLONE, n_samples, 0, 2)), np.zeros((FIRST_CLONE, N_KINDS)))
        return [Particle(parents, proportions, labels, frozen, Nuisance(*row)) for row in scalars]
