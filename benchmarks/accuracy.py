"""Errors, clone counts and CPU time of SeqCloneSMC at its defaults, by scenario.

Each figure is a mean over simulated tumours. The errors are those of `clonedecon.metrics`, on the
loci that are not false calls. The time is that of `fit` on one thread, without compilation.
"""

import pandas as pd
from measuring import Row, clone_counts, errors, options, seconds, seeds, show, warm_up
from scenarios import SCENARIOS


def measure(name: str, seed: int) -> Row:
    X, truth = SCENARIOS[name].draw(seed)
    model = SCENARIOS[name].model(seed)
    spent = seconds(model.fit, X)
    counts = clone_counts(truth, model)
    return {
        "scenario": name,
        **errors(truth, model),
        **counts,
        "right count": counts["found"] == counts["clones"],
        "CPU s": spent,
    }


def main() -> None:
    parser = options(__doc__, cases=10, meaning="tumours per scenario", scenarios=SCENARIOS)
    arguments = parser.parse_args()
    warm_up()
    cases = pd.DataFrame(
        measure(name, seed) for name in arguments.scenarios for seed in seeds(arguments)
    )
    show(f"Means over {arguments.cases} tumours", cases.groupby("scenario", sort=False).mean())


if __name__ == "__main__":
    main()
