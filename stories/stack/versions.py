"""Versions as tags and people spell them: v1.2.3, kiln@2.0.0-rc.1, b9222, REL_16_2, 2027.1."""

import re
from dataclasses import dataclass, field

from sources.models import Candidate

LONGEST = 200
# A dotted number is tried first, so that the digits in "s3fs-1.2" and "log4j-2.0" stay in the name.
NUMBERS = (
    re.compile(r"\d+(?:\.\d+)+"),
    re.compile(r"\d+(?:[_T-]\d+)+"),
    re.compile(r"\d+(?!\d*[A-Za-z]+[-_@/])"),
)
STAGES = {"dev": 0, "nightly": 0, "canary": 0, "snapshot": 0, "a": 1, "alpha": 1, "b": 2, "beta": 2}
STAGES |= {"next": 2, "pre": 2, "preview": 2, "rc": 3}
FINAL = 4
STAGE = re.compile(rf"[-_.]?({'|'.join(STAGES)})(?![a-z])[-_.]?(\d*)", re.IGNORECASE)
POST = re.compile(r"[-_.]?post(\d+)")
TAG_WORDS = re.compile(r"(?:^|[\W_])(?:releases?|rel|version|ver|stable|tag|[vbr])$")
FIRST_YEAR, LAST_YEAR = 1990, 2100


@dataclass(frozen=True, order=True)
class Version:
    numbers: tuple[int, ...]  # Without trailing zeros, so that 1.2 equals 1.2.0.
    stage: tuple[int, int]
    text: str = field(compare=False)  # Without the component's name or a "v".
    component: str = field(compare=False)  # What a monorepo's tag names, in lower case.

    @property
    def is_prerelease(self) -> bool:
        return self.stage[0] < FINAL

    @property
    def major(self) -> int:
        return self.numbers[0] if self.numbers else 0

    @property
    def is_calendar(self) -> bool:
        return FIRST_YEAR <= int(str(self.major)[:4]) <= LAST_YEAR and len(str(self.major)) in (4, 6, 8)


def parse(tag: str) -> Version | None:
    tag = tag.strip()[:LONGEST]
    found = next(filter(None, (pattern.search(tag) for pattern in NUMBERS)), None)
    if found is None:
        return None
    numbers = [int(number) for number in re.findall(r"\d+", found[0])]
    while numbers and not numbers[-1]:
        numbers.pop()
    early = STAGE.match(tag, found.end())
    stage = (STAGES[early[1].lower()], int(early[2] or 0)) if early else (FINAL, 0)
    if later := POST.match(tag, found.end()):
        stage = (FINAL, int(later[1]) + 1)
    component = tag[: found.start()].lower()
    while (shorter := TAG_WORDS.sub("", component.rstrip("-_@/=.:^~>< "))) != component:
        component = shorter
    return Version(tuple(numbers), stage, tag[found.start() :], component)


def of(candidate: Candidate) -> Version | None:
    return parse(str(candidate.facts.get("version") or ""))


def is_newer(tag: str, than: str) -> bool:
    """False where either has no number in it."""
    new, old = parse(tag), parse(than)
    return new is not None and old is not None and new > old
