"""Threads and progress display for a fit."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from joblib import effective_n_jobs

from clonedecon.model.assignment import Mapper


@contextmanager
def threads(n_jobs: int | None) -> Iterator[Mapper]:
    """A `map` that uses `n_jobs` threads, counted as joblib counts them."""
    if (n_threads := effective_n_jobs(n_jobs)) == 1:
        yield map
    else:
        with ThreadPoolExecutor(n_threads) as pool:
            yield pool.map


@contextmanager
def progress(n_loci: int, shown: bool) -> Iterator[Callable[[int], object]]:
    """A function that moves a bar on by some loci. Compiling, should it start, is announced."""
    if not shown:
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task("Sampling", total=n_loci)
        yield lambda n_done: bar.advance(task, n_done)
