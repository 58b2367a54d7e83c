"""The daily and monthly caps. A call's worst case is reserved under a lock before the call is made."""

import calendar
from datetime import date, timedelta
from decimal import Decimal

from django.conf import settings
from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from radar_site.core.claude.errors import Lost, OverBudget
from radar_site.core.models import ClaudeSettings, Preferences, Spend

# Triage runs all day, so it is held to a share, and the rest is there when the writing starts.
TRIAGE_SHARE = Decimal("0.3")
# About what one draft reserves. With less than this left, nothing more gets written.
SMALLEST_USEFUL_USD = Decimal("0.055")
REPLIES_KEPT = timedelta(days=60)


def _spent(**which: object) -> Decimal:
    return Spend.objects.filter(**which).aggregate(usd=Sum("usd"))["usd"] or Decimal(0)


def _own_cap(day: date) -> Decimal:
    percent = ClaudeSettings.load().weekend_percent if day.weekday() >= calendar.FRIDAY else 100
    return settings.RADAR_DAILY_BUDGET_USD * percent / 100


def _cap(day: date) -> Decimal:
    """The day's own cap, or what the month has left for it."""
    month_left = settings.RADAR_MONTHLY_BUDGET_USD - _spent(day__gte=day.replace(day=1), day__lt=day)
    return max(min(_own_cap(day), month_left), Decimal(0))


def today() -> tuple[Decimal, Decimal]:
    """(spent, cap)"""
    day = Preferences.load().today()
    return _spent(day__gte=day), _cap(day)


def this_month() -> tuple[Decimal, Decimal]:
    """(spent, cap)"""
    return _spent(day__gte=Preferences.load().today().replace(day=1)), settings.RADAR_MONTHLY_BUDGET_USD


def exhausted() -> bool:
    """Whether spending has used up a cap. A cap of zero is a choice, and no news."""
    spent, cap = today()
    return cap - spent < SMALLEST_USEFUL_USD and bool(this_month()[0] and _own_cap(Preferences.load().today()))


def _check_room(spend: Spend, claude: ClaudeSettings) -> None:
    day, cap = spend.day, _cap(spend.day)
    if _spent(day__gte=day) + spend.usd > cap or not _own_cap(day):
        month_spent, month_cap = this_month()
        if month_spent + spend.usd > month_cap:
            raise OverBudget(f"This month's Claude budget of ${month_cap:.2f} has no room for more.")
        raise OverBudget(f"Today's Claude budget of ${cap:.2f} has no room for more.")
    if spend.role == Spend.Role.TRIAGE and _spent(day=day, role=spend.role) + spend.usd > cap * TRIAGE_SHARE:
        raise OverBudget(f"Triage has had its share of today's Claude budget of ${cap:.2f}; the rest is for writing.")
    searched = Spend.objects.filter(day=day).aggregate(n=Sum("searches"))["n"] or 0
    if spend.searches and searched + spend.searches > claude.searches_per_day:
        raise OverBudget("Today's web searches are used up.")


def reserve(spend: Spend) -> None:
    """Save a call's row, at its worst case, if the caps allow it and nobody has asked the same."""
    ClaudeSettings.load()
    with transaction.atomic():
        # Workers queue on this row in PostgreSQL. SQLite locks the whole database as the transaction begins.
        claude = ClaudeSettings.objects.select_for_update().get()
        if Spend.objects.filter(key=spend.key).exists():
            raise Lost
        spend.day = Preferences.load().today()
        _check_room(spend, claude)
        spend.save()


def prune() -> None:
    """Drop old replies. Their rows stay, as the record of what was spent."""
    Spend.objects.filter(created_at__lt=timezone.now() - REPLIES_KEPT).exclude(key="").update(reply="", key="")
