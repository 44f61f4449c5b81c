"""Simulated tumours. Each simulator returns the counts X and the truth behind them."""

from clonedecon.simulate.papers import simulate_haplotypes, simulate_seqclone
from clonedecon.simulate.truth import Truth
from clonedecon.simulate.tumour import simulate_tumour

__all__ = ["Truth", "simulate_haplotypes", "simulate_seqclone", "simulate_tumour"]
