"""Leaving the list. None of this sends anything, so it all works with the kill switch on."""

from django.db import transaction
from django.utils import timezone

from digests.models import Signup, Subscriber
from digests.subscribers import address


def by_token(token: str) -> Subscriber | None:
    """Whose unsubscribe link this is. That of a confirmation mail may belong to someone not yet saved."""
    if subscriber := Subscriber.objects.filter(token=token).first():
        return subscriber
    if signup := Signup.objects.filter(token=token).first():
        key = address.key(signup.email)
        return Subscriber.objects.filter(key=key).first() or Subscriber(key=key, email=signup.email)
    return None


@transaction.atomic
def unsubscribe(subscriber: Subscriber) -> None:
    left = {"status": Subscriber.Status.UNSUBSCRIBED, "left_at": timezone.now()}
    Subscriber.objects.get_or_create(key=subscriber.key, defaults={"email": subscriber.email, **left})
    if Subscriber.objects.active().filter(key=subscriber.key).update(**left):
        # Uses of the form while they were subscribed must neither bring them back nor count against a new one.
        Signup.objects.filter(email=subscriber.email, used_at=None).delete()


@transaction.atomic
def erase(typed: str) -> bool:
    """Forget an address, and say whether it was known. Its hash stays, so that no import brings it back."""
    email = address.parse(typed)
    signups, _ = Signup.objects.filter(email=email).delete()
    subscriber = Subscriber.objects.listed().filter(key=address.key(email)).first()
    if subscriber:
        subscriber.email, subscriber.status, subscriber.left_at = "", Subscriber.Status.ERASED, timezone.now()
        subscriber.save()
    return bool(signups or subscriber)
