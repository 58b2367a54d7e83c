"""Whether two reports tell one event."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import urlsplit

from sources.models import Candidate
from stories.triage import naming, signs, words
from stories.triage.gists import Gist, Rarity, headline, opening

Kind = Candidate.Kind

WEIGHTS = {"base": -6.7, "meaning": 6.9, "wording": 6.6, "shared_names": 2.0, "own_names": -1.1, "days": -0.4}
WEIGHTS_BY_WORDS = {"base": -5.6, "wording": 12.9, "shared_names": 2.7, "own_names": -2.0, "days": -0.3}
# Headlines that share a name and little else: each step of similarity under this costs this much more.
UNLIKE, UNLIKE_WEIGHT = 0.5, 10.0
FAMILIAR_SHARE = 0.6
SAME_OUTLET = -4.0  # An outlet seldom reports a thing twice, and its headlines share a style.
BOTH_SUMMARISED = -0.7  # The weights are for bare headlines. Two summaries are alike if they only share a subject.
REHASH_DAYS = 2  # What was covered or killed counts as no older than this, so that it stays covered.
APART = -math.inf

# Two of a kind are two things: the scanner has already joined links to the same one.
THINGS = (Kind.REPOSITORY, Kind.PACKAGE, Kind.MCP_SERVER, Kind.MODEL, Kind.RELEASE, Kind.PAPER)
NUMBER = re.compile(r"\d+(?:\.\d+)*")
VERSION = re.compile(
    r"(?i)(?:^|\b([^\W\d_]+?)[\s\-\u2010\u2011]?)v?(\d+(?:\.\d+)*(?:-?(?:a|b|rc|alpha|beta)\.?\d+)?)"
    r"(?![\d.]*(?:\d|[%a-z]|\s(?:[mb]illion|percent)|,\d))"
)
DEVELOPMENT = re.compile(
    r"(?i)\b(general(?=ly available| availability)|ga\b|stable|deprecat|discontinu|shut|acquir|vulnerab|cve|breach"
    r"|patch|fix|sue[sd]|lawsuit|delay|revers|rolls? back|price|pricing|open.sources|relicens)"
)


@dataclass(frozen=True, eq=False)
class Report:
    gist: Gist
    title: str
    terms: dict[str, float]  # The headline's, each with its rarity.
    length: float
    names: frozenset[str]
    familiar: frozenset[str]
    versions: dict[str, set[str]]
    outlet: tuple[str, frozenset[int]]
    covered: bool


def _versions(candidate: Candidate, title: str) -> dict[str, set[str]]:
    """Numbers by the name before them, as in "Firefox 148". Dotted ones also stand under the empty name."""
    found: dict[str, set[str]] = {}
    for name, number in VERSION.findall(f"{title} ; v{candidate.facts.get('version', '')}"):
        version = re.sub(r"(?:\.0)+$", "", number)
        if name.lower() not in words.COMMON and name not in ("", "v"):
            found.setdefault(name.lower(), set()).add(version)
        if "." in number:
            found.setdefault("", set()).add(version)
    return found


def _ordinary_words(gists: Sequence[Gist]) -> set[str]:
    """The words that these texts often write in lower case. Any other capitalised word is taken for a name."""
    spellings = Counter(word for gist in gists for word in words.WORD.findall(gist.text))
    lower, every = Counter[str](), Counter[str]()
    for word, count in spellings.items():
        every[words.stem(word.lower())] += count
        lower[words.stem(word.lower())] += count * word.islower()
    return {stem for stem, count in lower.items() if count * 5 > every[stem]}


def describe(
    gists: Sequence[Gist], sources: dict[int, frozenset[int]], covered: set[int], familiar: frozenset[str] = frozenset()
) -> list[Report]:
    """`sources` has the ids of each candidate's sources, and `covered` the events that were published or killed.

    `familiar` has the stems of the stack's names. The user's feeds are full of those, so sharing one says little.
    """
    rarity, ordinary, reports = Rarity(gists), _ordinary_words(gists), []
    numbers = Counter(number for gist in gists for number in set(NUMBER.findall(gist.text)))
    for gist in gists:
        candidate, title = gist.candidate, headline(gist.candidate)
        terms = {term: rarity[term] * (FAMILIAR_SHARE if term in familiar else 1) for term in words.stems(title)}
        terms |= {number: rarity.of_count(numbers[number]) for number in NUMBER.findall(title)}
        capitalised = " ".join(word for word in words.WORD.findall(title) if len(word) > 1 and not word.islower())
        site = str(candidate.facts.get("publisher") or urlsplit(candidate.url).netloc)
        reports.append(
            Report(
                gist=gist,
                title=title,
                terms=terms,
                length=sum(weight**2 for weight in terms.values()),
                names=words.stems(capitalised) - ordinary,
                familiar=familiar,
                versions=_versions(candidate, title),
                outlet=(site, sources.get(candidate.pk, frozenset())),
                covered=candidate.event in covered,
            )
        )
    return reports


def _are_different_things(a: Report, b: Report) -> bool:
    one, other = a.gist.candidate, b.gist.candidate
    if one.kind == other.kind and one.kind in THINGS:
        return True
    if len({str(each.facts.get("repo", "")).lower() for each in (one, other)} - {""}) > 1:
        return True
    if any(not a.versions[name] & b.versions[name] for name in a.versions.keys() & b.versions.keys()):
        return True
    # A repository and an article are one event only if the article names it.
    for thing, text in ((one, b.gist), (other, a.gist)):
        is_home = thing.kind in Candidate.TOOL_HOMES
        if is_home and not words.stems(naming.own_name(thing)) <= text.terms:
            return True
    # "Kiln: a build tool" and "Forge: a build tool".
    products = [found[1] for report in (a, b) if (found := signs.PRODUCT.match(report.title))]
    return len(products) == 2 and not any(
        words.stems(product) <= report.gist.terms for product, report in zip(products, (b, a), strict=True)
    )


def _is_development(earlier: Report, later: Report) -> bool:
    """The later one has a version or a turn of events that the earlier one didn't."""
    news = {turn.lower() for turn in DEVELOPMENT.findall(later.title)}
    known = {turn.lower() for turn in DEVELOPMENT.findall(earlier.gist.text)}
    numbers = set(later.versions.get("", ())) - {*earlier.versions.get("", ()), *NUMBER.findall(earlier.gist.text)}
    return bool((news and not known) or numbers)


def signals(a: Report, b: Report) -> dict[str, float]:
    shared = a.terms.keys() & b.terms.keys()
    if shared <= a.familiar:
        shared = set()
    one, other = a.gist, b.gist
    days = abs(one.candidate.published_at - other.candidate.published_at).total_seconds() / 86400
    found = {
        "base": 1,
        # Of the shorter headline, though two words alone are never enough.
        "wording": sum(a.terms[term] ** 2 for term in shared) / max(1.5, min(a.length, b.length)),
        "shared_names": math.sqrt(sum(a.terms[term] for term in shared & (a.names | b.names))),
        "own_names": min(len(each.names - shared) / max(1, len(each.names)) for each in (a, b)),
        "days": max(0, (min(days, REHASH_DAYS) if a.covered or b.covered else days) - 1),
    }
    if one.vector is not None and other.vector is not None:
        found["meaning"] = float(one.vector @ other.vector)
    return found


def log_odds(a: Report, b: Report) -> float:
    """Above 0, one event is likelier than two. `APART` means that they can't be one."""
    earlier, later = sorted((a, b), key=lambda report: report.gist.candidate.published_at)
    wait = later.gist.candidate.published_at - earlier.gist.candidate.published_at
    if _are_different_things(a, b) or (earlier.covered and wait.days and _is_development(earlier, later)):
        return APART
    found = signals(a, b)
    odds = sum(weight * found[name] for name, weight in (WEIGHTS if "meaning" in found else WEIGHTS_BY_WORDS).items())
    odds -= UNLIKE_WEIGHT * max(0, UNLIKE - found.get("meaning", UNLIKE))
    odds += BOTH_SUMMARISED * bool("meaning" in found and opening(a.gist.candidate) and opening(b.gist.candidate))
    return odds + SAME_OUTLET * (a.outlet[0] == b.outlet[0] and bool(a.outlet[1] & b.outlet[1]))
