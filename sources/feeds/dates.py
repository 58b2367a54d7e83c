"""Dates as feeds write them."""

import re
import warnings
from contextlib import suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime

# Only the standard form goes to the standard parser, which takes any zone that it doesn't know for UTC.
RFC_822 = re.compile(r"(?:\w{3}, )?\d\d? [A-Za-z]{3} \d{4} \d\d:\d\d(?::\d\d)?(?: (?:[+-]\d{4}|GMT|UTC?|Z))?")
# A year or a month alone, and 02/09/2026, which is one day in America and another elsewhere.
NO_CERTAIN_DAY = re.compile(r"^\d{4}(?:-\d\d)?$|^\D*(?:0?([1-9])|(1[0-2]))[/-](?!0?\1\b|\2\b)(?:0?\d|1[0-2])[/-]\d")
# What dateutil refuses or misreads, and the same in a form that it reads.
RESPELLINGS = [
    (r"^[^\W\d]+\.?,\s*+(?!\d+ \d{4})", ""),  # A weekday, in any language.
    (r"(?:GMT|UTC)\s*(?=[+-]\d)", ""),  # It takes "GMT+2" as POSIX does, for two hours behind.
    (r"\s*[(\[].*", ""),  # A zone's name in brackets.
    (r"(:\d\d(?:\.\d+)? ?[+-]\d\d:?\d\d) ?[A-Z]+$", r"\1"),  # A zone's name after its offset.
    (r"(?<= [+-])(?=\d{3}$)", "0"),
    (r"(?<=\d\d:\d\d:)60", "59"),  # A leap second.
    (r"(?<=[T ])24:00(?::00)?", "23:59:59"),
    (r"^(\d\d?)\.(\d\d?)\.(\d{4})", r"\3-\2-\1"),
    (r"(\d+)[年년] ?(\d+)[月월] ?(\d+)[日일]", r"\1-\2-\3 "),
    (r" DE ", " "),
]
ZONE_HOURS = {
    "UT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2, "MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8,
    "HST": -10, "AST": -4, "ADT": -3, "BRT": -3, "IST": 5.5, "SGT": 8, "HKT": 8, "AWST": 8, "JST": 9, "KST": 9,
    "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13,
}  # fmt: skip
ZONES = {name: int(hours * 3600) for name, hours in ZONE_HOURS.items()} | {"ET": "EST5EDT", "PT": "PST8PDT"}
WORD = re.compile(r"[^\W\d]{3,}\.?")
# The starts of the months' names in the languages of servers that format dates by their own locale.
MONTHS = {
    start: month
    for month, starts in {
        "Jan": "jan ene gen", "Feb": "feb fev fév", "Mar": "mar mär mrz mrt maa", "Apr": "apr abr avr",
        "May": "mai mag mei maj may", "Jun": "jun juin giu", "Jul": "jul juil lug", "Aug": "aug ago aoû",
        "Sep": "sep set", "Oct": "okt out ott oct", "Nov": "nov", "Dec": "dez dic déc",
    }.items()
    for start in starts.split()
}  # fmt: skip
# Generators write year 1 or the epoch where they have no date.
PLACEHOLDERS_END = datetime(1970, 1, 3, tzinfo=UTC)
LONGEST_DATE = 80


def _leniently(text: str) -> datetime:
    from dateutil import parser

    if NO_CERTAIN_DAY.search(text):
        raise ValueError(text)
    text = text.upper()
    for pattern, replacement in RESPELLINGS:
        text = re.sub(pattern, replacement, text)
    text = WORD.sub(lambda word: MONTHS.get(word[0][:4].lower()) or MONTHS.get(word[0][:3].lower(), word[0]), text)
    with warnings.catch_warnings(action="ignore"):
        return parser.parse(text, default=datetime(1, 1, 1, tzinfo=UTC), tzinfos=ZONES)


def _parse(text: str) -> datetime:
    if RFC_822.fullmatch(text):
        with suppress(ValueError):
            return parsedate_to_datetime(text)
    if re.fullmatch(r"\d{10}(?:\d{3})?", text):
        return datetime.fromtimestamp(int(text[:10]), UTC)
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        return _leniently(text)


def read_date(text: str) -> datetime | None:
    """In UTC, which a date with no zone is taken to be in. None if it names no real day."""
    if not 0 < len(text := text.strip()) <= LONGEST_DATE or " 0001 " in text:
        return None
    try:
        date = _parse(text)
        date = date.astimezone(UTC) if date.tzinfo else date.replace(tzinfo=UTC)
    except (ValueError, ArithmeticError):
        return None
    return date if date > PLACEHOLDERS_END else None
