"""Named locks that hold across processes and machines, and free themselves when their holder dies."""

import fcntl
import socket
import threading
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from django.conf import settings
from django.db import Error, IntegrityError, connection
from django.utils import timezone

from radar_site.core.errors import RadarError
from radar_site.core.models import Lease

LIFETIME = timedelta(minutes=2)


class Busy(RadarError):
    pass


def this_home() -> str:
    # An SQLite file has one home, also after the folder is moved or the machine renamed.
    return f"{socket.gethostname()}:{settings.RADAR_HOME}" if settings.RADAR_DATABASE_URL else "the only home"


def _lock_file(token: uuid.UUID) -> Path:
    return settings.RADAR_HOME / "locks" / token.hex


def is_alive(lease: Lease) -> bool:
    if lease.home != this_home():
        return lease.expires_at > timezone.now()
    # Here the kernel knows better than the clock: a holder that was killed is gone at once,
    # and one on a laptop that slept past the expiry is not.
    try:
        with _lock_file(lease.token).open() as file:
            fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    except FileNotFoundError:
        pass
    return False


def is_held(name: str) -> bool:
    return any(map(is_alive, Lease.objects.filter(name=name)))


def _take(name: str, token: uuid.UUID) -> bool:
    mine = {"token": token, "home": this_home(), "expires_at": timezone.now() + LIFETIME}
    try:
        lease, created = Lease.objects.get_or_create(name=name, defaults=mine)
    except IntegrityError:  # Another taker won, and had let go again before its row could be read.
        return False
    if created or is_alive(lease):
        return created
    _lock_file(lease.token).unlink(missing_ok=True)
    # Matching the dead holder's token lets only one of several takers win.
    return bool(Lease.objects.filter(name=name, token=lease.token).update(**mine))


def _renew(token: uuid.UUID, released: threading.Event) -> None:
    while not released.wait(LIFETIME.total_seconds() / 6):
        with suppress(Error):  # The database may be back before the lease runs out.
            Lease.objects.filter(token=token).update(expires_at=timezone.now() + LIFETIME)
        connection.close()


@contextmanager
def held(name: str, *, wait: float = 0) -> Iterator[None]:
    """Hold the lock for the block. Raises `Busy` if it is still taken after `wait` seconds."""
    token, released, deadline = uuid.uuid4(), threading.Event(), time.monotonic() + wait
    path = _lock_file(token)
    path.parent.mkdir(exist_ok=True)
    with path.open("w") as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX)
            while not _take(name, token):
                if time.monotonic() >= deadline:
                    raise Busy(f"Another {name} is already running. Try again when it has finished.")
                time.sleep(0.25)
            threading.Thread(target=_renew, args=(token, released), daemon=True).start()
            yield
        finally:
            released.set()
            path.unlink(missing_ok=True)
            Lease.objects.filter(token=token).delete()


def sweep() -> None:
    """Forget the leases of holders that died."""
    for lease in Lease.objects.all():
        if not is_alive(lease):
            _lock_file(lease.token).unlink(missing_ok=True)
            Lease.objects.filter(token=lease.token).delete()
