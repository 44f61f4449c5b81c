"""The tables of a result. Clones are numbered from 1."""

from pathlib import Path

import numpy as np
import pandas as pd

from clonedecon.data import Floats, Ints, Result

_BOUNDS = (0.05, 0.95)
# The apostrophe is among them so that removing one always gives the original back.
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")


def mutation_table(loci: pd.Index, result: Result) -> pd.DataFrame:
    """A row per mutation: its cluster, and how sure that is."""
    return pd.DataFrame(
        {
            "mutation_id": _as_text(loci),
            "cluster_id": result.clusters,
            "cluster_probability": result.cluster_probability,
            "outlier_probability": result.outlier_probability,
        }
    )


def cluster_table(samples: pd.Index, result: Result) -> pd.DataFrame:
    """A row per cluster and sample. Cluster 0 is left out when it is empty."""
    prevalence = result.cluster_prevalence
    lower = upper = np.full_like(prevalence, np.nan)
    if result.posterior is not None:
        lower, upper = np.quantile(result.posterior.prevalence, _BOUNDS, axis=0)
    table = pd.DataFrame(
        {
            "cluster_id": np.arange(len(prevalence)).repeat(len(samples)),
            "sample_id": _as_text(samples) * len(prevalence),
            "size": np.bincount(result.clusters, minlength=len(prevalence)).repeat(len(samples)),
            "prevalence": prevalence.ravel(),
            "prevalence_lower": lower.ravel(),
            "prevalence_upper": upper.ravel(),
        }
    )
    return table[(table["cluster_id"] > 0) | (table["size"] > 0)]


def genotype_table(loci: pd.Index, genotypes: Ints) -> pd.DataFrame:
    """A row per mutation, and a column per clone."""
    return pd.DataFrame({"mutation_id": _as_text(loci), **_by_clone(genotypes.T.astype(np.int8))})


def proportion_table(samples: pd.Index, proportions: Floats) -> pd.DataFrame:
    """A row per sample, which sums to 1 over the background and the clones."""
    background = np.maximum(1 - proportions.sum(axis=0), 0)
    return pd.DataFrame(
        {"sample_id": _as_text(samples), "background": background, **_by_clone(proportions)}
    )


def write_table(table: pd.DataFrame, path: Path) -> None:
    """Write one of these tables as TSV."""
    table.to_csv(path, sep="\t", index=False, float_format="%.6g", lineterminator="\n")


def _by_clone(rows: Floats | Ints) -> dict[str, Floats | Ints]:
    return {f"clone_{number}": row for number, row in enumerate(rows, start=1)}


def _as_text(names: pd.Index) -> list[str]:
    """Names that a spreadsheet will not run as formulas."""
    texts = map(str, names.tolist())
    return [f"'{text}" if text.startswith(_FORMULA_STARTS) else text for text in texts]
