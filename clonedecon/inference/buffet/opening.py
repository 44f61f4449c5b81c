"""Start the buffet's particles on the first batch of loci, by importance sampling.

Dishes invented from the prior, one locus at a time, almost never land on the truth. So proposals
come from around the mode that a quick search finds, and, to keep every state within reach, from
the prior.
"""

import math
from itertools import permutations

import numpy as np
from numpy.random import Generator
from scipy.special import betaln, gammaln

from clonedecon.data import Floats
from clonedecon.inference.buffet.dishes import ALPHA, MOST_CLONES, log_prior_mass
from clonedecon.inference.buffet.kernels import open_particle
from clonedecon.inference.buffet.search import Factors, best_factors
from clonedecon.inference.draws import TINY
from clonedecon.inference.loci import Loci
from clonedecon.inference.proportions import LEAST_BACKGROUND, log_proportion_prior
from clonedecon.inference.state import Nuisance, Particle, Priors


def open_buffet(
    loci: Loci, n_loci: int, scalars: list[Nuisance], priors: Priors, rng: Generator
) -> tuple[list[Particle], Floats]:
    """A particle for each of the `scalars`, which come from their prior, and its log weight."""
    mode = _NearMode(best_factors(_own_prevalence(loci, n_loci), rng), n_loci)
    prior = _FromPrior(n_loci, len(priors.purity))
    particles, log_weights = [], []
    for i, nuisance in enumerate(scalars):
        proportions, carried = prior.draw(nuisance, rng) if i % 2 else mode.draw(rng)
        particle, log_target = open_particle(
            proportions[:MOST_CLONES], carried[:MOST_CLONES], nuisance, loci, n_loci, priors, rng
        )
        log_proposal = np.logaddexp(
            prior.log_density(proportions, carried, nuisance),
            mode.log_density(proportions, carried),
        )
        particles.append(particle)
        too_many = len(carried) > MOST_CLONES
        log_weights.append(-np.inf if too_many else log_target - log_proposal + math.log(2))
    return particles, np.array(log_weights)


def _own_prevalence(loci: Loci, n_loci: int) -> Floats:
    """Each locus's prevalence if one copy is mutated; an unobserved cell gets a typical one."""
    doses = loci.doses[np.arange(len(loci.doses)), loci.slots[:n_loci, 0]]
    alt, exposure = loci.alt[:n_loci], loci.depth[:n_loci] * doses
    typical = (alt.sum(axis=0) + 0.5) / (exposure.sum(axis=0) + 1)
    return ((alt + typical / 100) / (exposure + 1 / 100)).clip(max=1.2)


class _FromPrior:
    def __init__(self, n_loci: int, n_samples: int) -> None:
        self.n_loci, self.n_samples = n_loci, n_samples

    def draw(self, nuisance: Nuisance, rng: Generator) -> tuple[Floats, Floats]:
        customers = np.arange(1, self.n_loci + 1)
        carried = rng.beta(1, customers.repeat(rng.poisson(ALPHA / customers)))
        shares = rng.gamma(nuisance.clone_shape, size=(len(carried), self.n_samples)).clip(TINY)
        total = rng.beta(1, nuisance.background_shape, self.n_samples)
        return shares / shares.sum(axis=0) * total.clip(max=1 - LEAST_BACKGROUND), carried

    def log_density(self, proportions: Floats, carried: Floats, nuisance: Nuisance) -> float:
        taken = -np.expm1(self.n_loci * np.log1p(-carried))
        dishes = np.log(ALPHA * taken / carried).sum() - log_prior_mass(self.n_loci)
        return dishes + log_proportion_prior(proportions, nuisance)


class _NearMode:
    """A Dirichlet for each sample and a beta for each clone, as wide as the search's errors."""

    def __init__(self, mode: Factors, n_loci: int) -> None:
        proportions = mode.proportions / np.maximum(mode.proportions.sum(axis=0), 1)
        precision = np.mean(proportions * (1 - proportions)) / mode.variances.mean()
        self.shapes = precision * proportions + 0.5
        self.background = precision * (1 - proportions.sum(axis=0)).clip(0) + 0.2
        self.ones, self.zeros = n_loci * mode.carried + 0.5, n_loci * (1 - mode.carried) + 1
        self.orders = np.array(list(permutations(range(len(proportions)))))
        self.log_constant = (
            gammaln(self.shapes.sum(axis=0) + self.background).sum()
            - gammaln(self.shapes).sum()
            - gammaln(self.background).sum()
            - betaln(self.ones, self.zeros).sum()
        )

    def draw(self, rng: Generator) -> tuple[Floats, Floats]:
        cells = rng.gamma(self.shapes).clip(TINY)
        total = (cells.sum(axis=0) + rng.gamma(self.background)) * (1 + LEAST_BACKGROUND)
        return cells / total, rng.beta(self.ones, self.zeros)

    def log_density(self, proportions: Floats, carried: Floats) -> float:
        """Clones have no order, so any of the mode's may have given rise to any of these."""
        if len(proportions) != len(self.shapes):
            return -np.inf
        pairs = (self.shapes - 1) @ np.log(proportions).T
        pairs += np.outer(self.ones - 1, np.log(carried))
        pairs += np.outer(self.zeros - 1, np.log1p(-carried))
        clones = np.logaddexp.reduce(pairs[self.orders, np.arange(len(pairs))].sum(axis=1))
        background = (1 - proportions.sum(axis=0)).clip(LEAST_BACKGROUND)
        return clones + (self.background - 1) @ np.log(background) + self.log_constant
