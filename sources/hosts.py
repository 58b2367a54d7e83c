"""Claims on hosts. Only the scan that holds a host's row polls its sources, on any machine."""

import uuid
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from datetime import datetime

from django.db import transaction

from radar_site.core import leases
from sources.models import Host


@contextmanager
def claimant() -> Iterator[str]:
    """A name to claim under. Its claims end with the block, or with the process."""
    name = f"scan {uuid.uuid4()}"
    with leases.held(name):
        try:
            yield name
        finally:
            Host.objects.filter(claimed_by=name).update(claimed_by="")


def register(keys: Collection[str]) -> None:
    missing = set(keys) - set(Host.objects.values_list("pk", flat=True))
    Host.objects.bulk_create([Host(key) for key in sorted(missing)], ignore_conflicts=True)


def free_abandoned() -> None:
    for name in Host.objects.exclude(claimed_by="").values_list("claimed_by", flat=True).distinct():
        if not leases.is_held(name):
            Host.objects.filter(claimed_by=name).update(claimed_by="")


def claim(keys: Collection[str], name: str) -> dict[str, datetime]:
    """Those of the hosts that were free, each with the time before which it must be left alone."""
    with transaction.atomic():
        # Skipping locked rows keeps two scans that claim in different orders from deadlocking.
        free = Host.objects.select_for_update(skip_locked=True).filter(pk__in=keys, claimed_by="")
        won = dict(free.values_list("pk", "quiet_until"))
        Host.objects.filter(pk__in=won).update(claimed_by=name)
    return won


def keep_quiet(key: str, until: datetime) -> None:
    Host.objects.filter(pk=key).update(quiet_until=until)


def release(keys: Collection[str], name: str) -> None:
    Host.objects.filter(pk__in=keys, claimed_by=name).update(claimed_by="")
