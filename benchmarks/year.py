"""A year and more on a simulated clock, through the real schedule and pipeline: one digest a period, in bounded space.

    python -m benchmarks.year [--period week] [--days 365]

It ticks every 30 minutes through the small hours, where the cycle and the clock changes fall, and twice more a day.
"""

import argparse
import logging
import sys
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from zoneinfo import ZoneInfo

import time_machine

from benchmarks import harness
from tests.operations.outside import Outside

ZONE = ZoneInfo("Europe/Helsinki")  # Where the clocks change at 03:00 itself.
FIRST_DAY = date(2027, 1, 2)
TICKS_UTC = [0, 0.5, 1, 1.5, 2, 10, 18]
ITEMS_A_DAY, READERS = 60, 20


def work() -> None:
    """One tick, and the jobs that it queues."""
    from django_q.models import OrmQ

    from radar_site.console import schedule
    from radar_site.core import jobs

    schedule.tick()
    while queued := OrmQ.objects.order_by("pk").first():
        arguments = queued.task["args"]
        queued.delete()
        jobs.run(*arguments)


def megabytes() -> float:
    from django.db import connection

    used, free, size = (
        connection.cursor().execute(f"PRAGMA {name}").fetchone()[0]
        for name in ("page_count", "freelist_count", "page_size")
    )
    return (used - free) * size / 1e6


def live(outside: Outside, clock, days: int) -> list[float]:
    """Gives the database's size after each day."""
    sizes = []
    for day in range(days):
        midnight = datetime.combine(FIRST_DAY + timedelta(days=day), datetime.min.time(), UTC)
        outside.add_news(tools=2, noise=ITEMS_A_DAY - 2)
        for hours in TICKS_UTC:
            clock.move_to(midnight + timedelta(hours=hours, seconds=1))
            work()
        sizes.append(megabytes())
    return sizes


def audit(days: int, sizes: list[float], home) -> bool:
    from digests.models import Digest
    from radar_site.core.models import Event, Preferences, Run

    preferences, lived = Preferences.load(), [FIRST_DAY + timedelta(days=day) for day in range(days)]
    ends = [day for day in lived if preferences.period_end(day) == day]
    published = Counter(Digest.objects.public().filter(date__gte=FIRST_DAY).values_list("date", flat=True))
    cycles = Counter(
        slot.astimezone(ZONE).date() for slot in Run.objects.exclude(slot=None).values_list("slot", flat=True)
    )
    briefs = {path.name[:10] for path in home.glob("briefs/*_radar.md")}
    broken = {
        "days without exactly one cycle": sum(cycles[day] != 1 for day in lived),
        "periods without exactly one digest": sum(published[day] != 1 for day in ends)
        + len(published.keys() - set(ends)),
        "periods without a brief": sum(str(day) not in briefs for day in ends),
        "failed runs and jobs": Run.objects.filter(status="failed").count()
        + Event.objects.filter(level="error").count(),
    }
    print(f"{days} days, {len(ends)} periods, {days * ITEMS_A_DAY:,} items.")
    for promise, times in broken.items():
        harness.report(promise, times, "", at_most=0)
    for quarter in range(1, 5):
        harness.report(f"the database after {days * quarter // 4} days", sizes[days * quarter // 4 - 1], "MB")
    last = days // 4
    growth = (sizes[-1] - sizes[-last - 1]) * 1e6 / (last * ITEMS_A_DAY)
    harness.report("growth in the last quarter, for each item seen", growth, "bytes")
    return not any(broken.values())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--period", choices=["day", "week"], default="day")
    parser.add_argument("--days", type=int, default=365)
    options = parser.parse_args()
    with Outside() as outside:
        home = harness.start_django(**outside.env, RADAR_EMBEDDINGS="0")
        logging.disable(logging.INFO)
        from benchmarks import newsletter

        with time_machine.travel(datetime.combine(FIRST_DAY, datetime.min.time(), UTC)) as clock:
            newsletter.set_up(outside, READERS, time_zone=ZONE.key, period=options.period)
            sys.exit(not audit(options.days, live(outside, clock, options.days), home))


if __name__ == "__main__":
    main()
