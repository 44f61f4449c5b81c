"""The counts that go into a method, and the result that comes out."""

from clonedecon.data.counts import Bools, Counts, Floats, Ints
from clonedecon.data.errors import InputError
from clonedecon.data.make import make_counts
from clonedecon.data.result import Mixture, Posterior, ReadModel, Result
from clonedecon.data.schema import parse_counts

__all__ = [
    "Bools",
    "Counts",
    "Floats",
    "InputError",
    "Ints",
    "Mixture",
    "Posterior",
    "ReadModel",
    "Result",
    "make_counts",
    "parse_counts",
]
