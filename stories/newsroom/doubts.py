"""What local triage could not settle: near duplicates, and releases that may break a pinned version."""

from dataclasses import dataclass

from django.db import transaction

from radar_site.core import runlog
from radar_site.core.claude.errors import NoAnswer
from radar_site.core.models import Step
from radar_site.core.text import one_line
from stories.alerts import breaking
from stories.models import Story
from stories.newsroom import batches, evidence
from stories.triage import events

REPORT_CHARS = 400
NOTES_CHARS = 6_000
RELEASES_PER_CALL = 10


@dataclass(frozen=True)
class Comparison:
    id: int
    same_event: bool


@dataclass(frozen=True)
class Comparisons:
    items: list[Comparison]


@dataclass(frozen=True)
class Reading:
    id: int
    quote: str
    breaking: bool


@dataclass(frozen=True)
class Readings:
    items: list[Reading]


def _report(story: Story) -> dict[str, str]:
    report = story.candidate
    text = evidence.text_of(report)[:REPORT_CHARS]
    return {"title": report.title[:300], "date": report.published_at.date().isoformat(), "text": text}


def settle_duplicates(step: Step) -> None:
    """A pair without an answer stays apart, and is not asked about again."""
    pairs = dict(enumerate(events.doubtful_pairs(batches.SIZE), 1))
    items = {n: {"first": _report(first), "second": _report(second)} for n, (first, second) in pairs.items()}
    rows = batches.all_answers(step, "duplicates", Comparisons, items)
    with transaction.atomic():
        for n, row in rows.items():
            first, second = pairs[n]
            if isinstance(row, NoAnswer):
                runlog.note(step, f"“{second}” stays apart from “{first}”. {row}")
            if events.settle(first, second, same=isinstance(row, Comparison) and row.same_event, actor="Claude"):
                runlog.note(step, f"Claude merged “{second}” into “{first}”.")


def _notes(doubt: breaking.Doubt) -> evidence.Evidence:
    release = doubt.candidate
    return evidence.Evidence(f"s{release.pk}", release.url, release.title, evidence.plain(release.body))


def _release(doubt: breaking.Doubt) -> dict[str, str]:
    return {
        "tool": doubt.tool.name,
        "pinned": doubt.version,
        "release": doubt.candidate.reading.tag,
        "suspect_line": doubt.candidate.reading.quote,
        "notes": _notes(doubt).text[:NOTES_CHARS],
    }


def _settle_release(step: Step, doubt: breaking.Doubt, row: Reading | NoAnswer) -> None:
    offered = row.quote if isinstance(row, Reading) and row.breaking else ""
    quote = offered if len(offered) >= evidence.SHORTEST_QUOTE and _notes(doubt).holds_in_parts(offered) else ""
    if not quote and (isinstance(row, NoAnswer) or row.breaking):
        release = f"{doubt.tool} {doubt.candidate.reading.tag}"
        runlog.flag(step, f"{release} may break your version, and Claude could not settle it. Read its notes first.")
    breaking.settle(doubt, bool(quote), one_line(quote))


def settle_releases(step: Step) -> None:
    waiting = breaking.doubts()
    for start in range(0, len(waiting), RELEASES_PER_CALL):
        asked = {doubt.id: doubt for doubt in waiting[start : start + RELEASES_PER_CALL]}
        rows = batches.all_answers(step, "releases", Readings, {id_: _release(each) for id_, each in asked.items()})
        with transaction.atomic():
            for id_, row in rows.items():
                _settle_release(step, asked[id_], row)
