"""Files: tables of counts in, results out."""

from clonedecon.io.read import read_counts
from clonedecon.io.write import write_counts

__all__ = ["read_counts", "write_counts"]
