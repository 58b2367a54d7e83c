"""The kill switch: a `STOP` file in the home, mirrored in the database for other machines."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from radar_site.core.errors import RadarError
from radar_site.core.leases import this_home
from radar_site.core.models import KillSwitch

_waived = ContextVar("waived", default=False)


class Stopped(RadarError):
    def __init__(self) -> None:
        super().__init__("Radar is stopped by its kill switch. `radar go` starts it again.")


def stop_file() -> Path:
    return settings.RADAR_HOME / "STOP"


def stop() -> None:
    stop_file().touch()
    KillSwitch.load()
    KillSwitch.objects.filter(stopped_at=None).update(stopped_at=timezone.now(), home=this_home())


def go() -> None:
    stop_file().unlink(missing_ok=True)
    # Another home stays named, so that its machine knows to remove its own file.
    KillSwitch.objects.filter(home=this_home()).update(home="")
    KillSwitch.objects.update(stopped_at=None)


def is_stopped() -> bool:
    """Also brings the file and its mirror into step, since either may be changed alone."""
    mirror = KillSwitch.load()
    here, mirrored = stop_file().exists(), mirror.stopped_at is not None
    if mirror.home == this_home() and here != mirrored:
        go()  # The file was removed by hand, or `go` was run on another machine.
        return False
    if here and not mirrored:
        stop()
    return here or mirrored


def check() -> None:
    """Call before every request, paid call, trial and message."""
    if not _waived.get() and is_stopped():
        raise Stopped


@contextmanager
def waived() -> Iterator[None]:
    """Only for the one message that tells the editor of the kill switch itself."""
    token = _waived.set(True)
    try:
        yield
    finally:
        _waived.reset(token)
