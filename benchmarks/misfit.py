"""Whether faults in the input change the number of clones.

Each exome-like tumour is simulated without false calls, and fitted as it is and with each fault:

wrong copy number
    5 % of loci state a major copy number that is one too high or too low, in every sample.
purity
    Every sample's stated purity is 0.1 too high, or too low.
stray calls
    2 % more loci are in no clone, and are read at a uniform rate below 0.5 in each sample.

The row "none, other seed" refits the sound table, to show how often the count changes by chance.
"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from measuring import Row, options, seeds, show
from numpy.random import Generator
from scenarios import SCENARIOS

SOUND = SCENARIOS["exome"].but(artefacts=0)
WRONG_CN_SHARE = 0.05
PURITY_SHIFT = 0.1
STRAY_SHARE = 0.02


def columns(X: pd.DataFrame, field: str) -> pd.Index:
    return X.columns[X.columns.str.startswith(f"{field}:")]


def misstate_copy_number(X: pd.DataFrame, rng: Generator) -> pd.DataFrame:
    loci = X.sample(frac=WRONG_CN_SHARE, random_state=rng).index
    major, minor = (X.loc[loci, columns(X, field)].to_numpy() for field in ("major_cn", "minor_cn"))
    step = rng.choice([-1, 1], (len(loci), 1))
    is_possible = major + step >= np.maximum(minor, 1)
    faulty = X.copy()
    faulty.loc[loci, columns(X, "major_cn")] = major + np.where(is_possible, step, 1)
    return faulty


def shift_purity(X: pd.DataFrame, rng: Generator, *, shift: float) -> pd.DataFrame:
    return X.assign(**{name: (X[name] + shift).clip(0, 1) for name in columns(X, "purity")})


def add_strays(X: pd.DataFrame, rng: Generator) -> pd.DataFrame:
    # Copies of real loci lend their depths and copy numbers.
    strays = X.sample(frac=STRAY_SHARE, random_state=rng).add_prefix("stray-", axis=0)
    alt, ref = columns(X, "alt"), columns(X, "ref")
    depth = (strays[alt].to_numpy() + strays[ref].to_numpy()).astype(int)
    variant_reads = rng.binomial(depth, rng.uniform(0, 0.5, depth.shape))
    strays[alt], strays[ref] = variant_reads, depth - variant_reads
    return pd.concat([X, strays])


FAULTS: dict[str, Callable[[pd.DataFrame, Generator], pd.DataFrame]] = {
    "wrong copy number": misstate_copy_number,
    "purity too high": partial(shift_purity, shift=PURITY_SHIFT),
    "purity too low": partial(shift_purity, shift=-PURITY_SHIFT),
    "stray calls": add_strays,
}


def measure(seed: int) -> Row:
    X, truth = SOUND.draw(seed)
    rng = np.random.default_rng(seed)
    return {
        "truth": len(truth.proportions),
        "none": SOUND.model(seed).fit(X).n_clones_,
        "none, other seed": SOUND.model(seed + 1).fit(X).n_clones_,
        **{name: SOUND.model(seed).fit(spoil(X, rng)).n_clones_ for name, spoil in FAULTS.items()},
    }


def main() -> None:
    arguments = options(__doc__, cases=10, meaning="tumours").parse_args()
    counts = pd.DataFrame({seed: measure(seed) for seed in seeds(arguments)})
    unchanged = (counts == counts.loc["none"]).sum(axis=1)
    table = counts.assign(**{"same as none": unchanged})
    show("Clones found", table.rename_axis(index="fault", columns="seed"))


if __name__ == "__main__":
    main()
