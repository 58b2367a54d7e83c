from django.db import models
from django.utils import timezone

from digests.models.digest import Digest, Entry


class Dispatch(models.Model):
    """One thing handed to one output, and what came of it."""

    class Output(models.TextChoices):
        MAIL = "mail", "Mail to the editor"
        SLACK = "slack"
        WEBHOOK = "webhook"
        MEMORY = "memory", "MCP memory server"
        FOLDER = "folder", "Markdown folder"
        PULL_REQUEST = "pull_request", "Pull request"
        STATIC_SITE = "static_site", "Static site"

    class Kind(models.TextChoices):
        BRIEF = "brief"
        NOTICE = "notice"
        DIGEST = "digest"

    class Status(models.TextChoices):
        PENDING = "pending"
        SENDING = "sending"
        SENT = "sent", "Done"
        FAILED = "failed"
        UNKNOWN = "unknown"

    output = models.CharField(max_length=12, choices=Output)
    kind = models.CharField(max_length=6, choices=Kind)
    key = models.CharField(max_length=64, help_text="An output gets each key once.")
    digest = models.ForeignKey(Digest, models.CASCADE, null=True, blank=True, related_name="dispatches")
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, blank=True, help_text="For a feature.")
    subject = models.TextField()
    text = models.TextField(blank=True, help_text="Markdown, for the editor alone.")
    data = models.JSONField(default=dict, blank=True, help_text="A brief's summary and sections.")
    despite_stop = models.BooleanField(default=False, help_text="The notice of the kill switch itself.")

    status = models.CharField(max_length=7, choices=Status, default=Status.PENDING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    parts_sent = models.PositiveSmallIntegerField(default=0)
    result = models.TextField(blank=True, help_text="Where it went, or why it did not.")
    created_at = models.DateTimeField(default=timezone.now)
    due_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["-id"]
        verbose_name_plural = "dispatches"
        constraints = [models.UniqueConstraint(fields=["output", "key"], name="one_dispatch_per_key")]

    def __str__(self) -> str:
        return f"{self.get_output_display()}: {self.subject}"
