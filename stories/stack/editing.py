"""Changes to the stack, each of which keeps its sources and alerts in step."""

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from radar_site.core.errors import RadarError
from radar_site.core.jobs import enqueue
from radar_site.core.text import one_line
from stories.alerts import banner
from stories.models import Decision, Gap, Tool
from stories.stack import lookup, watching
from stories.stack.entries import repository
from stories.triage.reranking import request_rerank

RENAMING = ("name", "ecosystem", "package")


def _validate(row: Tool | Gap) -> None:
    try:
        row.full_clean()
    except ValidationError as error:
        field, messages = next(iter(error.message_dict.items()))
        raise RadarError(messages[0] if field == "__all__" else f"{field.capitalize()}: {messages[0]}") from None


def checked_repository(typed: str) -> str:
    if typed.strip() and not repository(typed):
        raise RadarError("Give the repository as owner/name, like astral-sh/uv.")
    return repository(typed)


def settle(*, rerank: bool = True) -> list[Decision]:
    """Call this after any change to tools or gaps, in the same transaction. Gives the clearings of outgrown alerts."""
    watching.sync()
    cleared = banner.clear_outgrown()
    if lookup.waiting().exists():
        enqueue(lookup.look_up_now)
    if rerank:
        request_rerank()
    return cleared


@transaction.atomic
def save_tool(tool: Tool) -> Tool:
    """Add or change a tool. Its repository may be given as a link."""
    tool.name, tool.version, tool.package = one_line(tool.name), one_line(tool.version), one_line(tool.package)
    tool.description = one_line(tool.description)
    tool.repo = checked_repository(tool.repo)
    stored = Tool.objects.filter(pk=tool.pk).first() or Tool()
    if any(getattr(tool, field) != getattr(stored, field) for field in RENAMING):
        tool.looked_up_at = None
    if stored.repo and not tool.repo:
        tool.looked_up_at = timezone.now()  # Cleared on purpose, so it is not found again.
    if tool.version != stored.version and tool.at_least == stored.at_least and stored.pk:
        tool.at_least = False  # A version that someone types is the one that they run.
    _validate(tool)
    tool.save()
    settle()
    return tool


@transaction.atomic
def mark_public(tools: QuerySet[Tool]) -> int:
    count = tools.filter(private=True).update(private=False)
    settle(rerank=False)
    return count


@transaction.atomic
def remove_tool(*tools: Tool) -> None:
    for tool in tools:
        tool.delete()
    settle()


@transaction.atomic
def save_gap(gap: Gap) -> Gap:
    """Add or rename a gap. A new name starts new searches."""
    gap.name = one_line(gap.name)
    _validate(gap)
    renamed = not Gap.objects.filter(pk=gap.pk, name=gap.name).exists()
    gap.save()
    if renamed:
        gap.queries.all().delete()
        gap.proposals.all().delete()
        watching.add_queries(gap)
    settle()
    return gap


@transaction.atomic
def add_gap(name: str) -> Gap:
    """One that is already listed is given back, open."""
    gap = Gap.objects.filter(name__iexact=one_line(name)).first() or Gap(name=name)
    gap.closed_at = None
    return save_gap(gap)


@transaction.atomic
def close_gap(gap: Gap) -> None:
    gap.closed_at = gap.closed_at or timezone.now()
    gap.save(update_fields=["closed_at"])
    settle()


@transaction.atomic
def remove_gap(gap: Gap) -> None:
    gap.delete()
    settle()
