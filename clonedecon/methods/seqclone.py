"""The flagship: sequential Monte Carlo over loci."""

from copy import deepcopy
from functools import cached_property
from typing import Literal, Self

import numpy as np
import pandas as pd
from numpy.random import Generator

from clonedecon.data import Counts, ReadModel, Result
from clonedecon.inference.estimate import estimate
from clonedecon.inference.priors import Assumptions
from clonedecon.inference.sampler import Draws, Effort, Sampler
from clonedecon.inference.state import MOVES
from clonedecon.methods.base import CloneEstimator
from clonedecon.methods.running import progress, threads


class SeqCloneSMC(CloneEstimator):
    """Sequential Monte Carlo over loci: a posterior over clones, proportions and trees."""

    def __init__(
        self,
        n_clones: int | None = None,
        *,
        prior: Literal["auto", "tree", "ibp"] = "auto",
        unit: Literal["subclone", "haplotype"] = "subclone",
        noise: float | None = None,
        error_rate: float | None = None,
        dispersion: float | None = None,
        outliers: bool = True,
        allele_loss: float = 0.02,
        n_particles: int = 8,
        n_sweeps: int = 2,
        n_draws: int = 16,
        reservoir_size: int = 20_000,
        n_jobs: int | None = None,
        verbose: bool = False,
        random_state: int | Generator | None = None,
    ) -> None:
        super().__init__(n_clones, random_state=random_state)
        self.prior = prior
        self.unit = unit
        self.noise = noise
        self.error_rate = error_rate
        self.dispersion = dispersion
        self.outliers = outliers
        self.allele_loss = allele_loss
        self.n_particles = n_particles
        self.n_sweeps = n_sweeps
        self.n_draws = n_draws
        self.reservoir_size = reservoir_size
        self.n_jobs = n_jobs
        self.verbose = verbose

    def partial_fit(self, X: pd.DataFrame, y: None = None) -> Self:
        """Add new loci of the same samples. The fitted attributes are rebuilt when next read."""
        first = not self.__sklearn_is_fitted__()
        self._check_settings()
        counts = self._validate(X, reset=first)
        if first:
            self._start(counts, np.random.default_rng(self.random_state))
        self._add(counts)
        return self

    def _fit(self, counts: Counts, rng: Generator) -> Result:
        self._start(counts, rng)
        self._add(counts)
        return self.result_

    def _start(self, counts: Counts, rng: Generator) -> None:
        self._batches = []
        self._read_model = ReadModel(self.unit, self.allele_loss)
        self._sampler = Sampler(
            self._read_model,
            Assumptions(self.prior, self.noise, self.error_rate, self.dispersion, self.outliers),
            counts.purity,
            Effort(self.n_particles, self.n_sweeps, self.n_draws, self.reservoir_size),
            rng,
        )

    def _add(self, counts: Counts) -> None:
        for outdated in "_draws", "result_":
            vars(self).pop(outdated, None)
        with threads(self.n_jobs) as mapper, progress(len(counts), self.verbose) as advance:
            self._sampler.add(counts, mapper, advance)
        self._batches.append(counts)

    @cached_property
    def _draws(self) -> Draws:
        with threads(self.n_jobs) as mapper:
            return deepcopy(self._sampler).finish(self.n_clones, mapper)

    @cached_property
    def result_(self) -> Result:  # type: ignore[override]
        with threads(self.n_jobs) as mapper:
            return estimate(self._draws, self._batches, self._read_model, mapper)

    @property
    def prior_(self) -> str:
        return self._draws.prior

    @property
    def log_evidence_(self) -> float:
        return self._posterior.log_evidence

    @property
    def steps_(self) -> pd.DataFrame:
        return pd.DataFrame(self._draws.steps)

    @property
    def acceptance_rates_(self) -> pd.Series:
        accepted, tried = self._draws.tried.T
        return (pd.Series(accepted, MOVES) / tried).dropna()
