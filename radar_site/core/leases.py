"""Named locks that hold across processes and machines, and outlive a dead holder only briefly."""

import os
import socket
import threading
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta

import psutil
from django.db import Error, connection
from django.utils import timezone

from radar_site.core.errors import RadarError
from radar_site.core.models import Lease

LIFETIME = timedelta(minutes=2)


class Busy(RadarError):
    pass


def _is_alive(lease: Lease) -> bool:
    if lease.expires_at <= timezone.now():
        return False
    if lease.machine != socket.gethostname():
        return True
    try:
        return psutil.Process(lease.pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def is_held(name: str) -> bool:
    return any(map(_is_alive, Lease.objects.filter(name=name)))


def _take(name: str, token: uuid.UUID) -> bool:
    mine = {"token": token, "machine": socket.gethostname(), "pid": os.getpid()}
    lease, created = Lease.objects.get_or_create(name=name, defaults={**mine, "expires_at": timezone.now() + LIFETIME})
    if created or _is_alive(lease):
        return created
    # Matching the dead holder's token lets only one of several takers win.
    return bool(Lease.objects.filter(name=name, token=lease.token).update(**mine, expires_at=timezone.now() + LIFETIME))


def _renew(token: uuid.UUID, released: threading.Event) -> None:
    while not released.wait(LIFETIME.total_seconds() / 6):
        with suppress(Error):  # The database may be back before the lease runs out.
            Lease.objects.filter(token=token).update(expires_at=timezone.now() + LIFETIME)
        connection.close()


@contextmanager
def held(name: str) -> Iterator[None]:
    """Hold the lock for the block, or raise `Busy` at once."""
    token, released = uuid.uuid4(), threading.Event()
    if not _take(name, token):
        raise Busy(f"Another {name} is already running. Try again when it has finished.")
    threading.Thread(target=_renew, args=(token, released), daemon=True).start()
    try:
        yield
    finally:
        released.set()
        Lease.objects.filter(token=token).delete()
