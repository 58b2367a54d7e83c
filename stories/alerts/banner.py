"""The red banner: put an alert up, and take down those that no longer apply."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from sources.models import Candidate
from stories import decisions
from stories.models import Decision, Story, Tool
from stories.stack import versions

ADVISORIES = "advisories"  # The fact that tells a vulnerability's candidate from a release.


def standing() -> QuerySet[Story]:
    return Story.objects.filter(breaking=True, status__in=decisions.OPEN)


@transaction.atomic
def put_up(candidate: Candidate, tool: Tool, *, title: str, version: str, quote: str, why: str) -> bool:
    """Say whether the alert is news. Only `title` can become public, so it must not tell of the stack."""
    alert = {"breaking": True, "matched_tool": tool, "alert_version": version[:100], "alert_quote": quote}
    alert |= {"stack_note": why, "equivalent": None, "is_pick": False, "freshness": 1.0}
    Candidate.objects.filter(pk=candidate.pk).update(state=Candidate.State.KEPT, reason=why)
    story, created = Story.objects.select_for_update().get_or_create(
        candidate=candidate, defaults={"url": candidate.url, "title": title, **alert}
    )
    if created or story.status in (Story.Status.KILLED, Story.Status.PUBLISHED):
        return created
    if not version and story.decisions.filter(action=Decision.Action.UPGRADE, undone_at=None).exists():
        return False  # With no fixed version, "I upgraded" could not move the pin.
    is_news = not story.breaking or story.status == Story.Status.STALE
    Story.objects.filter(pk=story.pk).update(**alert)
    if story.status == Story.Status.STALE:
        decisions.restore(story, decisions.RADAR)
    return is_news


def _why_outgrown(alert: Story) -> str:
    tool = alert.matched_tool
    if tool is None:
        return "The tool is no longer in your stack."
    reading = getattr(alert.candidate, "reading", None)
    if not tool.version or (reading and reading.repo != tool.repo.lower()):
        return "Its entry in your stack has changed."
    if (tool.at_least or tool.private or not tool.ecosystem) and ADVISORIES in alert.candidate.facts:
        return "Its version is no longer checked for vulnerabilities."
    needed, pinned = versions.parse(alert.alert_version), versions.parse(tool.version)
    return f"You now run {tool.version}." if needed and pinned and pinned >= needed else ""


def cleared(alert: Story) -> dict[str, Any]:
    """The change that takes a banner down. News that the editor approved is still published."""
    return {"status": Story.Status.STALE} if alert.status in Story.UNDECIDED else {"breaking": False}


@transaction.atomic
def clear(alert: Story, reason: str) -> Decision:
    decisions.claim(alert, Decision.Action.CLEAR, None)
    return decisions.record(alert, Decision.Action.CLEAR, decisions.RADAR, reason, **cleared(alert))


@transaction.atomic
def clear_outgrown() -> list[Decision]:
    alerts = standing().select_for_update(of=["self"]).select_related("matched_tool", "candidate__reading")
    return [clear(alert, reason) for alert in alerts.order_by("id") if (reason := _why_outgrown(alert))]
