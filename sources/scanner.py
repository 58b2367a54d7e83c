"""Poll many sources at once: a lane for each host, and their results stored in batches."""

import time
from collections import defaultdict
from contextlib import closing
from datetime import datetime, timedelta
from itertools import islice

from django.utils import timezone

from radar_site.core import killswitch
from radar_site.core.fetch.crawling import Crawl, Lane, host_of
from sources import hosts
from sources.identity import digest
from sources.models import Source, SourceQuerySet
from sources.polling import LONGEST_PAUSE, Outcome, Pace, kind_of, poll
from sources.recording import Report, record
from sources.store import bulk

TICK = 0.25  # Seconds between looks at the kill switch and at hosts that another scan holds.
SMALLEST_BATCH, LARGEST_BATCH = 1_000, 4_000  # Items.
BATCH_SECONDS = 1
PATIENCE = 120  # Seconds to wait, with nothing else to do, for another scan's hosts.
# After this many failures in a row to connect, a host's other sources fail without waiting their turn to.
MOST_UNREACHABLE = 3

Plan = dict[str, dict[int, datetime | None]]  # For each host, its sources and when each was last polled.


def _host_key(source: Source) -> str:
    try:
        return digest(host_of(kind_of(source).request(source).url) or source.kind)
    except Exception:  # noqa: BLE001 - Its poll meets the same error, and records it.
        return digest("")


def plan(sources: SourceQuerySet) -> Plan:
    by_host: Plan = defaultdict(dict)
    for source in sources:
        by_host[_host_key(source)][source.pk] = source.last_polled_at
    # The longest lanes start first, so that none is left running alone at the end. Equal ones go by their digests,
    # so that no pattern in the user's list can give one half of a scan the heavy feeds.
    return dict(sorted(by_host.items(), key=lambda host: (-len(host[1]), host[0])))


class Scanner:
    def __init__(self, sources: SourceQuerySet, waiting: Plan, claimant: str, *, obey_holds: bool) -> None:
        self.sources, self.waiting, self.claimant, self.obey_holds = sources, waiting, claimant, obey_holds
        self.report, self.crawl = Report(), Crawl()
        self.outcomes: list[Outcome] = []
        self.finished_hosts: list[str] = []
        self.unsaved_items = 0

    def run(self) -> Report:
        hosts.register(self.waiting)
        bulk.widen_cache()
        next_claim, next_save, give_up = 0.0, time.monotonic() + BATCH_SECONDS, time.monotonic() + PATIENCE
        try:
            with closing(self.crawl):
                while self.crawl or (self.waiting and time.monotonic() < give_up):
                    if self.waiting and self.crawl.room and (time.monotonic() > next_claim or self.crawl.room > 16):
                        self._start_lanes()
                        next_claim = time.monotonic() + TICK / 5
                    if self.crawl:
                        give_up = time.monotonic() + PATIENCE
                    if self.crawl or self.waiting:
                        self.crawl.advance(TICK)
                    if self._batch_is_full() or time.monotonic() > next_save:
                        self._save()
                        next_save = time.monotonic() + BATCH_SECONDS
        except (killswitch.Stopped, KeyboardInterrupt):
            self._save()
            raise
        self._save()
        self.report.postponed += sum(map(len, self.waiting.values()))
        return self.report

    def _start_lanes(self) -> None:
        keys = list(islice(self.waiting, self.crawl.room))
        won = hosts.claim(keys, self.claimant)
        planned = {key: self.waiting.pop(key) for key in keys}
        if len(won) < len(keys):
            hosts.free_abandoned()
            self.waiting |= {key: planned[key] for key in keys if key not in won}
        # Read again under the claim: another scan may have polled them since this one made its plan.
        current = self.sources.in_bulk([pk for key in won for pk in planned[key]])
        for key, quiet_until in won.items():
            sources = [
                current[pk] for pk, then in planned[key].items() if pk in current and current[pk].last_polled_at == then
            ]
            pace, hold = Pace(), (quiet_until - timezone.now()).total_seconds()
            if self.obey_holds or hold <= LONGEST_PAUSE:
                pace.hold(hold)
            self.crawl.start(self._lane(key, sources, pace))

    def _lane(self, key: str, sources: list[Source], pace: Pace) -> Lane:
        # Those that failed last time go last, where their slowness holds up no others.
        sources.sort(key=lambda source: (source.failures, source.next_poll_at, source.pk))
        unreachable: list[Outcome] = []
        for place, source in enumerate(sources):
            if pace.wait > LONGEST_PAUSE:
                self._postpone(sources[place:], pace)
                break
            if len(unreachable) >= MOST_UNREACHABLE and source.kind == unreachable[-1].source.kind:
                outcome = Outcome(source, error=unreachable[-1].error)
            else:
                outcome = yield from poll(source, pace)
                unreachable = [*unreachable, outcome] if outcome.unreachable else []
            self.outcomes.append(outcome)
            self.unsaved_items += len(outcome.items)
            if pace.wait:
                hosts.keep_quiet(key, timezone.now() + timedelta(seconds=pace.wait))
        self.finished_hosts.append(key)

    def _postpone(self, sources: list[Source], pace: Pace) -> None:
        until = timezone.now() + timedelta(seconds=pace.wait)
        Source.objects.filter(pk__in=[source.pk for source in sources]).update(next_poll_at=until)
        self.report.postponed += len(sources)

    def _batch_is_full(self) -> bool:
        # A commit rewrites each index page that it touched, so as the indexes grow, commits must become fewer.
        return self.unsaved_items >= min(max(SMALLEST_BATCH, self.report.new // 5), LARGEST_BATCH)

    def _save(self) -> None:
        outcomes, self.outcomes, self.unsaved_items = self.outcomes, [], 0
        if outcomes:
            record(outcomes, self.report)
        # Only now, or another scan would find these sources still due.
        hosts.release(self.finished_hosts, self.claimant)
        self.finished_hosts = []
