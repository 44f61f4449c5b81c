"""What the columns of a count table mean, judged from their names."""

import re
from dataclasses import dataclass

from clonedecon.data import InputError

# Case, spaces and punctuation are ignored. Of two names for one role, the earlier one is used.
ALIASES = {
    "mutation": "mutation_id mut_id variant_id snv_id mutation locus id name gene_id gene",
    "sample": "sample_id sample_name sample region_id region",
    "alt": "alt_counts alt_count alt_reads alt_depth var_counts var_count var_reads alt var",
    "ref": "ref_counts ref_count ref_reads ref_depth ref",
    "total": "total_counts total_count total_reads total_depth depth total",
    "major_cn": "major_cn major_copy_number",
    "minor_cn": "minor_cn minor_copy_number",
    "total_cn": "total_cn total_copy_number",
    "normal_cn": "normal_cn normal_copy_number",
    "purity": "tumour_content tumor_content tumour_purity tumor_purity purity",
    "dose": "var_read_prob dose",
}
READS = ("alt", "ref", "total")
_LABELS = ("mutation", "sample")
_ALLELE_NAMES = ("alt", "var")


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name).casefold()


_ROLES = {_key(alias): role for role, aliases in ALIASES.items() for alias in aliases.split()}
_RANKS = {key: rank for rank, key in enumerate(_ROLES)}


@dataclass(frozen=True)
class Layout:
    """Where a table keeps each thing, by column number.

    Attributes
    ----------
    mutation, sample
        The columns of names. A wide table has no sample column.
    fields
        Field -> its column for each of `samples`, or None where that sample has none.
    samples
        The samples that every row covers. A long table has one, which `sample` names row by row.
    """

    mutation: int
    sample: int | None
    fields: dict[str, list[int | None]]
    samples: list[str]

    @property
    def columns(self) -> list[int]:
        """Every column in use, in order."""
        numbers = {column for columns in self.fields.values() for column in columns}
        return sorted(n for n in numbers | {self.mutation, self.sample} if n is not None)


def default_name(role: str) -> str:
    """The name to write for a column."""
    return ALIASES[role].split()[0]


def count_known(names: list[str]) -> int:
    """How many of the names mean something."""
    return sum(_interpret(name) is not None for name in names)


def find_layout(names: list[str]) -> Layout:
    """Recognise a long or a wide table from its header."""
    by_sample = _assign_roles(names)
    shared = by_sample.pop("", {})
    # Beside per-sample counts, a plain `alt` column holds the allele.
    has_own_counts = "alt" in shared and _key(names[shared["alt"]]) not in _ALLELE_NAMES
    is_wide = any("alt" in roles for roles in by_sample.values())
    if is_wide and "sample" not in shared and not has_own_counts:
        for_all = {role: column for role, column in shared.items() if role not in READS}
        by_sample = {sample: for_all | roles for sample, roles in by_sample.items()}
    else:
        by_sample = {"": shared}

    with_ref = all("ref" in roles for roles in by_sample.values())
    depth, unused = ("ref", "total") if with_ref else ("total", "ref")
    for sample, roles in by_sample.items():
        if "alt" not in roles:
            raise _missing("variant reads", sample, "alt")
        if not roles.keys() & {"ref", "total"}:
            raise _missing("reference or total reads", sample, "ref")
    if not all(depth in roles for roles in by_sample.values()):
        raise InputError("some samples have reference reads and others total reads; use one kind")

    if "mutation" not in shared and _interpret(names[0]):
        raise _missing("mutation names", "", "mutation")
    fields = {
        role: [roles.get(role) for roles in by_sample.values()]
        for role in ALIASES
        if role not in (*_LABELS, unused) and any(role in roles for roles in by_sample.values())
    }
    samples = [sample or "s1" for sample in by_sample]
    return Layout(shared.get("mutation", 0), shared.get("sample"), fields, samples)


def _assign_roles(names: list[str]) -> dict[str, dict[str, int]]:
    """Sample ('' for none) -> role -> column, with samples in first-seen order."""
    columns: dict[tuple[str, str], int] = {}
    for column, name in enumerate(names):
        if (meaning := _interpret(name)) and columns.setdefault(meaning, column) != column:
            raise InputError(f"column {name!r} appears twice; keep one")

    by_sample: dict[str, dict[str, int]] = {sample: {} for sample, _ in columns}
    for sample, key in sorted(columns, key=lambda meaning: _RANKS[meaning[1]]):
        by_sample[sample].setdefault(_ROLES[key], columns[sample, key])
    return by_sample


def _interpret(name: str) -> tuple[str, str] | None:
    """The sample ('' for none) and the alias in `alias`, `alias:sample` or `sample_alias`."""
    if _key(name) in _ROLES:
        return "", _key(name)
    alias, _, sample = name.partition(":")
    # An alias has at most three words. The longest goes first: a_alt_depth is not a_alt's depth.
    gaps = [gap.start() for gap in re.finditer(r"[\s_.:-](?=[^\W_])", name)][-3:]
    readings = [(sample, alias), *((name[:gap], name[gap + 1 :]) for gap in gaps)]
    for sample, alias in readings:
        if _key(alias) in _ROLES and _ROLES[_key(alias)] not in _LABELS:
            return sample.strip(), _key(alias)
    return None


def _missing(what: str, sample: str, role: str) -> InputError:
    name = f"{sample}_{role}" if sample else default_name(role)
    return InputError(f"there is no column of {what}; add one named {name!r}")
