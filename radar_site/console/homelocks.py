"""Locks on the home itself, for what can't rely on the database. The kernel frees them when their holder dies."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings

from radar_site.core.errors import RadarError


@contextmanager
def held(name: str, *, shared: bool = False, refusal: str = "") -> Iterator[None]:
    """Waits for the lock, unless there is a `refusal` to raise."""
    with (settings.RADAR_HOME / f"{name}.lock").open("w") as file:
        try:
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (fcntl.LOCK_NB if refusal else 0))
        except BlockingIOError:
            raise RadarError(refusal) from None
        try:
            yield
        finally:
            fcntl.flock(file, fcntl.LOCK_UN)  # Closing is not enough while a forked child is still dying.
