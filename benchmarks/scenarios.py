"""The simulated tumours that the benchmarks share."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from typing import Any, Literal, Self

import pandas as pd

from clonedecon import SeqCloneSMC
from clonedecon.simulate import Truth, simulate_haplotypes, simulate_seqclone, simulate_tumour


@dataclass(frozen=True)
class Scenario:
    """A simulator and its arguments. The unit is all that the model is told of them."""

    simulate: Callable[..., tuple[pd.DataFrame, Truth]]
    unit: Literal["subclone", "haplotype"] = "subclone"

    def draw(self, seed: int) -> tuple[pd.DataFrame, Truth]:
        return self.simulate(random_state=seed)

    def model(self, seed: int) -> SeqCloneSMC:
        return SeqCloneSMC(unit=self.unit, random_state=seed)

    def but(self, **changes: Any) -> Self:
        return replace(self, simulate=partial(self.simulate, **changes))


_SEQCLONE = Scenario(simulate_seqclone)
_HAPLOTYPES = Scenario(simulate_haplotypes, unit="haplotype")
_TUMOUR = Scenario(simulate_tumour)
_SMALL_EXOME = _TUMOUR.but(n_loci=200, n_clones=6, n_samples=5, depth=150)

# Slices of the two papers' grids, named by their letters: T loci, C clones, S samples, r depth.
PAPERS = {
    **{
        f"seqclone-T{n_loci}-r{depth}": _SEQCLONE.but(n_loci=n_loci, n_clones=3, depth=depth)
        for n_loci, depth in product((20, 100, 5000), (50, 200, 1000))
    },
    **{
        f"seqclone-C{n_clones}-S{n_samples}": _SEQCLONE.but(n_clones=n_clones, n_samples=n_samples)
        for n_clones, n_samples in product((4, 5), (3, 10))
    },
    **{f"haplotypes-r{depth}": _HAPLOTYPES.but(depth=depth) for depth in (20, 50, 200, 1000)},
    **{f"haplotypes-S{count}": _HAPLOTYPES.but(n_samples=count) for count in (3, 5, 20)},
}

PANEL_TO_EXOME = {
    "panel": _TUMOUR.but(n_loci=60, n_clones=5, n_samples=6, depth=2000),
    "exome": _TUMOUR.but(n_loci=500, n_clones=8, n_samples=6, depth=150),
    "two-samples": _SMALL_EXOME.but(n_clones=4, n_samples=2),
    "chain": _SMALL_EXOME.but(shape="chain"),
    "star": _SMALL_EXOME.but(shape="star"),
    "three-founders": _SMALL_EXOME.but(n_founders=3),
    "equal-clusters": _SMALL_EXOME.but(evenness=math.inf),
    "unequal-depths": _SMALL_EXOME.but(depth=(20, 50, 100, 300, 1000), depth_spread=0.6),
}

SCENARIOS = {
    **PAPERS,
    **PANEL_TO_EXOME,
    "many-clones": _TUMOUR.but(n_loci=600, n_clones=25, n_samples=10, depth=50),
    "single-sample": _TUMOUR.but(n_loci=2000, n_clones=3, n_samples=1, concentration=2),
    "genome": _TUMOUR.but(n_loci=10_000, n_clones=8, n_samples=5, depth=80),
}
