"""Double opt-in. The form treats every address alike; only the job that mails looks at who has subscribed."""

from contextlib import suppress
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from digests import mail, notices
from digests.mail import letters, transport
from digests.models import Publication, Signup, Subscriber
from digests.subscribers import address
from radar_site.core import killswitch, leases
from radar_site.core.errors import RadarError
from radar_site.core.jobs import enqueue

LINK_LIFE = timedelta(days=7)
# One mailbox gets at most MOST_UNANSWERED mails in MEMORY, at least PAUSE apart.
MEMORY, MOST_UNANSWERED, PAUSE = timedelta(days=30), 3, timedelta(minutes=15)
# These protect the sender's reputation from a script that feeds the form strangers' addresses.
MOST_AN_HOUR, MOST_WAITING = 120, 1000
WORTH_SENDING = timedelta(days=1)


class Overloaded(RadarError):
    pass


def waiting() -> QuerySet[Signup]:
    return Signup.objects.filter(handled_at=None, created_at__gte=timezone.now() - WORTH_SENDING)


def _has_had_enough(signup: Signup) -> bool:
    earlier = Signup.objects.filter(mailbox=signup.mailbox, used_at=None, created_at__gte=signup.created_at - MEMORY)
    times = list((earlier.filter(pk__lt=signup.pk) if signup.pk else earlier).values_list("created_at", flat=True))
    return len(times) >= MOST_UNANSWERED or any(time > signup.created_at - PAUSE for time in times)


def sign_up(typed: str) -> None:
    email = address.parse(typed)
    if waiting().count() >= MOST_WAITING:
        raise Overloaded("Too many people are signing up just now. Please try again later.")
    signup = Signup(email=email, mailbox=address.mailbox(email))
    if not _has_had_enough(signup):
        signup.save()
        enqueue(send_confirmations)


def _send(signup: Signup, publication: Publication) -> None:
    row = Signup.objects.filter(pk=signup.pk)
    if not row.filter(handled_at=None).update(handled_at=timezone.now()):
        return
    # Counted again here, since requests that arrive together all pass the form's own count.
    if _has_had_enough(signup) or Subscriber.objects.active().filter(key=address.key(signup.email)).exists():
        return
    try:
        with suppress(transport.Rejected, transport.Uncertain):  # They can ask again.
            transport.send_one(letters.confirmation(signup, publication).to(signup.email))
    except (transport.MailError, killswitch.Stopped) as error:
        row.update(handled_at=None)
        if not isinstance(error, transport.Deferred):
            raise


def send_confirmations() -> None:
    """A job."""
    publication = Publication.load()
    if mail.obstacle(publication):
        return
    try:
        with suppress(leases.Busy, killswitch.Stopped), leases.held("sending of confirmations"):
            lately = Signup.objects.filter(handled_at__gte=timezone.now() - timedelta(hours=1)).count()
            for signup in waiting().order_by("id")[: max(MOST_AN_HOUR - lately, 0)]:
                _send(signup, publication)
    except transport.Outage as error:
        notices.tell_editor(f"confirmations:{timezone.now().date()}", "New readers can't be mailed", str(error))


def open_signup(token: str) -> Signup | None:
    return Signup.objects.filter(token=token, used_at=None, created_at__gte=timezone.now() - LINK_LIFE).first()


@transaction.atomic
def confirm(signup: Signup) -> None:
    """The only way back for someone who left."""
    if Signup.objects.filter(email=signup.email, used_at=None).update(used_at=timezone.now()):
        joined = {"email": signup.email, "status": Subscriber.Status.ACTIVE, "imported": False, "left_at": None}
        Subscriber.objects.update_or_create(key=address.key(signup.email), defaults=joined)
