"""What a simulator knows and a method has to infer."""

from dataclasses import dataclass

from clonedecon.data import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Truth:
    """The tumour behind simulated counts.

    Attributes
    ----------
    genotypes
        (n_loci, n_clones), 1 where the clone carries the mutation.
    proportions
        (n_clones, n_samples) as fractions of all cells.
    background
        (n_samples,) share of cells in no clone.
    noise
        Variant-read rate of the background.
    parents
        (n_clones,) parent of each clone, -1 for a founder; None if there is no tree.
    artefacts
        (n_loci,) true for a false call, which no clone carries. Leave these out of scores.
    read_rate
        (n_loci, n_samples) expected share of variant reads.
    """

    genotypes: Ints
    proportions: Floats
    background: Floats
    noise: float
    parents: Ints | None
    artefacts: Bools
    read_rate: Floats

    @property
    def prevalence(self) -> Floats:
        """(n_loci, n_samples) share of all cells that carry each mutation."""
        return self.genotypes @ self.proportions
