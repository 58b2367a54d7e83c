"""Small conversions of text, most of it untrusted."""

import re

from charset_normalizer import from_bytes

from radar_site.core.errors import RadarError

# C0 and C1 controls but tab and newline, bidirectional overrides, and lone surrogates.
UNPRINTABLE = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Without the characters that could steer a terminal or that a database refuses."""
    return UNPRINTABLE.sub("", text)


def one_line(text: str) -> str:
    line = " ".join(text.split())
    # Again, since removing a control can leave two spaces together.
    return line if line.isprintable() else " ".join(printable(line).split())


def decode(data: bytes) -> str:
    """The text of a file that a user saved, in whichever encoding their program chose."""
    matches = from_bytes(data, cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_16_be", "cp1252"], threshold=1)
    # Bytes are not valid UTF-8 by chance, but with few symbols to go on the library may prefer a code page.
    match = max(matches, key=lambda match: match.encoding == "utf_8", default=None)
    if match is None:
        raise RadarError("This is not a text file. Save it as UTF-8 text and try again.")
    return str(match)


def shortened(text: str, length: int) -> str:
    if len(text) <= length:
        return text
    cut = text[: length - 1]
    return (cut.rpartition(" ")[0] if " " in cut[length // 2 :] else cut) + "…"


def squashed(text: str) -> str:
    """The same for "E-mail Address" and "email_address"."""
    return re.sub(r"[\W_]+", "", text.casefold())


def counted(number: int, one: str, many: str = "") -> str:
    """Such as "1 source" or "1,200 stories"."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
