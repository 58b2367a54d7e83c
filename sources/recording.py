"""Record finished polls: their items, and each source's health and next turn."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from django.db import InterfaceError, OperationalError, transaction
from django.utils import timezone

from radar_site.core.errors import RadarError
from radar_site.core.models import Preferences
from radar_site.core.text import counted
from sources.adding import retarget
from sources.drafts import LONGEST_TARGET
from sources.identity import web_link
from sources.kinds import KINDS, bridge
from sources.models import Source
from sources.polling import Outcome
from sources.store import Citation, Stored, cite, store

SWITCHED_OFF = "Radar has switched it off."
FIRST_BACK_OFF = timedelta(minutes=15)
LONGEST_BACK_OFF = timedelta(hours=12)


@dataclass
class Report:
    polled: int = 0  # Sources, as are `failed`, `skipped` and `postponed`.
    new: int = 0  # Candidates.
    archived: int = 0  # Of the new, those too old for triage.
    failed: int = 0
    skipped: int = 0  # For want of a login or a bridge.
    postponed: int = 0  # Their host asked to be left alone, or another scan kept it.
    problems: list[tuple[Source, str]] = field(default_factory=list)

    def __str__(self) -> str:
        parts = [f"Polled {counted(self.polled, 'source')}: {self.new:,} new"]
        if self.archived:
            parts[0] += f" ({self.archived:,} of them too old for triage)"
        parts += [f"{count:,} {name}" for name in ("failed", "skipped", "postponed") if (count := getattr(self, name))]
        return ", ".join(parts) + "."


def _schedule(outcome: Outcome, preferences: Preferences, now: datetime) -> dict[str, Any]:
    source, kind = outcome.source, KINDS.get(outcome.source.kind)
    minutes = preferences.tier_a_minutes if source.tier == Source.Tier.A else preferences.tier_b_minutes
    wait, changes = timedelta(minutes=minutes), {"last_polled_at": now, "last_error": outcome.error, "failures": 0}
    if not outcome.error:
        changes["last_success_at"] = now
    elif not outcome.skipped:
        changes["failures"] = source.failures + 1
        wait = min(FIRST_BACK_OFF * 2 ** min(source.failures, 10), LONGEST_BACK_OFF)
    if outcome.gone:
        changes |= {"enabled": False, "last_error": f"{outcome.error} {SWITCHED_OFF}"}
    return changes | {"next_poll_at": now + max(wait, timedelta(seconds=kind.every if kind else 0))}


def _move(outcome: Outcome) -> None:
    source, target = outcome.source, web_link(outcome.moved_to)
    if not target or target == source.target or len(target) > LONGEST_TARGET:
        return
    row = Source.objects.filter(pk=source.pk, target=source.target)
    if twin := Source.objects.filter(kind=source.kind, target=target).first():
        if twin.enabled:
            row.update(enabled=False, last_error=f"It has moved to “{twin}”, which you follow. {SWITCHED_OFF}")
    else:
        row.update(target=target)


def _make_bridge(source: Source) -> None:
    try:
        retarget(source, bridge.at(source.target))
    except RadarError as error:
        Source.objects.filter(pk=source.pk).update(enabled=False, last_error=f"{error} {SWITCHED_OFF}")


@transaction.atomic
def _write(outcomes: list[Outcome], citations: list[Citation]) -> Stored:
    """A cursor or a validator is never stored without the items that it vouches for."""
    rows = Source.objects.select_for_update(no_key=True).filter(pk__in=[outcome.source.pk for outcome in outcomes])
    targets = dict(rows.order_by("pk").values_list("pk", "target"))
    # The editor may have deleted a source, or pointed it elsewhere, while it was being polled.
    outcomes = [outcome for outcome in outcomes if targets.get(outcome.source.pk) == outcome.source.target]
    current = {outcome.source.pk for outcome in outcomes}
    stored = store([citation for citation in citations if citation.source_id in current])

    preferences, now, alike = Preferences.load(), timezone.now(), defaultdict(list)
    for outcome in outcomes:
        schedule = _schedule(outcome, preferences, now)
        if outcome.changes:
            Source.objects.filter(pk=outcome.source.pk).update(**schedule, **outcome.changes)
        else:
            alike[tuple(schedule.items())].append(outcome.source.pk)
    for changes, ids in alike.items():
        Source.objects.filter(pk__in=ids).update(**dict(changes))
    for outcome in outcomes:
        if outcome.moved_to:
            _move(outcome)
        elif outcome.is_bridge:
            _make_bridge(outcome.source)
    return stored


def record(outcomes: list[Outcome], report: Report) -> None:
    """All in one transaction, which is several times quicker. If that fails, each alone, so that only one is lost."""
    try:
        stored = _write(outcomes, [one for outcome in outcomes for one in cite(outcome.source, outcome.items)])
    except Exception as error:
        if len(outcomes) > 1:
            for outcome in outcomes:
                record([outcome], report)
            return
        if isinstance(error, OperationalError | InterfaceError):
            raise  # The database is in trouble, not the source.
        outcomes = [Outcome(outcomes[0].source).fail(error)]
        stored = _write(outcomes, [])
    report.new += stored.new
    report.archived += stored.archived
    for outcome in outcomes:
        report.skipped += outcome.skipped
        report.polled += not outcome.skipped
        if outcome.error and not outcome.skipped:
            report.failed += 1
            report.problems.append((outcome.source, outcome.error))
