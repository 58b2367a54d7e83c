"""Dropping what has served its purpose."""

from datetime import timedelta

from django.utils import timezone

from digests.models import Dispatch, Signup
from digests.subscribers import signups

TEXT_KEPT = timedelta(days=60)


def prune() -> None:
    now = timezone.now()
    # A used one stays, because its mail holds an unsubscribe link.
    Signup.objects.filter(created_at__lt=now - signups.MEMORY, used_at=None).delete()
    # The row stays, so that its key is still sent only once.
    old = Dispatch.objects.filter(finished_at__lt=now - TEXT_KEPT, status=Dispatch.Status.SENT)
    old.exclude(text="").update(text="", data={})
