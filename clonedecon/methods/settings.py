"""Checks of an estimator's settings. Whatever is wrong, the error is a ValueError that names it."""

import numpy as np


def check_integer(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_share(name: str, value: object, most: float) -> None:
    if not (isinstance(value, int | float | np.floating) and 0 <= value <= most):
        raise ValueError(f"{name} must be a number from 0 to {most}, not {value!r}")


def check_choice(name: str, value: object, *choices: object) -> None:
    if value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
