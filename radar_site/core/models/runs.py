from django.db import models
from django.utils import timezone


class Recorded(models.Model):
    class Status(models.TextChoices):
        PENDING = "pending"
        RUNNING = "running"
        DONE = "done"
        FLAGGED = "flagged", "Done, with warnings"
        FAILED = "failed"
        STOPPED = "stopped"

    status = models.CharField(max_length=8, choices=Status, default=Status.RUNNING)
    started_at = models.DateTimeField(default=timezone.now, db_index=True)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        abstract = True

    @property
    def seconds(self) -> float | None:
        return (self.finished_at - self.started_at).total_seconds() if self.finished_at else None

    @property
    def succeeded(self) -> bool:
        return self.status in (self.Status.DONE, self.Status.FLAGGED)


class Run(Recorded):
    class Kind(models.TextChoices):
        CYCLE = "cycle"
        SCAN = "scan"
        REQUEST = "request", "On request"
        UPKEEP = "upkeep"

    kind = models.CharField(max_length=8, choices=Kind)
    slot = models.DateTimeField(null=True, blank=True, unique=True, help_text="The scheduled time that it serves.")
    attempts = models.PositiveSmallIntegerField(default=1)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["kind", "-id"])]

    def __str__(self) -> str:
        return f"Run {self.pk}"


class Step(Recorded):
    run = models.ForeignKey(Run, models.CASCADE, related_name="steps")
    name = models.CharField(max_length=20)
    summary = models.TextField(blank=True)
    counts = models.JSONField(default=dict, blank=True)
    warnings = models.JSONField(default=list, blank=True, help_text="What the brief must say about this step.")

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["run", "name"], name="one_step_of_a_name_per_run")]

    def __str__(self) -> str:
        return self.name


class Event(models.Model):
    """An append-only record for people. No decision reads it."""

    class Level(models.TextChoices):
        INFO = "info"
        WARNING = "warning"
        ERROR = "error"

    step = models.ForeignKey(Step, models.CASCADE, null=True, blank=True, related_name="events")
    level = models.CharField(max_length=7, choices=Level, default=Level.INFO)
    message = models.TextField()
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.message
