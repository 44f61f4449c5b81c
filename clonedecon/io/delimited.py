"""Delimited text files: where the header is, the cells below it, and the line of each row."""

import csv
import gzip
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TextIO

import numpy as np
import pandas as pd

from clonedecon.data import InputError
from clonedecon.data.checks import MAX_CELLS
from clonedecon.io.columns import count_known

MAX_BYTES = 16 * 2**30
_HEAD_CHARACTERS = 2**20
_HEAD_LINES = 100
_NOT_TEXT = "the file is not UTF-8 text; save the table as TSV or CSV in UTF-8"


@dataclass(frozen=True)
class DelimitedFile:
    """A table in a file. Rows count from 0 at the header, and lines from 1 at the top."""

    path: Path
    header_line: int
    separator: str
    names: list[str]

    @classmethod
    def open(cls, path: Path) -> "DelimitedFile":
        """Find the header: the line, and the separator, that give the most known columns."""
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"the file is over {MAX_BYTES >> 30} GiB; give one tumour at a time")
        if not path.is_file():
            raise InputError("this is a folder or a pipe; give a file of read counts")
        with _open_text(path) as file:
            head = file.read(_HEAD_CHARACTERS)
        if "\0" in head:
            raise InputError(_NOT_TEXT)
        if not head.strip():
            raise InputError("the file is empty; give a table of read counts")

        lines = head.split("\n")[:_HEAD_LINES]
        # Spaces come last, because they also part the words of a title or of a column's name.
        for separators in "\t,;|", " ":
            candidates = (
                cls(path, number, separator, _split(line, separator))
                for number, line in enumerate(lines, start=1)
                for separator in separators
            )
            best = max(candidates, key=lambda table: count_known(table.names))
            if count_known(best.names) >= 2:
                return best
        raise InputError(
            "found no header; name the columns mutation_id, sample_id, ref_counts and alt_counts"
        )

    def read(self, columns: list[int], varied: int) -> pd.DataFrame:
        """The text of some columns, indexed by row, without empty rows or repeats of the header.

        Columns are categorical, except the one in which `varied` text is expected.
        """
        spare = len(self.names)  # catches a surplus cell, which pandas might otherwise drop
        repetitive = {*columns, spare} - {varied}
        try:
            with self._from_header() as text:
                # Reading the header as a row stops pandas from taking `007` for a number.
                cells = pd.read_csv(
                    text,
                    sep=self.separator,
                    names=range(spare + 1),
                    dtype={n: "category" if n in repetitive else object for n in range(spare + 1)},
                    na_filter=False,
                    skip_blank_lines=False,
                    skipinitialspace=True,
                    nrows=MAX_CELLS + 2,
                ).iloc[1:]
        except pd.errors.ParserError:
            self._check_row_lengths(columns)
            raise InputError("rows differ in length or quoting; save the table again") from None
        if len(cells) > MAX_CELLS:
            raise InputError(f"the file has over {MAX_CELLS:,} rows; give one tumour at a time")
        # pandas pads a short row, which then looks like one that ends in empty cells.
        if (cells[spare] != "").any() or (cells[columns[-1]] == "").any():
            self._check_row_lengths(columns)

        filler = cells = cells[columns]
        for column in sorted(columns, key=lambda column: column == varied):
            texts = filler[column].unique()
            fillers = [text for text in texts if text.strip() in ("", self.names[column])]
            filler = filler[filler[column].isin(fillers)]
        return cells.drop(filler.index) if len(filler) else cells

    def line(self, row: int | np.integer) -> int:
        """The line on which a row starts. Slow, and meant for messages."""
        return next(islice(self._rows(), int(row), None))[0]

    def _check_row_lengths(self, columns: list[int]) -> None:
        for line, cells in self._rows():
            has_surplus = any(cells[len(self.names) :])
            if has_surplus or (len(cells) <= columns[-1] and "".join(cells).strip()):
                remedy = (
                    "name every column, and quote text that holds the separator"
                    if has_surplus
                    else "complete or remove it, and check that the file was not cut short"
                )
                raise InputError(
                    f"line {line}: the header has {len(self.names)} cells but this row has "
                    f"{len(cells)}; {remedy}"
                )

    def _rows(self) -> Iterator[tuple[int, list[str]]]:
        with self._from_header() as text:
            rows = csv.reader(text, delimiter=self.separator, skipinitialspace=True)
            line = self.header_line
            try:
                for cells in rows:
                    yield line, cells
                    line = self.header_line + rows.line_num
            except csv.Error:
                raise InputError(f"line {line}: a cell never ends; close its quote") from None

    @contextmanager
    def _from_header(self) -> Iterator[TextIO]:
        with _open_text(self.path) as file:
            for _ in range(self.header_line - 1):
                file.readline()
            yield file


@contextmanager
def _open_text(path: Path) -> Iterator[TextIO]:
    opener = gzip.open if path.suffix.lower() == ".gz" else open
    try:
        with opener(path, "rt", encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise InputError(_NOT_TEXT) from None
    except (EOFError, gzip.BadGzipFile, zlib.error):
        raise InputError("the gzip file is damaged or cut short; copy it again") from None


def _split(line: str, separator: str) -> list[str]:
    try:
        cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True))
    except csv.Error:  # a cell too long to be a name
        return []
    return [cell.strip() for cell in cells]
