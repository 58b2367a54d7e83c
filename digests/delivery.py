"""Starting, pausing and resuming a digest's mail. `mail.sending` does the sending."""

from itertools import islice

from django.db import transaction
from django.db.models import Count
from django.utils import timezone

from digests import dispatching, mail
from digests.mail import sending
from digests.models import Delivery, Digest, Subscriber
from digests.subscribers import signups
from radar_site.core import killswitch, leases
from radar_site.core.errors import RadarError
from radar_site.core.jobs import enqueue

BATCH = 500


def _set_going(digest: Digest) -> None:
    digest.mail_status, digest.mail_note = Digest.Mail.SENDING, ""
    digest.mail_errors, digest.mail_due_at = 0, timezone.now()
    digest.save(update_fields=["mail_status", "mail_note", "mail_errors", "mail_due_at"])
    enqueue(sending.send_due)


def begin(digest: Digest) -> None:
    """Give each subscriber a row, in the transaction that publishes. Nothing here can fail for want of a server."""
    if not mail.recipient_count():
        return
    if obstacle := mail.obstacle():
        digest.mail_note = obstacle
        digest.save(update_fields=["mail_note"])
        return
    readers = Subscriber.objects.active().order_by("id").values_list("id", flat=True).iterator(BATCH)
    while batch := list(islice(readers, BATCH)):
        Delivery.objects.bulk_create(Delivery(digest=digest, subscriber_id=reader) for reader in batch)
    _set_going(digest)


def tally(digest: Digest) -> dict[str, int]:
    """How many rows have each status."""
    counted = digest.deliveries.values_list("status").annotate(Count("id")).order_by()
    counts = dict.fromkeys(Delivery.Status.values, 0) | dict(counted)
    counts[Delivery.Status.SENT] += digest.sent_and_pruned
    return counts


def pause(digest: Digest) -> None:
    going = Digest.objects.filter(pk=digest.pk, mail_status=Digest.Mail.SENDING)
    if not going.update(mail_status=Digest.Mail.PAUSED, mail_note="You paused it."):
        raise RadarError("This digest is not being mailed.")


def _lock_mailable(digest: Digest) -> None:
    digest.refresh_from_db(from_queryset=Digest.objects.select_for_update())
    if digest.status != Digest.Status.PUBLISHED:
        raise RadarError("Only a published digest can be mailed.")
    if obstacle := mail.obstacle():
        raise RadarError(obstacle)


@transaction.atomic
def carry_on(digest: Digest) -> None:
    """Resume paused mail, or mail a digest that was published without."""
    _lock_mailable(digest)
    if digest.mail_status == Digest.Mail.SENT:
        raise RadarError("This digest has already been mailed.")
    if digest.mail_status != Digest.Mail.NONE:
        _set_going(digest)
    elif mail.recipient_count():
        begin(digest)
    else:
        raise RadarError("There are no subscribers to mail.")


@transaction.atomic
def resend(digest: Digest, status: str) -> int:
    """Try the failed or the unknown again. Only the editor may: an unknown one may have arrived."""
    if status not in (Delivery.Status.FAILED, Delivery.Status.UNKNOWN):
        raise RadarError("Only failed and unknown mails can be sent again.")
    _lock_mailable(digest)
    if count := digest.deliveries.filter(status=status).update(status=Delivery.Status.PENDING, attempts=0, due_at=None):
        _set_going(digest)
    return count


def cancel(digest: Digest) -> None:
    """Call it with the digest locked and withdrawn. The job settles a message that is on its way."""
    pending = digest.deliveries.filter(status=Delivery.Status.PENDING)
    pending.update(status=Delivery.Status.CANCELLED, error="It was withdrawn.")
    if digest.mail_status in (Digest.Mail.SENDING, Digest.Mail.PAUSED):
        _set_going(digest)


def resume() -> None:
    """Each minute: hand the workers whatever is due, or was left unfinished by one that died."""
    dispatching.resume()
    if killswitch.is_stopped():
        return
    if sending.due().exists() and not leases.is_held(sending.LEASE):
        enqueue(sending.send_due)
    if signups.waiting().exists():
        enqueue(signups.send_confirmations)
