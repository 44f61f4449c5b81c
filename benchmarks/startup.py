"""Wall time of fresh processes: the help page, the first fit ever, and a later one.

The help page and the import of NumPy and pandas are run alternately, and the medians are given.
The fits are of a small simulated tumour, imports included. The first starts from an empty Numba
cache in a temporary folder, and the later one reuses it. "Says so" is whether a verbose fit
announced that it was compiling; "cache files" counts those that it wrote or rewrote.
"""

import os
import subprocess
import sys
import time
from argparse import ArgumentParser, RawDescriptionHelpFormatter
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from measuring import Row, show

QUICK = {
    "import numpy, pandas": ["import numpy, pandas"],
    "clonedecon --help": ["from clonedecon.cli import app; app()", "--help"],
}
FIT = """
from clonedecon import SeqCloneSMC
from clonedecon.simulate import simulate_tumour
X, _ = simulate_tumour(n_loci=100, random_state=0)
SeqCloneSMC(verbose=True, random_state=0).fit(X)
"""


def run(code: list[str], **environment: str) -> tuple[float, str]:
    """The seconds that Python takes over `code` and its arguments, and its standard error."""
    start = time.perf_counter()
    process = subprocess.run(
        [sys.executable, "-P", "-c", *code],  # -P: the same package from any working folder
        env=os.environ | environment,
        capture_output=True,
        text=True,
        check=False,
    )
    if process.returncode:
        sys.exit(process.stderr or f"exit status {process.returncode}")
    return time.perf_counter() - start, process.stderr


def measure_fit(cache: Path) -> Row:
    def files() -> set[tuple[Path, int]]:
        return {(path, path.stat().st_mtime_ns) for path in cache.rglob("*") if path.is_file()}

    before = files()
    spent, messages = run([FIT], NUMBA_CACHE_DIR=str(cache))
    return {
        "wall s": spent,
        "says so": "Compiling" in messages,
        "cache files": len(files() - before),
    }


def main() -> None:
    parser = ArgumentParser(description=__doc__, formatter_class=RawDescriptionHelpFormatter)
    parser.add_argument("--cases", type=int, default=9, help="runs of the help page (default: 9)")
    parser.add_argument("--no-fits", action="store_true", help="skip the fits and their compiling")
    arguments = parser.parse_args()

    runs = pd.DataFrame(
        {name: run(code)[0] for name, code in QUICK.items()} for _ in range(arguments.cases)
    )
    show(f"Medians of {arguments.cases} runs", runs.median().to_frame("wall s"))
    if not arguments.no_fits:
        with TemporaryDirectory() as cache:
            fits = {name: measure_fit(Path(cache)) for name in ("first", "later")}
        show("Fits", pd.DataFrame.from_dict(fits, orient="index"))


if __name__ == "__main__":
    main()
