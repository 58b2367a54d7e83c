"""The job that mails a digest, one claimed row at a time."""

import logging
import time
from contextlib import suppress
from datetime import datetime, timedelta

from django.core.mail.backends.base import BaseEmailBackend
from django.db import OperationalError, transaction
from django.db.models import F, Min, Q, QuerySet
from django.utils import timezone

from digests import editions, mail, notices
from digests.mail import letters, transport
from digests.mail.transport import Deferred, MailError, Outage, Rejected, Uncertain
from digests.models import Delivery, Digest, Publication, Subscriber
from radar_site.core import killswitch, leases
from radar_site.core.jobs import enqueue
from radar_site.core.redaction import redact
from radar_site.core.runlog import note
from radar_site.core.text import one_line

logger = logging.getLogger("radar")
Status = Delivery.Status

LEASE = "mailing"
# A job gives its worker back this soon, so that a long list holds up neither other jobs nor a shutdown.
SHIFT = timedelta(seconds=15)
LONGEST_SLEEP = timedelta(seconds=5)
TICK = timedelta(minutes=1)  # How often the scheduler looks for mail that is due.
# After each outage in a row. One more pauses the mail.
OUTAGE_WAITS = [timedelta(minutes=minutes) for minutes in (0, 1, 5, 15)]
MOST_ERRORS = len(OUTAGE_WAITS) + 1
MOST_DEAD_MAILBOXES = 50  # An old list has runs of them, as when a company closes.
DEFERRAL_WAIT, MOST_DEFERRALS = timedelta(minutes=15), 4


def due() -> QuerySet[Digest]:
    return Digest.objects.filter(mail_status=Digest.Mail.SENDING, mail_due_at__lte=timezone.now() + LONGEST_SLEEP)


def _update(digest: Digest, **fields: object) -> bool:
    """Unless the editor has paused it in the meantime."""
    for name, value in fields.items():
        setattr(digest, name, value)
    return bool(Digest.objects.filter(pk=digest.pk, mail_status=Digest.Mail.SENDING).update(**fields))


@transaction.atomic
def _pause(digest: Digest, reason: str) -> None:
    if _update(digest, mail_status=Digest.Mail.PAUSED, mail_note=reason):
        advice = "Those who are still waiting get it when you resume the mail in the console."
        key = f"paused:{digest.pk}:{timezone.now()}"
        notices.tell_editor(key, f"The mail of the digest of {digest.slug} is paused", f"{reason}\n\n{advice}")


def _count_error(digest: Digest, error: MailError) -> None:
    errors = digest.mail_errors + 1
    _update(digest, mail_errors=errors, mail_note=str(error))
    if errors >= (MOST_DEAD_MAILBOXES if error.blames_mailbox else MOST_ERRORS):
        _pause(digest, f"There were {errors} errors in a row. {error}")


def _deliver(digest: Digest, row: Delivery, letter: letters.Letter, connection: BaseEmailBackend) -> None:
    """An outage or a broken line is recorded on the row and raised, since the connection is of no more use."""
    mine, now = Delivery.objects.filter(pk=row.pk), timezone.now()
    message = letter.to(row.subscriber.email, row.subscriber.token)
    if not mine.filter(status=Status.PENDING).update(
        status=Status.SENDING, attempted_at=now, attempts=F("attempts") + 1
    ):
        return
    try:
        transport.send(connection, message)
    except (Outage, Uncertain) as error:
        mine.update(status=Status.PENDING if isinstance(error, Outage) else Status.UNKNOWN, error=str(error))
        raise
    except (Deferred, Rejected) as error:
        again = isinstance(error, Deferred) and row.attempts + 1 < MOST_DEFERRALS
        mine.update(status=Status.PENDING if again else Status.FAILED, due_at=now + DEFERRAL_WAIT, error=str(error))
        if not row.attempts:  # A few full mailboxes that are tried again are no sign of trouble.
            _count_error(digest, error)
    else:
        mine.update(status=Status.SENT, error="")
        if digest.mail_errors or digest.mail_note:
            _update(digest, mail_errors=0, mail_note="")


def _next_row(digest: Digest) -> Delivery | None:
    """Read afresh for each message, so that a pause, a withdrawal or an unsubscription takes hold at once."""
    ready = Q(due_at=None) | Q(due_at__lte=timezone.now())
    rows = digest.deliveries.filter(ready, status=Status.PENDING, digest__mail_status=Digest.Mail.SENDING)
    return rows.select_related("subscriber").order_by("attempts", "id").first()


def _work_shift(digest: Digest, letter: letters.Letter, gap: timedelta, end: datetime) -> None:
    # A slow rate is served by the scheduler's tick, so it may make up for the wait.
    slack = TICK if gap > LONGEST_SLEEP else timedelta()
    turn = digest.mail_due_at
    try:
        with transport.connected() as connection:
            while (now := timezone.now()) < end and turn - now <= LONGEST_SLEEP:
                time.sleep(max((turn - now).total_seconds(), 0))
                killswitch.check()
                if not (row := _next_row(digest)):
                    break
                if row.subscriber.status != Subscriber.Status.ACTIVE:
                    digest.deliveries.filter(pk=row.pk).update(status=Status.CANCELLED, error="They have left.")
                    continue
                turn = max(turn, now - slack) + gap
                _deliver(digest, row, letter, connection)
    except (Outage, Uncertain) as error:
        _count_error(digest, error)
        turn = max(turn, timezone.now() + OUTAGE_WAITS[min(digest.mail_errors, len(OUTAGE_WAITS)) - 1])
    finally:
        _update(digest, mail_due_at=turn)


@transaction.atomic
def _settle(digest: Digest) -> None:
    # Locked, so that rows which the editor is putting back are either seen here or restart the mail.
    digest.refresh_from_db(from_queryset=Digest.objects.select_for_update())
    if digest.status == Digest.Status.WITHDRAWN:
        digest.deliveries.filter(status=Status.PENDING).update(status=Status.CANCELLED, error="It was withdrawn.")
    waiting = digest.deliveries.filter(status__in=Delivery.OPEN)
    if not waiting.exists():
        if _update(digest, mail_status=Digest.Mail.SENT, mail_note=""):
            note(None, f"Finished mailing the digest of {digest.slug}.")
    elif not waiting.filter(due_at=None).exists():
        _update(digest, mail_due_at=max(digest.mail_due_at, waiting.aggregate(first=Min("due_at"))["first"]))


def _send(digest: Digest, end: datetime) -> None:
    # Only the holder of the lease sends, so these were left by a worker that died.
    digest.deliveries.filter(status=Status.SENDING).update(
        status=Status.UNKNOWN, error="Radar stopped while sending this. It may have arrived."
    )
    if digest.status == Digest.Status.PUBLISHED and _next_row(digest):
        publication = Publication.load()
        letter = letters.digest(editions.public(digest), publication)
        if obstacle := mail.obstacle(publication):
            _pause(digest, obstacle)
        elif link := letter.loopback_link():
            _pause(digest, f"It links to {link}, which would lead each reader to their own machine. Correct it.")
        else:
            _work_shift(digest, letter, timedelta(hours=1) / publication.mails_per_hour, end)
    _settle(digest)


def _send_or_pause(digest: Digest) -> None:
    """A digest that makes the job throw would otherwise be tried each minute, unseen, ahead of all later ones."""
    try:
        _send(digest, timezone.now() + SHIFT)
    except (killswitch.Stopped, OperationalError):  # These pass, and the scheduler starts the job again.
        raise
    except Exception as error:
        logger.exception("Mailing the digest of %s failed.", digest.slug)
        _pause(digest, one_line(redact(f"{type(error).__name__}: {error}")))


def send_due() -> None:
    with suppress(leases.Busy, killswitch.Stopped):
        with leases.held(LEASE):
            # One digest a shift, so that two share the editor's rate.
            if digest := due().order_by("id").first():
                _send_or_pause(digest)
        if due().exists():
            enqueue(send_due)
