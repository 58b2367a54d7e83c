"""Dropping what has served its purpose."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, F, OuterRef
from django.utils import timezone

from digests.models import Delivery, Digest, Dispatch, Signup
from digests.subscribers import signups

KEPT = timedelta(days=60)


def _count_off_deliveries() -> None:
    """A daily digest to a long list adds millions of rows a year. Those that went wrong stay."""
    sent = Delivery.objects.filter(status=Delivery.Status.SENT)
    old = Digest.objects.filter(mail_status=Digest.Mail.SENT, published_at__lt=timezone.now() - KEPT)
    for pk in old.filter(Exists(sent.filter(digest=OuterRef("pk")))).values_list("pk", flat=True):
        with transaction.atomic():
            count, _ = sent.filter(digest=pk).delete()
            Digest.objects.filter(pk=pk).update(sent_and_pruned=F("sent_and_pruned") + count)


def prune() -> None:
    now = timezone.now()
    # A used one stays, because its mail holds an unsubscribe link.
    Signup.objects.filter(created_at__lt=now - signups.MEMORY, used_at=None).delete()
    # The row stays, so that its key is still sent only once.
    old = Dispatch.objects.filter(finished_at__lt=now - KEPT, status=Dispatch.Status.SENT)
    old.exclude(text="").update(text="", data={})
    _count_off_deliveries()
