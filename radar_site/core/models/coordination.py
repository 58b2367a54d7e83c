from django.db import models

from radar_site.core.models.singleton import Singleton


class KillSwitch(Singleton):
    """The `STOP` file's mirror, through which it reaches other machines."""

    stopped_at = models.DateTimeField(null=True)
    home = models.TextField(blank=True, help_text="The machine and home whose STOP file this mirrors.")
    released_at = models.DateTimeField(null=True)


class Lease(models.Model):
    """A lock that frees itself when its holder dies."""

    name = models.CharField(max_length=200, primary_key=True)
    token = models.UUIDField()
    machine = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    expires_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.name
