"""Whether the stated probabilities come true, on simulated tumours from panel to exome size.

The cases take the scenarios in turn, each with a seed of its own. False calls are fitted but not
scored. Coverage is the share of true prevalences inside the 90 % intervals, averaged over tumours.

The expected calibration error (ECE) pools the claims of all tumours in ten equal bins of
probability, and averages the gap between probability and frequency, weighting bins by their claims.

Genotypes
    A claim is an entry of `transform`. Clones are matched to give the fewest expected wrong
    entries. A surplus clone truly carries nothing, and a missed one is claimed to carry nothing.
    Near-certain entries swamp the rest, so those from 0.05 to 0.95 are also scored alone.
Edges
    A claim is a clone's parent, or that it is a founder. Clones are matched one to one by the
    mutations that arose in them, and must share at least one. A missed clone is skipped over in the
    true tree. Every edge to or from a surplus clone is wrong; one row leaves those edges out. A fit
    that prefers no tree makes no claim.
Clone count
    "All entries" has a claim for each count that is true or has some probability; "top label" has
    one for the likeliest count. The true count includes clones too rare to detect.

The worst cases have the most genotype entries that are wrong with probability over 0.95.
"""

from collections import Counter, defaultdict
from itertools import cycle
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from measuring import Row, clone_counts, options, seeds, show
from scenarios import PANEL_TO_EXOME, SCENARIOS
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import cdist

from clonedecon import SeqCloneSMC
from clonedecon.simulate import Truth

LEVEL = 0.9
N_BINS = 10
NEAR_CERTAIN = 0.95
N_WORST = 8
NO_PARENT = -1

# For each subject and way of scoring it, a row per claim: its probability, and 1 if it is true.
Claims = dict[tuple[str, str], np.ndarray]


def genotype_claims(carriers: np.ndarray, probabilities: np.ndarray) -> Claims:
    width = max(carriers.shape[1], probabilities.shape[1])
    true, stated = (
        np.pad(m.T, [(0, width - m.shape[1]), (0, 0)]) for m in (carriers, probabilities)
    )
    _, matched = linear_sum_assignment(cdist(true, stated, "cityblock"))
    claims = np.column_stack([stated[matched].ravel(), true.ravel()])
    is_doubtful = np.abs(claims[:, 0] - 0.5) <= NEAR_CERTAIN - 0.5
    return {("Genotypes", "all entries"): claims, ("Genotypes", "doubtful"): claims[is_doubtful]}


def true_parents(truth: Truth, model: SeqCloneSMC) -> dict[int, int]:
    """The true parent of each matched clone, both numbered as in the model."""
    assert truth.parents is not None
    real = ~truth.artefacts
    # Parents come before children, so a mutation's first carrier is its origin.
    origins = truth.genotypes[real].argmax(axis=1)
    shared = np.zeros((len(truth.parents), model.n_clones_ + 1))
    np.add.at(shared, (origins, model.result_.clusters[real]), 1)
    shared = shared[:, 1:]  # cluster 0 is in no clone
    pairs = zip(*linear_sum_assignment(shared, maximize=True), strict=True)
    matches = {true: found for true, found in pairs if shared[true, found]}

    parents = {}
    for true, found in matches.items():
        ancestor = truth.parents[true]
        while ancestor != NO_PARENT and ancestor not in matches:
            ancestor = truth.parents[ancestor]
        parents[found] = matches.get(ancestor, NO_PARENT)
    return parents


def edge_claims(truth: Truth, model: SeqCloneSMC) -> Claims:
    if truth.parents is None or model.tree_.support is None:
        return {}
    parents = true_parents(truth, model)
    support: Counter[tuple[int, int]] = Counter()
    for tree in model.trees_:
        support.update(dict.fromkeys(enumerate(tree.parents), tree.probability))
    reported = list(enumerate(model.tree_.parents))
    matched = [edge for edge in reported if set(edge) <= {*parents, NO_PARENT}]
    groups = {"all trees": support, "reported tree": reported, "without surplus": matched}
    return {
        ("Edges", name): np.reshape(
            [(support[child, parent], parents.get(child) == parent) for child, parent in edges],
            (-1, 2),
        )
        for name, edges in groups.items()
    }


def count_claims(true_count: int, posterior: pd.Series) -> Claims:
    entries = posterior.reindex(posterior.index.union([true_count]), fill_value=0)
    claims = np.column_stack([entries, entries.index == true_count])
    return {
        ("Clone count", "all entries"): claims,
        ("Clone count", "top label"): claims[[claims[:, 0].argmax()]],
    }


def measure(name: str, seed: int) -> tuple[Row, Claims]:
    X, truth = SCENARIOS[name].draw(seed)
    model = SCENARIOS[name].model(seed).fit(X)
    real, counts = ~truth.artefacts, clone_counts(truth, model)
    claims = {
        **genotype_claims(truth.genotypes[real], model.transform(X)[real]),
        **edge_claims(truth, model),
        **count_claims(counts["clones"], model.n_clones_posterior_),
    }
    lower, upper = model.prevalence_interval(LEVEL)
    stated, true = claims["Genotypes", "all entries"].T
    row = {
        "scenario": name,
        "seed": seed,
        "coverage": ((lower <= truth.prevalence) & (truth.prevalence <= upper))[real].mean(),
        "sure and wrong": (np.abs(stated - true) > NEAR_CERTAIN).mean(),
        **counts,
        "P(true count)": model.n_clones_posterior_.get(counts["clones"], 0.0),
        "has tree": model.prior_ == "tree",
    }
    return row, claims


def reliability(claims: np.ndarray) -> pd.DataFrame:
    """Mean probability, frequency and number of the claims in each bin that has any."""
    table = pd.DataFrame(claims, columns=["probability", "frequency"])
    bins = table.groupby(np.minimum(claims[:, 0] * N_BINS, N_BINS - 1).astype(int))
    return bins.mean().assign(claims=bins.size())


def summarise(curve: pd.DataFrame) -> Row:
    weights = curve.claims / curve.claims.sum()
    return {
        "ECE": weights @ (curve.probability - curve.frequency).abs(),
        "mean probability": weights @ curve.probability,
        "share true": weights @ curve.frequency,
        "claims": curve.claims.sum(),
    }


def plot(curves: dict[tuple[str, str], pd.DataFrame], path: Path) -> None:
    figure = Figure(figsize=(9, 3.2), layout="constrained")
    subjects = list(dict.fromkeys(subject for subject, _ in curves))
    panels = figure.subplot_mosaic([subjects], sharey=True)
    for subject, panel in panels.items():
        panel.plot([0, 1], [0, 1], color="0.7", linewidth=1)
        panel.set(title=subject, xlabel="Stated probability")
    for (subject, name), curve in curves.items():
        label = f"{name}, ECE {summarise(curve)['ECE']:.3f}"
        panels[subject].plot(curve.probability, curve.frequency, ".-", label=label)
        panels[subject].legend(loc="lower right", fontsize=8, frameon=False)
    panels[subjects[0]].set_ylabel("Share true")
    figure.savefig(path, dpi=90)


def main() -> None:
    parser = options(__doc__, cases=200, meaning="tumours in all", scenarios=PANEL_TO_EXOME)
    parser.add_argument(
        "--plot", type=Path, default=Path(__file__).parents[1] / "docs" / "calibration.png"
    )
    arguments = parser.parse_args()

    rows, pooled = [], defaultdict(list)
    for name, seed in zip(cycle(arguments.scenarios), seeds(arguments)):
        row, claims = measure(name, seed)
        rows.append(row)
        for kind, values in claims.items():
            pooled[kind].extend(values)
    cases = pd.DataFrame(rows).set_index(["scenario", "seed"])
    curves = {kind: reliability(np.array(values)) for kind, values in pooled.items() if values}

    means = cases.groupby("scenario", sort=False).mean()
    means.loc["all"] = cases.mean()
    show(f"Means over {len(cases)} tumours", means)
    show("Calibration", pd.DataFrame(map(summarise, curves.values()), pd.Index(list(curves))))
    show("Worst cases", cases.nlargest(N_WORST, "sure and wrong"))
    show("Lowest coverage", cases.nsmallest(N_WORST, "coverage"))
    plot(curves, arguments.plot)


if __name__ == "__main__":
    main()
