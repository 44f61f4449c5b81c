"""`partial_fit` in batches against one `fit` of the same loci.

Loci are dealt at random into five batches. In the "late clone" stream, all mutations that arose in
one leaf of the tree are held back for the last batch. The ratios are of mean errors, streamed over
whole. The second table follows the random streams batch by batch, with errors on the loci so far.

The last table times one more batch, of several sizes, on copies of a model that has already seen
some loci of a genome. Times are CPU seconds of `partial_fit`; building the answer, which happens
when an attribute is next read, is timed apart.
"""

from copy import deepcopy

import numpy as np
import pandas as pd
from measuring import Row, errors, options, seconds, seeds, show, warm_up
from scenarios import SCENARIOS

from clonedecon import SeqCloneSMC
from clonedecon.simulate import Truth

N_BATCHES = 5
BATCH_SIZES = 100, 1000, 10_000


def state(truth: Truth, model: SeqCloneSMC, seen: np.ndarray, batch: int = N_BATCHES) -> Row:
    return {
        "batch": batch,
        "loci": len(seen),
        **errors(truth, model, seen),
        "found": model.n_clones_,
    }


def follow(model: SeqCloneSMC, X: pd.DataFrame, truth: Truth, batches: np.ndarray) -> list[Row]:
    """The state of a stream after each batch, given the batch of each locus."""
    order, steps = np.argsort(batches, kind="stable"), []
    for batch in np.unique(batches):
        times = {
            "batch s": seconds(model.partial_fit, X[batches == batch]),
            "answer s": seconds(getattr, model, "result_"),
        }
        steps.append(state(truth, model, order[: (batches <= batch).sum()], batch) | times)
    return steps


def measure(name: str, seed: int) -> list[Row]:
    scenario = SCENARIOS[name]
    X, truth = scenario.draw(seed)
    whole = scenario.model(seed).fit(X)
    batches = np.random.default_rng(seed).permutation(len(X)) % N_BATCHES + 1
    # Parents come before children, so the last clone is a leaf, and alone in its own mutations.
    is_late = (truth.genotypes[:, -1] > 0) & (truth.genotypes.sum(axis=1) == 1)
    late_batches = np.where(is_late, N_BATCHES, batches)
    late = scenario.model(seed)
    for _, batch in X.groupby(late_batches):
        late.partial_fit(batch)
    streams = {
        "whole": [state(truth, whole, np.arange(len(X)))],
        "random": follow(scenario.model(seed), X, truth, batches),
        "late clone": [state(truth, late, np.argsort(late_batches, kind="stable"))],
    }
    return [
        {"scenario": name, "stream": stream, **step}
        for stream, steps in streams.items()
        for step in steps
    ]


def batch_times(histories: list[int], seed: int) -> pd.DataFrame:
    scenario = SCENARIOS["genome"].but(n_loci=max(histories) + max(BATCH_SIZES))
    X, _ = scenario.draw(seed)
    model, n_seen, times = scenario.model(seed), 0, {}
    for history in sorted(set(histories)):
        model.partial_fit(X.iloc[n_seen:history])
        n_seen = history
        times[history] = [
            seconds(deepcopy(model).partial_fit, X.iloc[history : history + size])
            for size in BATCH_SIZES
        ]
    return pd.DataFrame(times, BATCH_SIZES).rename_axis(index="batch size", columns="loci before")


def main() -> None:
    names = "seqclone-T100-r200", "equal-clusters", "exome"
    parser = options(__doc__, cases=10, meaning="tumours per scenario", scenarios=names)
    parser.add_argument(
        "--histories",
        type=int,
        nargs="+",
        default=[2000, 20_000, 60_000],
        help="loci seen before the timed batches",
    )
    arguments = parser.parse_args()
    warm_up()

    steps = pd.DataFrame(
        row
        for name in arguments.scenarios
        for seed in seeds(arguments)
        for row in measure(name, seed)
    )
    means = steps.groupby(["scenario", "stream", "batch"], sort=False).mean()
    final = means.xs(N_BATCHES, level="batch")[["genotype", "ancestry", "prevalence", "found"]]
    ratios = final.div(final.xs("whole", level="stream"), level="scenario").drop(columns="found")
    show(f"Means over {arguments.cases} tumours", final.join(ratios.add_suffix(" ratio")))
    show("After each batch", means.xs("random", level="stream"))
    show("CPU seconds for one more batch", batch_times(arguments.histories, arguments.first_seed))


if __name__ == "__main__":
    main()
