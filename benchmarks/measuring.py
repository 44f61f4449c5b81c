"""Options, errors, timing and tables that the benchmarks share."""

import time
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scenarios import SCENARIOS

from clonedecon import SeqCloneSMC
from clonedecon.metrics import ancestry_error, genotype_error, prevalence_error
from clonedecon.simulate import Truth

Row = dict[str, Any]


def options(
    method: str | None, *, cases: int, meaning: str, scenarios: Iterable[str] = ()
) -> ArgumentParser:
    """A parser with `--cases`, `--first-seed` and, given their default, `--scenarios`."""
    parser = ArgumentParser(description=method, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=cases, help=f"{meaning} (default: {cases})")
    parser.add_argument(
        "--first-seed", type=int, default=0, help="case i is simulated and fitted with this + i"
    )
    if scenarios:
        parser.add_argument(
            "--scenarios",
            nargs="+",
            choices=SCENARIOS,
            default=list(scenarios),
            metavar="NAME",
            help="among %(choices)s",
        )
    return parser


def seeds(arguments: Any) -> range:
    return range(arguments.first_seed, arguments.first_seed + arguments.cases)


def errors(truth: Truth, model: SeqCloneSMC, rows: np.ndarray | slice = slice(None)) -> Row:
    """Errors on the real loci, for a model that saw the simulation's `rows` in that order."""
    real = ~truth.artefacts[rows]
    genotypes = truth.genotypes[rows][real], model.genotypes_[real]
    return {
        "genotype": genotype_error(*genotypes),
        "ancestry": ancestry_error(*genotypes),
        "prevalence": prevalence_error(truth.prevalence[rows][real], model.prevalence_[real]),
    }


def clone_counts(truth: Truth, model: SeqCloneSMC) -> Row:
    return {"clones": len(truth.proportions), "found": model.n_clones_}


def seconds(
    work: Callable[..., object], *arguments: object, clock: Callable[[], float] = time.process_time
) -> float:
    """How long `work(*arguments)` takes: CPU time, unless another clock is given."""
    start = clock()
    work(*arguments)
    return clock() - start


def warm_up() -> None:
    """Compile or load the kernels of both priors, so that no measurement includes that."""
    for name in "panel", "haplotypes-r200":
        SCENARIOS[name].model(0).fit(SCENARIOS[name].draw(0)[0])


def show(title: str, table: pd.DataFrame) -> None:
    text = table.to_string(float_format=lambda x: f"{x:.4f}" if abs(x) < 1 else f"{x:.2f}")
    print(f"{title}\n{text}\n", flush=True)
