"""The morning brief: the draft's editor's edition, between a few words on the day and the run's report."""

from collections import Counter
from collections.abc import Iterator
from datetime import date
from pathlib import Path

from django.conf import settings
from django.db.models import Count, Q
from django.utils import dateformat, timezone
from django.utils.text import get_text_list

from digests import markdown
from digests.dialects import escape
from digests.models import Digest, Dispatch, Section
from digests.values import Edition
from radar_site.core import links
from radar_site.core.claude import budget
from radar_site.core.models import Preferences, Step
from radar_site.core.text import counted
from sources.models import Candidate, Source
from stories.models import Gap, Story, Tool


def path(day: date) -> Path:
    return settings.RADAR_HOME / "briefs" / f"{day.isoformat()}_radar.md"


def title(day: date) -> str:
    return f"Radar for {dateformat.format(day, 'l j F Y')}"


def gist(edition: Edition) -> str:
    """The brief in one line, such as "1 breaking change, 4 picks and 1 to skip"."""
    n = Counter({group.key: len(group.items) for group in edition.sections})
    parts = (
        (n[Section.BREAKING], "breaking change", ""),
        (n[Section.TOP] + n[Section.LAUNCHES] + n[Section.PAPERS], "pick", ""),
        (n[Section.SKIP] + n[Section.EQUIVALENT], "to skip", "to skip"),
        (n[Section.MENTIONED], "mention", ""),
    )
    return str(get_text_list([counted(*words) for words in parts if words[0]], "and"))


def _lede(edition: Edition, steps: list[Step]) -> str:
    preferences = Preferences.load()
    new = Candidate.objects.filter(first_seen_at__gte=timezone.now() - preferences.period_length)
    read = counted(new.exclude(state=Candidate.State.ARCHIVED).count(), "new item")
    tally = Source.objects.filter(enabled=True).aggregate(all=Count("pk"), failing=Count("pk", Q(failures__gt=0)))
    sources = counted(tally["all"], "source")
    scanned = f"Radar read {read} from {sources} in the last {preferences.period}."
    if tally["failing"]:
        scanned += f" {tally['failing']:,} of the sources could not be read."
    if found := gist(edition):
        return f"**{found}.** {scanned}"
    if not tally["all"]:
        return "**Nothing to read yet.** Radar follows no sources. Add one with `radar sources add URL`."
    if tally["failing"] * 2 >= tally["all"]:
        return f"**No news got through.** {tally['failing']:,} of {sources} failed, so this may not be a quiet day."
    if any(step.status == Step.Status.FAILED for step in steps):
        return f"**Nothing to show, but the run had trouble,** so this may not be a quiet day. {scanned}"
    return f"**A quiet {preferences.period}.** Nothing new needs you. {scanned}"


def _troubles(step: Step) -> Iterator[str]:
    if step.status in (Step.Status.FAILED, Step.Status.STOPPED):
        yield f"**The {step.name} step {step.status}.** {escape(step.summary)}"
    yield from map(escape, step.warnings)


def _undelivered() -> Iterator[str]:
    """With no other channel working, this is how the editor hears of them."""
    for digest in Digest.objects.public().filter(mail_status=Digest.Mail.PAUSED):
        yield f"**The mail of the digest of {digest.slug} is paused.** {escape(digest.mail_note)}"
    lately = Dispatch.objects.filter(finished_at__gte=timezone.now() - Preferences.load().period_length)
    for dispatch in lately.filter(status=Dispatch.Status.FAILED).defer("text", "data"):
        yield f"**{dispatch.get_output_display()} failed.** {escape(dispatch.result)}"


def _attention(steps: list[Step]) -> Iterator[str]:
    troubles = [trouble for step in steps for trouble in _troubles(step)]
    yield from troubles
    yield from _undelivered()
    if settings.RADAR_ANTHROPIC_API_KEY and budget.exhausted() and not any("budget" in line for line in troubles):
        yield "Claude's budget is spent, so Radar is judging and writing without it."
    if not (Tool.objects.exists() or Gap.objects.exists()):
        yield "Radar doesn't know your stack yet, so nothing is ranked for you. Run `radar stack import FILE`."


def _next_moves(edition: Edition) -> str:
    moves = []
    if waiting := Story.objects.queue().count():
        moves.append(markdown.link(f"Review {counted(waiting, 'story', 'stories')}", links.absolute("/console/")))
    if approved := Story.objects.filter(status=Story.Status.APPROVED).count():
        moves.append(markdown.link(f"Preview the digest ({approved:,} approved)", links.absolute(edition.path)))
    return " · ".join(moves)


def _report(steps: list[Step]) -> Iterator[str]:
    yield from (f"**{step.name.capitalize()}:** {escape(step.summary)}" for step in steps if step.succeeded)
    if settings.RADAR_ANTHROPIC_API_KEY:
        spent, cap = budget.today()
        yield f"**Claude:** ${spent:.2f} of today's ${cap:.2f}."


def _listed(heading: str, lines: list[str]) -> str:
    return f"## {heading}\n\n" + "\n".join(f"- {line}" for line in lines) if lines else ""


def compose(edition: Edition, step: Step) -> str:
    steps = [*step.run.steps.exclude(pk=step.pk), step]
    attention = list(dict.fromkeys(_attention(steps)))
    pointer = f" {counted(len(attention), 'thing needs', 'things need')} your attention, below." if attention else ""
    parts = [
        f"# {title(edition.date)}",
        "*Sample news: none of it is real.*" if settings.RADAR_DEMO else "",
        _lede(edition, steps) + (pointer if edition.sections else ""),
        markdown.body(edition, links.absolute),
        _next_moves(edition),
        _listed("Needs your attention", attention),
        _listed("This run", list(_report(steps[:-1]))),
    ]
    return "\n\n".join(filter(None, parts)) + "\n"
