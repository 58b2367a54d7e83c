"""Adding a file's subscribers. An import can take someone off the list, but never puts back someone who left."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from digests.models import Subscriber
from digests.subscribers import address, reading
from digests.subscribers.standing import Standing
from radar_site.core.text import counted

BATCH = 900
Status = Subscriber.Status


@dataclass
class Summary:
    added: int = 0
    known: int = 0
    left: int = 0
    unconfirmed: int = 0
    problems: list[str] = field(default_factory=list)

    def __str__(self) -> str:
        counts = (
            (self.known, "already subscribed"),
            (self.left, "who left will not be mailed"),
            (self.unconfirmed, "who never confirmed left out"),
            (len(self.problems), "skipped as unclear"),
        )
        rest = [f"{count:,} {words}" for count, words in counts if count]
        return "; ".join([f"Added {counted(self.added, 'subscriber')}", *rest]) + "."


@transaction.atomic
def _store(batch: Sequence[tuple[str, Standing]], summary: Summary) -> None:
    keyed, now = {address.key(email): (email, standing) for email, standing in batch}, timezone.now()
    statuses = dict(Subscriber.objects.filter(key__in=keyed).values_list("key", "status"))
    new, leaving = [], []
    for key, (email, standing) in keyed.items():
        status = statuses.get(key)
        if standing == Standing.LEFT or status not in (None, Status.ACTIVE):
            summary.left += 1
            if status is None:
                new.append(Subscriber(key=key, email=email, imported=True, status=Status.UNSUBSCRIBED, left_at=now))
            leaving.append(key)
        elif status:
            summary.known += 1
        elif standing == Standing.UNCONFIRMED:
            summary.unconfirmed += 1
        else:
            summary.added += 1
            new.append(Subscriber(key=key, email=email, imported=True))
    Subscriber.objects.bulk_create(new, ignore_conflicts=True)
    gone = [key for key in leaving if keyed[key][1] == Standing.LEFT]
    Subscriber.objects.active().filter(key__in=gone).update(status=Status.UNSUBSCRIBED, left_at=now)


def import_csv(data: bytes) -> Summary:
    """The whole file is read before anything is stored. Importing it again changes nothing."""
    summary = Summary()
    standings: dict[str, Standing] = {}
    for reader in reading.readers(data):
        if reader.problem:
            summary.problems.append(f"Line {reader.line}: {reader.problem}.")
        if reader.email:
            standings[reader.email] = max(reader.standing, standings.get(reader.email, Standing.SUBSCRIBED))
    clear = [(email, standing) for email, standing in standings.items() if standing != Standing.UNCLEAR]
    for start in range(0, len(clear), BATCH):
        _store(clear[start : start + BATCH], summary)
    return summary
