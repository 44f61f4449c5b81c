"""How much the answer varies with the seed and the order of the rows, against its own posterior.

Each tumour is fitted several times: with other seeds, with shuffled rows, and with rows sorted by
rising and falling variant-read share and by true genotype. Each group of fits is compared with one
reference fit of the rows as simulated, and each such pair of answers is set beside pairs of the
reference's posterior draws. A stable method's answers differ no more than the draws do.

ancestry
    The share of pairs of mutations whose relation differs.
count
    The chance that the number of clones differs.
inside
    The share of a fit's prevalences in the reference's 90 % intervals; at least 0.9 if stable.

With `--table`, a real tumour is also fitted with ten seeds.
"""

from pathlib import Path

import numpy as np
import pandas as pd
from measuring import Row, options, seeds, show
from scenarios import SCENARIOS

from clonedecon import SeqCloneSMC, read_counts
from clonedecon.metrics import ancestry_error
from clonedecon.simulate import Truth

N_REPEATS = 3
N_DRAW_PAIRS = 50
N_REAL_SEEDS = 10


def row_orders(
    X: pd.DataFrame, truth: Truth, rng: np.random.Generator
) -> dict[str, list[np.ndarray]]:
    alt, ref = (X.filter(regex=f"^{field}:").sum(axis=1).to_numpy() for field in ("alt", "ref"))
    rising = np.argsort(alt / np.maximum(alt + ref, 1))
    return {
        "seeds": [np.arange(len(X))] * N_REPEATS,
        "shuffled": [rng.permutation(len(X)) for _ in range(N_REPEATS)],
        "sorted": [rising, rising[::-1], np.lexsort(truth.genotypes.T)],
    }


def spread_of_draws(model: SeqCloneSMC, rng: np.random.Generator) -> Row:
    _, draws = model.genotype_draws()
    pairs = (rng.choice(len(draws), 2, replace=False) for _ in range(N_DRAW_PAIRS))
    return {
        "ancestry: draws": np.mean([ancestry_error(draws[i], draws[j]) for i, j in pairs]),
        "count: draws": 1 - (model.n_clones_posterior_**2).sum(),
    }


def measure(name: str, seed: int) -> list[Row]:
    scenario, rng = SCENARIOS[name], np.random.default_rng(seed)
    X, truth = scenario.draw(seed)
    reference = scenario.model(seed).fit(X)
    spread = spread_of_draws(reference, rng)
    lower, upper = reference.prevalence_interval(0.9)

    rows = []
    for variation, orders in row_orders(X, truth, rng).items():
        for order in orders:
            model = scenario.model(int(rng.integers(2**32))).fit(X.iloc[order])
            prevalence = model.prevalence_
            differences = {
                "ancestry: answers": ancestry_error(reference.genotypes_[order], model.genotypes_),
                "count: answers": model.n_clones_ != reference.n_clones_,
                "inside": ((lower[order] <= prevalence) & (prevalence <= upper[order])).mean(),
            }
            rows.append({"scenario": name, "variation": variation, **differences, **spread})
    return rows


def counts_by_seed(X: pd.DataFrame) -> pd.DataFrame:
    models = [SeqCloneSMC(random_state=seed).fit(X) for seed in range(N_REAL_SEEDS)]
    table = pd.DataFrame([model.n_clones_posterior_.to_dict() for model in models]).fillna(0)
    table = table.sort_index(axis=1).rename(columns="P({})".format).rename_axis("seed")
    table.insert(0, "found", [model.n_clones_ for model in models])
    return table


def main() -> None:
    names = "seqclone-T100-r1000", "panel", "two-samples", "exome"
    parser = options(__doc__, cases=5, meaning="tumours per scenario", scenarios=names)
    parser.add_argument("--table", type=Path, help="read counts of a real tumour")
    arguments = parser.parse_args()
    real = read_counts(arguments.table) if arguments.table else None

    rows = [
        row
        for name in arguments.scenarios
        for seed in seeds(arguments)
        for row in measure(name, seed)
    ]
    if rows:
        means = pd.DataFrame(rows).groupby(["scenario", "variation"], sort=False).mean()
        show(f"Means over {arguments.cases} tumours", means.sort_index(axis=1))
    if real is not None:
        show(f"Clones in {arguments.table.name}", counts_by_seed(real))


if __name__ == "__main__":
    main()
