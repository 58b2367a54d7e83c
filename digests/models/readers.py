import secrets
from typing import Self

from django.db import models
from django.utils import timezone

from digests.models.digest import Digest


def new_token() -> str:
    # Stored rather than signed, so that links outlive a change of the secret key.
    return secrets.token_urlsafe(18)


class SubscriberQuerySet(models.QuerySet["Subscriber"]):
    def active(self) -> Self:
        return self.filter(status=Subscriber.Status.ACTIVE)

    def listed(self) -> Self:
        return self.exclude(status=Subscriber.Status.ERASED)


class Subscriber(models.Model):
    class Status(models.TextChoices):
        ACTIVE = "active", "Subscribed"
        UNSUBSCRIBED = "unsubscribed"
        ERASED = "erased"

    key = models.CharField(
        max_length=64, unique=True, editable=False, help_text="The address's hash, which outlives its erasure."
    )
    email = models.EmailField(blank=True)
    status = models.CharField(max_length=12, choices=Status, default=Status.ACTIVE, db_index=True)
    token = models.CharField(max_length=32, unique=True, default=new_token, editable=False)
    imported = models.BooleanField(default=False, help_text="Otherwise they confirmed by mail.")
    created_at = models.DateTimeField(default=timezone.now)
    left_at = models.DateTimeField(null=True, blank=True)

    objects = SubscriberQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]

    def __str__(self) -> str:
        return self.email or "An erased address"


class Signup(models.Model):
    """One use of the subscribe form. It changes no subscriber until its link is used."""

    email = models.EmailField()
    mailbox = models.CharField(max_length=64, db_index=True, help_text="A hash shared by one mailbox's aliases.")
    token = models.CharField(max_length=32, unique=True, default=new_token)
    created_at = models.DateTimeField(default=timezone.now)
    handled_at = models.DateTimeField(null=True, db_index=True, help_text="When its mail was sent or found needless.")
    used_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.email


class Delivery(models.Model):
    """One digest's mail to one subscriber."""

    class Status(models.TextChoices):
        PENDING = "pending"
        SENDING = "sending"
        SENT = "sent"
        FAILED = "failed"
        UNKNOWN = "unknown"
        CANCELLED = "cancelled"

    OPEN = (Status.PENDING, Status.SENDING)

    digest = models.ForeignKey(Digest, models.CASCADE, related_name="deliveries", db_index=False)
    subscriber = models.ForeignKey(Subscriber, models.PROTECT, related_name="deliveries")
    status = models.CharField(max_length=9, choices=Status, default=Status.PENDING)
    attempts = models.PositiveSmallIntegerField(default=0)
    attempted_at = models.DateTimeField(null=True, blank=True)
    due_at = models.DateTimeField(null=True, blank=True, help_text="Set when the server said to try later.")
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "deliveries"
        constraints = [models.UniqueConstraint(fields=["digest", "subscriber"], name="one_delivery_per_recipient")]
        indexes = [models.Index(fields=["digest", "status", "attempts", "id"])]

    def __str__(self) -> str:
        return f"{self.subscriber}: {self.status}"
