"""Handing things to outputs: a row for each, claimed before it is sent, and retried by its output's policy."""

import hashlib
import logging
import uuid
from contextlib import nullcontext, suppress
from datetime import timedelta
from typing import Any

from django.db.models import F, Q, QuerySet
from django.utils import timezone

from digests.models import Digest, Dispatch, Publication
from digests.outputs import OUTPUTS
from digests.outputs.outcomes import Later, Uncertain
from radar_site.core import killswitch, leases
from radar_site.core.errors import RadarError
from radar_site.core.jobs import enqueue
from radar_site.core.models import Event
from radar_site.core.redaction import redact
from radar_site.core.runlog import note
from radar_site.core.text import one_line

logger = logging.getLogger("radar")
Output, Status = Dispatch.Output, Dispatch.Status

EDITORS_CHANNELS = (Output.MAIL, Output.SLACK, Output.WEBHOOK, Output.MEMORY)


def _queue(outputs: tuple[str, ...], key: str, **fields: Any) -> int:
    """Gives the number of outputs that are on and have not had this key."""
    publication, queued = Publication.load(), 0
    for output in outputs:
        if OUTPUTS[output].is_on(publication):
            hashed = hashlib.sha256(key.encode()).hexdigest()
            if Dispatch.objects.get_or_create(output=output, key=hashed, defaults=fields)[1]:
                enqueue(send_due, str(output))
                queued += 1
    return queued


def to_editor(key: str, **fields: Any) -> int:
    return _queue(EDITORS_CHANNELS, key, **fields)


def digest_changed(digest: Digest) -> None:
    """It was published, corrected or withdrawn. Each of these outputs writes it as it stands when its turn comes."""
    change, fields = uuid.uuid4().hex, {"kind": Dispatch.Kind.DIGEST, "digest": digest}
    _queue((Output.FOLDER, Output.STATIC_SITE), change, subject=str(digest), **fields)
    if digest.status == Digest.Status.PUBLISHED:
        _queue((Output.PULL_REQUEST,), change, subject=str(digest), **fields)
        for entry in digest.entries.exclude(feature=""):
            _queue((Output.PULL_REQUEST,), f"{change}:{entry.pk}", subject=entry.title, entry=entry, **fields)


def _due() -> QuerySet[Dispatch]:
    rows = Dispatch.objects.filter(Q(status=Status.PENDING, due_at__lte=timezone.now()) | Q(status=Status.SENDING))
    return rows.filter(despite_stop=True) if killswitch.is_stopped() else rows


def _finish(dispatch: Dispatch, status: str, result: str) -> None:
    result = one_line(redact(result))[:1000]
    Dispatch.objects.filter(pk=dispatch.pk).update(status=status, result=result, finished_at=timezone.now())
    if status != Status.SENT:
        note(None, f"{dispatch} ended as {status}. {result}", Event.Level.WARNING)


def _retry_later(dispatch: Dispatch, reason: str, seconds: float = 0) -> None:
    waits = OUTPUTS[dispatch.output].retry_minutes
    if dispatch.attempts >= len(waits):
        _finish(dispatch, Status.FAILED, f"{reason} Radar gave up after {dispatch.attempts + 1} tries.")
        return
    wait = max(timedelta(minutes=waits[dispatch.attempts]), timedelta(seconds=seconds))
    Dispatch.objects.filter(pk=dispatch.pk).update(
        status=Status.PENDING, attempts=F("attempts") + 1, due_at=timezone.now() + wait, result=redact(reason)
    )


def _lost_track(dispatch: Dispatch, reason: str) -> None:
    if OUTPUTS[dispatch.output].repeatable:
        _retry_later(dispatch, reason)
    else:
        _finish(dispatch, Status.UNKNOWN, reason)


def _send(dispatch: Dispatch) -> None:
    row, output, publication = Dispatch.objects.filter(pk=dispatch.pk), OUTPUTS[dispatch.output], Publication.load()
    if not row.filter(status=Status.PENDING).update(status=Status.SENDING):
        return
    try:
        if not output.is_on(publication):
            raise RadarError("This output has been switched off.")
        with killswitch.waived() if dispatch.despite_stop else nullcontext():
            killswitch.check()
            _finish(dispatch, Status.SENT, output.send(dispatch, publication))
    except killswitch.Stopped:
        row.update(status=Status.PENDING)
        raise
    except Later as error:
        _retry_later(dispatch, str(error), error.seconds)
    except Uncertain as error:
        _lost_track(dispatch, str(error))
    except RadarError as error:
        _finish(dispatch, Status.FAILED, str(error))
    except Exception as error:
        logger.exception("%s failed.", dispatch)
        _lost_track(dispatch, f"{type(error).__name__}: {error}")


def send_due(output: str) -> None:
    """A job. An output has one worker at a time, which keeps its order and its files whole."""
    with suppress(leases.Busy, killswitch.Stopped), leases.held(f"{output} output"):
        while dispatch := _due().filter(output=output).order_by("id").first():
            if dispatch.status == Status.SENDING:
                _lost_track(dispatch, "Radar stopped while sending this. It may have arrived.")
            else:
                _send(dispatch)


def resume() -> None:
    for output in _due().order_by().values_list("output", flat=True).distinct():
        enqueue(send_due, output)


def retry(dispatch: Dispatch) -> None:
    ended = Dispatch.objects.filter(pk=dispatch.pk, status__in=(Status.FAILED, Status.UNKNOWN, Status.PENDING))
    if not ended.update(status=Status.PENDING, attempts=0, due_at=timezone.now(), finished_at=None):
        raise RadarError("This has been sent, or is being sent now.")
    enqueue(send_due, dispatch.output)
