"""The one way to hand work to django-q, and the record of which workers are taking it."""

import logging
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.module_loading import import_string
from django_q.tasks import async_task

from radar_site.core import killswitch, leases, runlog
from radar_site.core.errors import RadarError
from radar_site.core.models import Event, Heartbeat, Lease

logger = logging.getLogger("radar")


def path_of(job: Callable[..., object]) -> str:
    return f"{job.__module__}.{job.__name__}"


def enqueue(job: Callable[..., object] | str, *args: int | str) -> None:
    """Hand a module-level function, or its dotted path, to the workers. It may run twice.

    The queue is a table, so a job commits or rolls back with the caller's transaction.
    """
    async_task(path_of(run), job if isinstance(job, str) else path_of(job), *args)


def key_mark() -> str:
    return salted_hmac("heartbeat", "", algorithm="sha256").hexdigest()[:16]


def beat() -> None:
    seen = {"seen_at": timezone.now(), "key_mark": key_mark()}
    Heartbeat.objects.update_or_create(home=leases.this_home(), defaults=seen)


def run(path: str, *args: int | str) -> None:
    """What a worker does with every job. The schedule's tick makes that a heartbeat each minute."""
    beat()
    with leases.held(f"job {uuid.uuid4()}"), recording_faults(path):
        import_string(path)(*args)


@contextmanager
def recording_faults(path: str) -> Iterator[None]:
    try:
        yield
    except killswitch.Stopped:
        logger.info("%s was not done: the kill switch is on.", path)
    except RadarError as error:
        runlog.note(None, str(error), Event.Level.ERROR)
    except Exception as error:
        logger.exception("The job %s failed.", path)
        runlog.note(None, f"The job {path} failed: {type(error).__name__}: {error}", Event.Level.ERROR)


def in_progress() -> QuerySet[Lease]:
    """One lease for each job under way. Busy workers take no heartbeat, and are not stalled for that."""
    return Lease.objects.filter(name__startswith="job ", expires_at__gt=timezone.now())
