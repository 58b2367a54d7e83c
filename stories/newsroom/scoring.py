"""Claude's marks on the rubric: what it is shown, and what its answer does to a story."""

from collections import defaultdict
from dataclasses import asdict, dataclass
from typing import Literal
from urllib.parse import urlsplit

from django.db.models import Q
from django.utils import timezone

from radar_site.core.claude.replies import Choice
from radar_site.core.models import Preferences
from radar_site.core.text import one_line
from stories.models import Gap, Story, Tool
from stories.newsroom import evidence, prose
from stories.triage import rubric

ITEM_CHARS = 700
# A lockfile brings thousands. Those that the editor named or that an item touches come first.
MOST_TOOLS = 150
RECENT_DIGESTS = 12
MOST_RECENT = 80
LONGEST_NOTE = 300
FACTS = ("repo", "version", "prerelease", "stars", "points", "downloads", "archived", "license", "created")

Mark = Literal[0, 1, 2, 3, 4, 5]


class Kind(Choice):
    LAUNCH = "launch"
    PRACTICAL_PAPER = "practical_paper"
    OTHER_PAPER = "other_paper"


@dataclass(frozen=True)
class Marks:
    id: int
    kind: Kind
    why: str
    equivalent: str
    already_covered: bool
    fit: Mark
    integration: Mark
    ease: Mark
    novelty: Mark
    maturity: Mark


@dataclass(frozen=True)
class Scores:
    items: list[Marks]


def item(story: Story) -> dict[str, object]:
    candidate = story.candidate
    return {
        "title": one_line(story.title)[:300],
        "site": urlsplit(story.url).hostname,
        "type": candidate.kind,
        **{name: str(candidate.facts[name])[:100] for name in FACTS if candidate.facts.get(name)},
        "text": evidence.text_of(candidate)[:ITEM_CHARS],
    }


def context(stories: list[Story]) -> dict[str, object]:
    touched = Tool.objects.filter(Q(matches__in=stories) | Q(equivalents__in=stories)).distinct().order_by("id")
    stack = defaultdict(list)
    for tool in list(dict.fromkeys([*touched, *Tool.objects.order_by("ecosystem", "id")[:MOST_TOOLS]]))[:MOST_TOOLS]:
        stack[tool.category].append(f"{tool.name}: {tool.description[:200]}" if tool.description else tool.name)
    since = timezone.now() - RECENT_DIGESTS * Preferences.load().period_length
    covered = Story.objects.filter(status__in=(Story.Status.PUBLISHED, Story.Status.APPROVED), created_at__gte=since)
    return {
        "stack": stack,
        "known_gaps": list(Gap.objects.open().order_by("id").values_list("name", flat=True)[:MOST_TOOLS]),
        "recently_covered": [
            title[:100] for title in covered.order_by("-id").values_list("title", flat=True)[:MOST_RECENT]
        ],
    }


def apply(story: Story, answer: Marks) -> None:
    marks = {name: mark for name, mark in asdict(answer).items() if name in rubric.CRITERIA}
    notes = {}
    why = one_line(prose.BARE_URL.sub("", answer.why))[:LONGEST_NOTE]
    if answer.already_covered:
        marks["novelty"], notes["novelty"] = 0, "A recent digest covered this."
    if answer.kind == Kind.OTHER_PAPER:
        for name in ("fit", "integration"):
            marks[name], notes[name] = min(marks[name], 1), "A paper with nothing that an engineer could act on."
    Story.objects.filter(pk=story.pk).undecided().update(
        category=Story.Category.LAUNCH if answer.kind == Kind.LAUNCH else Story.Category.PAPER,
        stack_note=why or story.stack_note,
        equivalent=Tool.objects.filter(name__iexact=one_line(answer.equivalent)).first(),
    )
    rubric.apply_marks(story, marks, judged_by=Story.Author.CLAUDE, reason=f"Claude: {why}", notes=notes)
