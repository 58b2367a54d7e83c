"""What a story may be written from and checked against. Nothing here tells of the stack."""

import re
import unicodedata
from dataclasses import dataclass

from radar_site.core.text import one_line, printable
from sandbox.models import SandboxRun
from sources.models import Candidate
from stories.models import Story
from stories.newsroom import prose

TRIAL = "trial"
MOST_REPORTS = 3
PAGE_CHARS = 16_000
TRIAL_OUTPUT_CHARS = 600
SHORTEST_QUOTE = 12
PUNCTUATION = str.maketrans({**dict.fromkeys('‘’‚“”„«»′"', "'"), **dict.fromkeys("‐‑‒–—―−", "-"), "×": "x"})
# Markdown's marks, soft hyphens, zero-width characters and emoji selectors.
UNSEEN = re.compile(r"[`*\u00ad\u200b-\u200f\u2060\ufe0e\ufe0f\ufeff]")
# A word with its decimals, or any one other character.
PIECE = re.compile(r"[a-z0-9]+(?:(?<=\d)[.,]\d[a-z0-9]*)*|\S")
ELLIPSIS = re.compile(r"\[?(?:…|\.{3})\]?")


@dataclass(frozen=True)
class Evidence:
    id: str
    url: str  # Empty for Radar's own trial.
    title: str
    text: str

    def holds(self, quote: str) -> bool:
        """Whether these very words are in it. Only typography, spacing and case may differ."""
        wanted = _folded(quote).strip(" .,;:'")
        # “supported” is not in “unsupported”, nor “up to 10” in “up to 100” or “up to 10.5”.
        return bool(wanted) and f" {wanted} " in f" {_folded(self.title)} {_folded(self.text)} "

    def holds_in_parts(self, quote: str) -> bool:
        """A quotation may skip words, if it shows where and each part is more than a stray word."""
        parts = list(filter(None, map(str.strip, ELLIPSIS.split(quote))))
        return self.holds(quote) or (bool(parts) and all(len(p) >= SHORTEST_QUOTE and self.holds(p) for p in parts))


def _folded(text: str) -> str:
    """Its words and marks in plain type, with one space between each and the next."""
    plain_type = UNSEEN.sub("", unicodedata.normalize("NFKC", printable(text)).translate(PUNCTUATION))
    return " ".join(PIECE.findall(plain_type.casefold()))


def plain(markdown: str) -> str:
    """Without badges, markup and link targets, which cost tokens and say nothing."""
    return "\n".join(text for _, text in prose.blocks(markdown[: 4 * PAGE_CHARS]))


def text_of(candidate: Candidate) -> str:
    blurb, body = candidate.summary[:PAGE_CHARS], plain(candidate.body)
    # A feed's blurb is often the article's own opening.
    return (body if body and one_line(blurb)[:-10] in one_line(body) else f"{blurb}\n{body}".strip())[:PAGE_CHARS]


def of_trial(trial: SandboxRun) -> Evidence:
    facts = {
        "Package": f"{trial.name} {trial.version}".strip(),
        "Kind of package": trial.get_kind_display(),
        "Result of the trial": trial.get_verdict_display(),
        "Reason given": trial.reason,
        "The trial took": f"{trial.seconds:.0f} seconds" if trial.seconds >= 1 else "",
        "Number of tools offered": len(trial.tools),
        "Names of some tools": ", ".join(map(str, trial.tools[:12])),
        "Credentials that it asks for": ", ".join(trial.credentials),
        "Licence of the package": trial.licence,
        "End of its output": trial.output[-TRIAL_OUTPUT_CHARS:] if trial.verdict == trial.Verdict.FAILED else "",
    }
    text = "\n".join(f"{label}: {one_line(str(value))}" for label, value in facts.items() if value)
    return Evidence(TRIAL, "", "Radar's sandbox trial", text)


def reports(story: Story) -> list[Candidate]:
    """The lead report, then the most relevant others of its event."""
    lead = story.candidate
    others = Candidate.objects.filter(event=lead.event or lead.pk).exclude(pk=lead.pk).order_by("-score", "id")
    return [lead, *others[: MOST_REPORTS - 1]]


def gather(story: Story) -> list[Evidence]:
    found = [Evidence(f"s{each.pk}", each.url, one_line(each.title), text_of(each)) for each in reports(story)]
    if story.trial and story.trial.verdict != SandboxRun.Verdict.NOT_TESTED:
        found.append(of_trial(story.trial))
    return found


def excerpts(sources: list[Evidence], chars: int = MOST_REPORTS * PAGE_CHARS) -> list[dict[str, str]]:
    """For a prompt. The pages share `chars`, and the first has what the others leave."""
    pages = [source for source in sources if source.id != TRIAL]
    room = {page.id: min(len(page.text), chars // (len(pages) + 2)) for page in pages[1:]}
    room |= {page.id: chars - sum(room.values()) for page in pages[:1]}
    return [{"id": each.id, "title": each.title[:300], "text": each.text[: room.get(each.id)]} for each in sources]
