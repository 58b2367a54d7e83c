from django.db import models
from django.utils import timezone

from radar_site.core.models.singleton import Singleton


class KillSwitch(Singleton):
    """The `STOP` file's mirror, through which it reaches other machines."""

    stopped_at = models.DateTimeField(null=True)
    home = models.TextField(blank=True, help_text="The machine and home whose STOP file this mirrors.")


class Lease(models.Model):
    """A lock that frees itself when its holder dies."""

    name = models.CharField(max_length=200, primary_key=True)
    token = models.UUIDField()
    home = models.TextField(help_text="The holder's machine and home.")
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name


class Heartbeat(models.Model):
    """When one cluster of workers last took a job."""

    home = models.TextField(primary_key=True)
    seen_at = models.DateTimeField()
    key_mark = models.CharField(max_length=16, help_text="Tells whether two clusters have the same secret key.")

    def __str__(self) -> str:
        return self.home


class LoginAttempt(models.Model):
    """A login that has not succeeded. Both fields are hashes: people type passwords into the wrong box."""

    address = models.CharField(max_length=64)
    username = models.CharField(max_length=64)
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return f"Attempt {self.pk}"
