import calendar
from datetime import date, time, timedelta
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator
from django.db import models
from django.utils import timezone

from radar_site.core.models.singleton import Singleton

# Listing them walks the disk.
time_zones = cache(available_timezones)


def validate_time_zone(name: str) -> None:
    if name not in time_zones():
        raise ValidationError("Choose a time zone such as Europe/Lisbon.")


class Preferences(Singleton):
    class Period(models.TextChoices):
        DAY = "day", "A day"
        WEEK = "week", "A week"

    time_zone = models.CharField(max_length=64, default="UTC", validators=[validate_time_zone])
    cycle_time = models.TimeField("run the cycle at", default=time(3))
    cycles_per_day = models.PositiveSmallIntegerField(default=1, choices=[(n, str(n)) for n in (1, 2, 3, 4, 6)])
    period = models.CharField("a digest covers", max_length=4, choices=Period, default=Period.DAY)
    week_ends_on = models.PositiveSmallIntegerField(choices=list(enumerate(calendar.day_name)), default=4)
    tier_a_minutes = models.PositiveIntegerField(
        "minutes between polls, tier A", default=20, validators=[MinValueValidator(5)]
    )
    tier_b_minutes = models.PositiveIntegerField(
        "minutes between polls, tier B", default=180, validators=[MinValueValidator(5)]
    )
    public_run_totals = models.BooleanField("show the run history's totals in public", default=False)
    seeded_at = models.DateTimeField(null=True, editable=False)
    onboarded_at = models.DateTimeField(null=True, editable=False)

    class Meta:
        verbose_name = verbose_name_plural = "preferences"

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)

    @property
    def period_length(self) -> timedelta:
        return timedelta(days=7 if self.period == self.Period.WEEK else 1)

    def today(self) -> date:
        return timezone.localdate(timezone=self.zone)

    def period_end(self, day: date) -> date:
        """The last day of the digest period that holds `day`."""
        if self.period == self.Period.DAY:
            return day
        return day + timedelta(days=(self.week_ends_on - day.weekday()) % 7)
