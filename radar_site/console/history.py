"""Totals over the run history, as charts. None of them names a story, a source or a tool."""

from collections import defaultdict
from datetime import date, timedelta
from statistics import mean

from django.conf import settings
from django.db.models import Count, Q, Sum
from django.utils import dateformat, timezone

from radar_site.console import charts
from radar_site.console.templatetags.console import dollars, duration
from radar_site.core.models import Run, Spend
from sources.models import Candidate
from stories.models import Story

FUNNEL_DAYS, SPEND_DAYS, WEEKS = 7, 14, 12


def _label(day: date) -> str:
    return dateformat.format(day, "j M")


def _monday(day: date) -> date:
    return day - timedelta(days=day.weekday())


def _mondays() -> list[date]:
    return [_monday(timezone.localdate()) - timedelta(weeks=back) for back in reversed(range(WEEKS))]


def funnel() -> list[charts.Bar]:
    since = timezone.now() - timedelta(days=FUNNEL_DAYS)
    stories = Story.objects.filter(created_at__gte=since).aggregate(
        Kept=Count("pk"),
        Picks=Count("pk", filter=Q(is_pick=True)),
        Approved=Count("pk", filter=Q(status__in=[Story.Status.APPROVED, Story.Status.PUBLISHED])),
        Published=Count("pk", filter=Q(status=Story.Status.PUBLISHED)),
    )
    return charts.funnel({"Scanned": Candidate.objects.filter(first_seen_at__gte=since).count(), **stories})


def daily_spend() -> charts.Columns:
    days = [timezone.localdate() - timedelta(days=back) for back in reversed(range(SPEND_DAYS))]
    rows = Spend.objects.filter(day__gte=days[0]).values_list("day", "role").annotate(Sum("usd"))
    spent = {(day, role): float(usd) for day, role, usd in rows}
    stacks = {_label(day): [spent.get((day, role), 0) for role in Spend.Role.values] for day in days}
    return charts.columns(stacks, dollars, limit=float(settings.RADAR_DAILY_BUDGET_USD))


def weekly_cost() -> charts.Columns:
    spent = dict.fromkeys(_mondays(), 0.0)
    days = Spend.objects.filter(day__range=(min(spent), timezone.localdate()))
    for day, usd in days.values_list("day").annotate(Sum("usd")):
        spent[_monday(day)] += float(usd)
    return charts.columns({_label(monday): [usd] for monday, usd in spent.items()}, dollars)


def weekly_run_time() -> charts.Columns:
    """The mean length of each week's cycles."""
    cycles = Run.objects.filter(kind=Run.Kind.CYCLE, started_at__gte=timezone.now() - timedelta(weeks=WEEKS))
    lengths = defaultdict(list)
    for start, end in cycles.values_list("started_at", "finished_at"):
        if end:
            lengths[_monday(timezone.localdate(start))].append((end - start).total_seconds())
    return charts.columns({_label(monday): [mean(lengths[monday] or [0])] for monday in _mondays()}, duration)
