"""From a subscriber file's bytes to addresses, each with its standing."""

import csv
import io
import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from digests.subscribers import address, standing
from digests.subscribers.standing import Standing
from radar_site.core import limits
from radar_site.core.errors import RadarError
from radar_site.core.text import decode, one_line, squashed

DELIMITERS = ",;\t|"
SAMPLE_ROWS, SAMPLE_CHARACTERS = 200, 200_000
LONGEST_STATUS = 40
ADDRESS_HEADING = re.compile(r"(subscriber|contact|primary|your|adresse?)?e?mail(s|1value|address(es)?|adresse)?")
END = "\x00end"  # Read as a row of its own, unless an open quotation mark has swallowed the rest of the file.

Row = tuple[int, list[str]]  # With the number of its first line.


class Reader(NamedTuple):
    line: int
    email: str  # Empty if the row has none.
    standing: Standing
    problem: str = ""


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(chain(io.StringIO(text, newline=None), [END]), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for cells in reader:
            if cells == [END]:
                return
            if cells and cells[-1].endswith(END):
                break
            if any(cell.strip() for cell in cells):
                yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error:
        pass  # The open quotation ran past the longest field that the csv module reads.
    raise RadarError(f"Line {line} opens a quotation mark that is never closed. Nothing was imported.")


def _delimiter(text: str) -> str:
    """The one that frees the most addresses and known headings."""

    def score(delimiter: str) -> tuple[int, int]:
        sample = io.StringIO(text[: min(SAMPLE_CHARACTERS, csv.field_size_limit())], newline=None)
        rows = list(islice(csv.reader(sample, delimiter=delimiter, skipinitialspace=True), SAMPLE_ROWS))
        cells = [cell for row in rows for cell in row if not re.search(r"[|;\t]", cell.strip())]
        return sum(bool(address.clean(cell) or _names_address(cell)) for cell in cells), sum(map(len, rows))

    return max(DELIMITERS, key=score)


def _names_address(heading: str) -> bool:
    return bool(ADDRESS_HEADING.fullmatch(squashed(heading)))


def _has_address(row: Row) -> bool:
    return any(map(address.clean, row[1]))


def _heading_row(sample: list[Row]) -> int | None:
    """Its place among the rows. Titles may stand above it, and sorting a sheet moves it in among the readers."""
    bare = [n for n, row in enumerate(sample) if not _has_address(row)]
    if named := [n for n in bare if any(map(_names_address, sample[n][1]))]:
        return max(named, key=lambda n: sum(map(bool, sample[n][1])))  # A title has fewer cells.
    first = next((n for n, row in enumerate(sample) if _has_address(row)), 0)
    return first - 1 if first and not any("@" in cell for cell in sample[first - 1][1]) else None


def _address_column(headings: list[str], sample: list[Row]) -> int:
    filled = sorted({n for _, cells in sample for n, cell in enumerate(cells) if address.clean(cell)})
    named = [n for n, heading in enumerate(headings) if _names_address(heading)]
    if len(chosen := [n for n in named if n in filled][:1] or filled or named[:1]) == 1:
        return chosen[0]
    if not chosen:
        raise RadarError("No mail addresses were found in this file.")
    raise RadarError("Several columns hold addresses. Put the heading “email” above the subscribers' own.")


def _unreadable(line: int, cell: str) -> Reader:
    problem = f"“{one_line(cell)[:80]}” is not a mail address" if cell else "there is no address"
    return Reader(line, "", Standing.UNCLEAR, problem)


def _under_headings(headings: list[str], column: int, rows: Iterator[Row]) -> Iterator[Reader]:
    rules = list(enumerate(map(standing.rule, headings)))
    for line, found in rows:
        cells = found + [""] * (max(len(headings), column + 1) - len(found))
        if found == headings:
            continue  # Two exports were joined.
        if not (email := address.clean(cells[column])):
            yield _unreadable(line, cells[column])
        elif any(cells[len(headings) :]) and any(rule != standing.unforeseen for _, rule in rules):
            yield Reader(line, email, Standing.UNCLEAR, "it has more cells than there are headings")
        else:
            worst, n = max((rule(squashed(cells[n][:LONGEST_STATUS])), n) for n, rule in rules)
            said = (
                f"“{one_line(cells[n])[:LONGEST_STATUS]}” under “{one_line(headings[n])}”"
                if worst == Standing.UNCLEAR
                else ""
            )
            yield Reader(line, email, worst, said and f"{said} doesn't say whether {email} is subscribed")


def _without_headings(rows: Iterator[Row]) -> Iterator[Reader]:
    """A bare list, which may have several addresses on a line, as a mail program's "To" field does."""
    for line, cells in rows:
        worst = max(standing.without_heading(squashed(cell)) for cell in cells)
        for cell in [cell for cell in cells if "@" in cell] or cells[:1]:
            problem = "with no headings, its yes or no could mean anything" if worst == Standing.UNCLEAR else ""
            yield Reader(line, email, worst, problem) if (email := address.clean(cell)) else _unreadable(line, cell)


def readers(data: bytes) -> list[Reader]:
    if len(data) > limits.SUBSCRIBER_FILE_BYTES:
        raise RadarError(f"A subscriber file may be {limits.SUBSCRIBER_FILE_BYTES // limits.MB} MB at the most.")
    if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        raise RadarError("This is a zip file or a workbook. Unzip it, or save the sheet as CSV, and import that.")
    text = decode(data).replace("\x00", "")
    rows = _rows(text, _delimiter(text))
    sample = list(islice(rows, SAMPLE_ROWS))
    if (at := _heading_row(sample)) is None:
        found = _without_headings(chain(sample, rows))
    else:
        headings, below = sample[at][1], sample[at + 1 :]
        column = _address_column(headings, below or sample)
        above = [row for row in sample[:at] if any(map(address.clean, row[1][column : column + 1]))]
        found = _under_headings(headings, column, chain(above, below, rows))
    listed = list(islice(found, limits.SUBSCRIBER_ROWS + 1))
    if len(listed) > limits.SUBSCRIBER_ROWS:
        raise RadarError(f"A subscriber file may have {limits.SUBSCRIBER_ROWS:,} rows at the most. Split it in two.")
    if not any(reader.email for reader in listed):
        raise RadarError("No mail addresses were found in this file.")
    return listed
