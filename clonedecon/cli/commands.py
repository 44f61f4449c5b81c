"""The commands and their options. Each imports what it needs, so that `--help` is quick."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

import clonedecon
from clonedecon.cli.terminal import one_line_errors, say

DEFAULT_METHOD = "seqclone"

app = typer.Typer(
    help=clonedecon.__doc__,
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

_OUTPUT = Option("--output", "-o", metavar="DIR", help="Folder to write to.")
Seed = Annotated[int, Option(min=0, help="The same seed gives the same result.")]


class Simulator(StrEnum):
    TUMOUR = "tumour"
    SEQCLONE = "seqclone"
    HAPLOTYPES = "haplotypes"


def _show_version(asked: bool) -> None:
    if asked:
        say(f"clonedecon {clonedecon.__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    pass


@app.command()
@one_line_errors()
def demo(output: Annotated[Path | None, _OUTPUT] = None, seed: Seed = 0) -> None:
    """Fit a simulated tumour, and show the answer beside the truth."""
    from clonedecon.cli.fitting import fit_and_report, make_model
    from clonedecon.cli.summary import describe_truth
    from clonedecon.data import parse_counts
    from clonedecon.io import RESULT_FILES

    if output is not None:
        RESULT_FILES.check(output)
    X, truth = clonedecon.simulate.simulate_tumour(
        n_loci=300, n_clones=4, n_samples=4, depth=200, random_state=seed
    )
    model = make_model(DEFAULT_METHOD, {"random_state": seed})
    result = fit_and_report(DEFAULT_METHOD, model, X, output)
    say("\n" + describe_truth(parse_counts(X).samples, truth, result))


@app.command()
@one_line_errors()
def fit(
    file: Annotated[Path, Argument(metavar="FILE", help="A long or wide table of read counts.")],
    output: Annotated[Path, _OUTPUT],
    method: Annotated[str, Option(metavar="NAME", help="See `methods`.")] = DEFAULT_METHOD,
    seed: Seed = 0,
    clones: Annotated[int | None, Option(min=1, help="Fix the number of clones.")] = None,
    jobs: Annotated[int | None, Option(help="Threads to use; -1 is all.")] = None,
    pairs: Annotated[
        list[str] | None,
        Option("--set", metavar="KEY=VALUE", help="Any setting of the method; may be repeated."),
    ] = None,
) -> None:
    """Infer the clones and their tree from a table of read counts."""
    from clonedecon.cli.fitting import fit_and_report, make_model, parse_settings
    from clonedecon.io import RESULT_FILES, InputFile, read_counts

    options = _given(random_state=seed, n_clones=clones, n_jobs=jobs)
    model = make_model(method, options | parse_settings(pairs or ()))
    RESULT_FILES.check(output)
    fit_and_report(method, model, read_counts(file), output, InputFile.from_path(file))


@app.command()
@one_line_errors()
def simulate(
    output: Annotated[Path, _OUTPUT],
    kind: Annotated[Simulator, Option(help="The simulator.")] = Simulator.TUMOUR,
    loci: Annotated[int, Option(min=1, help="Number of mutations.")] = 300,
    clones: Annotated[int, Option(min=1, help="Number of clones.")] = 4,
    samples: Annotated[int, Option(min=1, help="Number of samples.")] = 4,
    depth: Annotated[int, Option(min=1, help="Mean reads per mutation and sample.")] = 200,
    seed: Seed = 0,
) -> None:
    """Write simulated read counts, and the truth behind them."""
    from clonedecon.data.checks import check_size
    from clonedecon.io import SIMULATION_FILES, write_simulation

    check_size(loci, samples)
    SIMULATION_FILES.check(output)
    settings = _given(
        n_loci=loci, n_clones=clones, n_samples=samples, depth=depth, random_state=seed
    )
    X, truth = getattr(clonedecon.simulate, f"simulate_{kind}")(**settings)
    write_simulation(output, X, truth, {"kind": kind, **settings})
    say(f"Wrote the counts and the truth to {output}", aside=True)


@app.command()
@one_line_errors()
def methods() -> None:
    """List the methods, with their settings and defaults."""
    for name in clonedecon.list_methods():
        model = clonedecon.get_method(name)
        purpose = (model.__doc__ or "").strip().partition("\n")[0]
        say(f"{name}: {purpose}")
        for key, value in model.get_params().items():
            say(f"    {key}={value}")


def _given(**options: object) -> dict[str, object]:
    return {key: value for key, value in options.items() if value is not None}
