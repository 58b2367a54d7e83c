"""An edition and its parts: what pages, mail and Markdown all print."""

import hashlib
from collections import Counter
from dataclasses import dataclass
from datetime import date

from django.utils.text import Truncator, get_text_list

from digests.evidence import Evidence, effort
from digests.models import Section
from radar_site.core import links
from stories.newsroom import prose

DESCRIPTION_LENGTH = 200


@dataclass(frozen=True)
class Correction:
    day: date
    note: str


@dataclass(frozen=True)
class Item:
    entry_id: int | None
    story_id: int | None
    title: str
    url: str  # Empty unless it is safe to link to.
    path: str  # Of its own public page, once published.
    summary: str
    feature: str
    verdict: str
    via: tuple[str, ...]
    evidence: Evidence | None
    corrections: tuple[Correction, ...]
    stack_note: str = ""
    standing: tuple[str, ...] = ()  # For the editor: its score and state, in a word or two each.
    review_url: str = ""

    @property
    def host(self) -> str:
        return links.site_name(self.url)

    @property
    def description(self) -> str:
        return _blurb(self.summary)

    @property
    def command(self) -> str:
        return self.evidence.command if self.evidence and self.verdict != "Skip" else ""

    @property
    def note_label(self) -> str:
        if not self.review_url:
            return "Radar's note to the editor"  # Shared with readers, who are not its "you".
        is_duplicate = self.verdict == "Skip" and not (self.evidence and self.evidence.broke)
        return "Why skip it" if is_duplicate else "Why it matters"

    @property
    def facts(self) -> list[str]:
        """The small print under its title."""
        time = effort(self.evidence.minutes) if self.evidence and self.verdict != "Skip" else ""
        return list(filter(None, [*self.standing, time, f"via {', '.join(self.via)}" if self.via else self.host]))


@dataclass(frozen=True)
class Group:
    key: str
    title: str
    items: tuple[Item, ...]

    @property
    def titles_only(self) -> bool:
        return self.key in (Section.EQUIVALENT, Section.MENTIONED, Section.FADING)


@dataclass(frozen=True)
class Edition:
    date: date
    path: str
    headline: str
    opening: str
    sections: tuple[Group, ...]
    has_own_headline: bool

    @property
    def items(self) -> list[Item]:
        """Each story once: "Try this" repeats one from another section."""
        return [item for group in self.sections if group.key != Section.TRY for item in group.items]

    def section(self, key: Section) -> tuple[Item, ...]:
        return next((group.items for group in self.sections if group.key == key), ())

    @property
    def description(self) -> str:
        titles = " · ".join(item.title for item in self.items)
        return _blurb(self.opening) or Truncator(titles).chars(DESCRIPTION_LENGTH)

    @property
    def contents(self) -> str:
        """Such as "2 to try, 1 to skip and 4 more to know about"."""
        verdicts = Counter(item.verdict for item in self.items)
        counts = [f"{count} to {verdict.lower()}" for verdict in ("Try", "Skip") if (count := verdicts.pop(verdict, 0))]
        if rest := verdicts.total():
            counts.append(f"{rest} {'more' if counts else 'thing' + 's' * (rest > 1)} to know about")
        return str(get_text_list(counts, "and"))

    @property
    def fingerprint(self) -> str:
        """Tells whether what is being published is what was previewed."""
        return hashlib.sha256(repr((self.headline, self.opening, self.sections)).encode()).hexdigest()[:16]


def _blurb(markdown: str) -> str:
    return Truncator(" ".join(prose.statements(markdown))).chars(DESCRIPTION_LENGTH)
