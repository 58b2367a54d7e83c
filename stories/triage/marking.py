"""The rubric, marked locally. Each mark comes with its reason."""

import re
from bisect import bisect
from datetime import timedelta

from django.utils.text import get_text_list

from sources.models import Candidate
from stories.stack import versions
from stories.triage import naming, signs
from stories.triage.case import CLOSE, NEAR, SQUARELY, Case
from stories.triage.profile import Interest

Kind = Candidate.Kind
Mark = tuple[int, str]

FIT_STEPS = (-6.0, -4.5, -3.0, -1.5, 0.0)  # The log-odds at which stack fit reaches 1, 2, 3, 4 and 5.
RARE_NAME = 0.5
OLD_NEWS = timedelta(days=365)
ESTABLISHED_STARS = 1000
READ_CHARACTERS = 8000

EXPERIMENTAL = re.compile(r"(?i)\b(?:alpha|experimental|prototype|proof of concept|work in progress|wip)\b")
PREVIEW = re.compile(r"(?i)\b(?:beta|preview|early access|release candidate)\b")
STABLE = re.compile(r"(?i)\b(?:generally available|general availability|stable release|production.ready|lts)\b")


def listed(interests: list[Interest]) -> str:
    """Up to three of them, without "Claude" where "Claude Code" is there."""
    names = (each.name for each in interests if not any(each.stems < other.stems for other in interests))
    return str(get_text_list([*dict.fromkeys(names)][:3], "and"))


def _fit(case: Case) -> Mark:
    mark, named, nearest = bisect(FIT_STEPS, case.log_odds), case.match.named, case.match.nearest_tool
    if case.is_talk:
        mark = min(mark, 4)
    least, why = 0, "Nothing ties it closely to your stack."
    if case.equivalent:
        least, why = 4, f"It does the job of {case.equivalent.name}."
    elif case.upgraded:
        least, why = 4, f"It is a new version of {case.upgraded.name}."
    elif case.maker and not case.is_talk:
        least, why = min(mark + 2, 3), f"It comes from the makers of {case.maker.name}."
    elif named:
        why, news = f"It names {listed(named)}.", case.match.signals["named"]
        if news and any(naming.is_in_headline(tool, case.candidate) for tool in named):
            least = min(mark + 2, 3 if news >= RARE_NAME else 2)
    elif need := case.need(gap=False, least=NEAR) or case.need(gap=True, least=NEAR):
        least, why = 2 if case.is_offer else 0, f"It is close to “{need.name}”."
    elif nearest and case.match.nearness >= NEAR:
        why = f"It is in the same field as {nearest.name}."
    else:
        mark = min(mark, 3 if case.loose_tie or case.lean.example else 1)
    # The editor's kills outweigh a name.
    return max(mark, least + min(0, round(case.lean.shift))), f"{why} {case.lean}".strip()


def _integration(case: Case, fit: int) -> Mark:
    if case.equivalent:
        return 1, "You can do this already."
    if (gap := case.need(gap=True, least=CLOSE)) and fit >= 2:
        mark = 5 if case.need(gap=True, least=SQUARELY) else 4
        if not case.is_news or case.candidate.kind == Kind.PAPER:
            return mark - 2, f"It discusses your gap “{gap.name}”."
        return mark, f"It may fill your gap “{gap.name}”."
    if case.upgraded:
        return 2, "It improves what you have."
    if case.is_news and signs.connects(case.candidate):
        return min(fit, 4), "It connects to another tool or service."
    if case.is_news and case.candidate.kind != Kind.PAPER:
        return max(0, min(fit - 1, 3 if case.is_offer else 2)), "It is something to use, though for no known gap."
    return min(fit // 3, 1), "It offers nothing to connect."


def _ease(case: Case) -> Mark:
    candidate = case.candidate
    if case.upgraded:
        return 4, "It is an upgrade."
    if candidate.kind == Kind.PAPER:
        return 0, "A paper leaves the building to you."
    if packages := candidate.facts.get("packages"):
        return (4, "It installs in a line, but wants settings.") if packages[0].get("env") else (5, "It is a package.")
    if candidate.kind == Kind.PACKAGE:
        return 5, "It is a package."
    if not case.is_news:
        return (3, "It is about what you run.") if case.maker else (1, "It is something to read.")
    if signs.INSTALL_LINE.search(f"{candidate.summary}\n{case.body[:READ_CHARACTERS]}"):
        return 5, "It gives a one-line install."
    if case.maker or signs.is_mcp_server(candidate):
        return 4, "It plugs into what you run."
    return (2, "A model needs hardware.") if candidate.kind == Kind.MODEL else (3, "No one-line install was found.")


def _novelty(case: Case) -> Mark:
    if case.equivalent:
        return 0, f"You have {case.equivalent.name}."
    if case.age > OLD_NEWS:
        return 0, f"It dates from {case.candidate.published_at:%B %Y}."
    if case.upgraded and case.candidate.kind != Kind.RELEASE:
        return 4, "It is a new version."
    if case.upgraded:
        version = versions.of(case.candidate)
        steps = {1: (4, "It is a major release."), 2: (2, "It is a minor release.")}
        return steps.get(len(version.numbers) if version else 0, (1, "It is a small release."))
    if case.is_talk:
        return 1, "It is talk about what exists."
    if case.need(gap=True, least=CLOSE):
        return 5 if case.is_news else 3, "Nothing in your stack does this."
    if case.maker and case.is_news:
        return 2, f"It adds to {case.maker.name}."
    return (3, "Nothing in your stack is known to do this.") if case.is_news else (2, "It announces nothing.")


def _maturity(case: Case) -> Mark:
    facts, text = case.candidate.facts, case.gist.text
    if case.candidate.kind == Kind.PAPER:
        return 1, "It is research."
    for pattern, mark in ((STABLE, 5), (EXPERIMENTAL, 1), (PREVIEW, 3)):
        if found := pattern.search(text):
            return mark, f"It says “{found[0]}”."
    if (facts.get("stars") or 0) >= ESTABLISHED_STARS:
        return 5, f"It has {facts['stars']:,} stars."
    if version := versions.of(case.candidate):
        return 5 if version.numbers >= (1,) else 3, f"It is at version {version.text}."
    return 3, "Its maturity is unknown."


def mark(case: Case) -> tuple[dict[str, int], dict[str, str]]:
    """The marks by criterion, and their reasons."""
    fit = _fit(case)
    marks = {
        "fit": fit,
        "integration": _integration(case, fit[0]),
        "ease": _ease(case),
        "novelty": _novelty(case),
        "maturity": _maturity(case),
    }
    return {key: mark for key, (mark, _) in marks.items()}, {key: why for key, (_, why) in marks.items()}
