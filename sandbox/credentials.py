"""Which keys a program asks for. Only their names are ever read."""

import re
from collections.abc import Iterable

from sandbox.diagnosis import CRASH, LACKING, LONGEST_LINE

MOST_VARIABLES = 6

VARIABLE = re.compile(r"(?<![\w/.-])[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+\b")
SECRET = re.compile(r"(?:^|_)(API_?KEY|KEY|TOKEN|SECRET|PASSWORD|PAT|CREDENTIALS?|DSN|CONNECTION_STRING)$")
NOT_A_SETTING = re.compile(r"(YOUR|MY|ERR|NODE|INVALID|MISSING)_|.*_(HERE|ERROR|FOUND)$")
CREDENTIAL = re.compile(
    r"api[ _-]?key|(access|secret|private|licen[sc]e)[ _-]?key|(?<!unexpected )token\b|secret\b|password|credential"
    r"|connection string|database url|environment variable|env(ironment)? var|authenticat",
    re.IGNORECASE,
)


def _variables(text: str) -> list[str]:
    names = (name for name in VARIABLE.findall(text) if len(name) <= 80 and not NOT_A_SETTING.match(name))
    return list(dict.fromkeys(names))


def in_readme(readme: str) -> list[str]:
    """Those that it shows as variables. A README also has constants and placeholders that look like them."""
    shown = r"""\w+=|\w+"\s*:|\w+: |\$\{?\w+|`\w+`|^.{0,300}\b(?:env|environment|export|set)\b.*"""
    return secrets_named(re.findall(rf"(?<!\w)(?:{shown})", readme, re.MULTILINE | re.IGNORECASE))


def secrets_named(texts: Iterable[str]) -> list[str]:
    return [name for name in _variables("\n".join(texts)) if SECRET.search(name)][:MOST_VARIABLES]


def missing(output: str) -> list[str] | None:
    """The variables that a program stopped for. Empty if it asks for a key by no name, and None if for none."""
    if CRASH.search(output):
        return None
    # An indented line is quoted code or a list of options, unless it goes on from a complaint.
    paragraphs = re.findall(r"^\S.*(?:\n[ \t]+(?!at |File )\S.*){0,6}", output, re.MULTILINE)
    complaints = []
    for paragraph in paragraphs:
        first, _, rest = paragraph.partition("\n")
        if len(first) > LONGEST_LINE or rest.strip().startswith("^"):
            continue
        if rest.strip().startswith("Field required"):  # pydantic's settings
            complaints += [first.upper()] if "_" in first or CREDENTIAL.search(first) else []
        elif LACKING.search(first) and (CREDENTIAL.search(paragraph) or _variables(paragraph)):
            complaints.append(paragraph)
    if not complaints:
        return None
    # Usage text that follows the complaint lists optional keys too, after the one that matters.
    return _variables("\n".join(complaints))[:MOST_VARIABLES] or secrets_named([output])[:1]
