"""How a source is doing: whether it answers, and whether what it brings is worth having."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from django.contrib import admin
from django.db.models import Case, Count, Q, QuerySet, Value, When
from django.http import HttpRequest
from django.utils import timezone

from sources.models import Sighting, Source

YIELD_DAYS = 30
# The first that applies, worst first. Each has the tone that it is shown in.
STATES = {
    "Off": (Q(enabled=False), ""),
    "Failing": (Q(failures__gt=0), "bad"),
    "Skipped": (~Q(last_error=""), "warn"),
    "Not polled yet": (Q(last_success_at=None), ""),
    "Working": (Q(enabled=True), "good"),
}
STATE = Case(*(When(condition, then=Value(name)) for name, (condition, _) in STATES.items()))


class HealthFilter(admin.SimpleListFilter):
    title = "health"
    parameter_name = "health"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        return [(name, name) for name in STATES]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(state=self.value()) if self.value() else queryset


@dataclass(frozen=True, slots=True)
class Yield:
    items: int = 0
    stories: int = 0
    approvals: int = 0


def yields(sources: Iterable[Source]) -> dict[int, Yield]:
    """What each has cited lately, in one query. A story counts for every source that cited its lead report."""
    lately = Sighting.objects.filter(source__in=sources, seen_at__gt=timezone.now() - timedelta(days=YIELD_DAYS))
    approved = Q(candidate__story__status__in=("approved", "published"))
    rows = lately.values_list("source").annotate(
        Count("candidate", distinct=True),
        stories=Count("candidate__story", distinct=True),
        approvals=Count("candidate__story", distinct=True, filter=approved),
    )
    return {source: Yield(*counts) for source, *counts in rows}
