"""The likelihood that every method shares."""

from clonedecon.model.rates import dose, read_rate

__all__ = ["dose", "read_rate"]
