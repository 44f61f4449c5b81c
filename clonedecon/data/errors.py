"""Errors in a user's data."""


class InputError(ValueError):
    """The input cannot be used. The message is one line that says where, and what to do."""


class CellError(InputError):
    """A bad value, with its position, so that a reader can add the line it came from."""

    locus: int
    sample: int
