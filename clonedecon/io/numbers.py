"""Numbers as people and spreadsheets write them."""

import math
import re

from clonedecon.io.columns import READS

_MISSING = frozenset({"", ".", "-", "na", "n/a", "#n/a", "<na>", "nan", "none", "null"})
_THOUSANDS_OR_DECIMALS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_SPACE_BETWEEN_THOUSANDS = re.compile(r"(?<=\d)\s(?=\d{3}\b)")


def parse_number(text: str, field: str) -> float:
    """The value of a cell, or NaN if it is missing. A ValueError's message completes `text`."""
    text = _SPACE_BETWEEN_THOUSANDS.sub("", text.strip())
    if text.casefold() in _MISSING:
        return math.nan
    if field in READS and _THOUSANDS_OR_DECIMALS.fullmatch(text):
        raise ValueError("could have thousands or decimals; write read counts as plain digits")
    if field in ("purity", "dose") and text.endswith("%"):
        text = text.removesuffix("%").rstrip() + "e-2"
    try:
        return float(text.replace(",", "."))
    except ValueError:
        raise ValueError("is not a number; correct it, or leave it empty if unknown") from None
