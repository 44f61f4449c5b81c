"""Time and memory as the loci grow, answers at extreme shapes, and the gain from a second thread.

Each size is fitted in a fresh process, which reads the table and loads the compiled kernels first.
Memory is that process's peak, less what it held just before the fit. It is read from /proc, so it
needs Linux. The two thread counts are compared by wall time, which needs two idle cores.
"""

import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
from measuring import Row, clone_counts, errors, options, seconds, seeds, show, warm_up
from scenarios import SCENARIOS, Scenario

from clonedecon.metrics import prevalence_error

SIZES = 10_000, 30_000, 100_000, 300_000, 1_000_000
THREADED_SIZE = 100_000
GENOME, EXOME = SCENARIOS["genome"], SCENARIOS["exome"]
EXTREMES = {
    "100 samples": EXOME.but(n_samples=100),
    "50 clones": EXOME.but(n_loci=1500, n_clones=50, n_samples=20),
    "one sample": SCENARIOS["single-sample"],
    "one locus": EXOME.but(n_loci=1, n_clones=1),
    "depth 10": EXOME.but(depth=10),
    "depth 1,000,000": EXOME.but(depth=1_000_000),
    "depth 1,000,000, binomial": EXOME.but(depth=1_000_000, dispersion=0),
}


def mebibytes(field: str) -> float:
    status = Path("/proc/self/status").read_text()
    return int(re.findall(rf"{field}:\s+(\d+) kB", status)[0]) / 1024


def fit_saved(path: Path, seed: int) -> tuple[Row, np.ndarray]:
    warm_up()
    X, model = pd.read_pickle(path), GENOME.model(seed)
    held = mebibytes("VmRSS")
    spent = seconds(model.fit, X)
    row = {
        "CPU s": spent,
        "µs per locus": 1e6 * spent / len(X),
        "input MiB": X.memory_usage(deep=True).sum() / 2**20,
        "further MiB": mebibytes("VmHWM") - held,
        "found": model.n_clones_,
    }
    return row, model.prevalence_


def measure_size(n_loci: int, seed: int) -> Row:
    # Simulated here, so that the simulator's own peak does not count.
    X, truth = GENOME.but(n_loci=n_loci).draw(seed)
    with TemporaryDirectory() as folder, ProcessPoolExecutor(1, get_context("spawn")) as process:
        path = Path(folder) / "counts.pickle"
        X.to_pickle(path)
        row, prevalence = process.submit(fit_saved, path, seed).result()
    real = ~truth.artefacts
    error = prevalence_error(truth.prevalence[real], prevalence[real])
    return {**row, "clones": len(truth.proportions), "prevalence": error}


def measure_extreme(scenario: Scenario, seed: int) -> Row:
    X, truth = scenario.draw(seed)
    model = scenario.model(seed)
    spent = seconds(model.fit, X)
    outputs = model.proportions_, model.transform(X), model.score(X), *model.prevalence_interval()
    row = {"finite": all(np.isfinite(output).all() for output in outputs)}
    return {**row, **clone_counts(truth, model), **errors(truth, model), "CPU s": spent}


def measure_threads(n_loci: int, seed: int) -> Row:
    X, _ = GENOME.but(n_loci=n_loci).draw(seed)
    models = [GENOME.model(seed).set_params(n_jobs=n_jobs) for n_jobs in (1, 2)]
    one, two = (seconds(model.fit, X, clock=time.perf_counter) for model in models)
    same = np.array_equal(*(model.prevalence_ for model in models))
    return {"one thread s": one, "two threads s": two, "speed-up": one / two, "same answer": same}


def main() -> None:
    parser = options(__doc__, cases=1, meaning="tumours per row")
    parser.add_argument("--largest", type=int, default=SIZES[-1], help="most loci to fit")
    arguments = parser.parse_args()
    warm_up()

    sizes = [size for size in SIZES if size < arguments.largest] + [arguments.largest]
    threaded = min(THREADED_SIZE, arguments.largest)
    for title, measure, subjects in (
        ("Loci, in five samples", measure_size, {size: size for size in sizes}),
        ("Extremes", measure_extreme, EXTREMES),
        ("Threads", measure_threads, {threaded: threaded}),
    ):
        means = {
            label: pd.DataFrame(measure(subject, seed) for seed in seeds(arguments)).mean()
            for label, subject in subjects.items()
        }
        show(title, pd.DataFrame(means).T)


if __name__ == "__main__":
    main()
