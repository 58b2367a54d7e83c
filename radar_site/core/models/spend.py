from django.db import models
from django.utils import timezone

from radar_site.core.models.runs import Step
from radar_site.core.models.singleton import Singleton


class ClaudeSettings(Singleton):
    triage_model = models.CharField(max_length=100, default="claude-haiku-5-5")
    writer_model = models.CharField(max_length=100, default="claude-sonnet-5-6")


class Spend(models.Model):
    """One call to Claude. `usd` is its worst case until the reply settles it."""

    step = models.ForeignKey(Step, models.SET_NULL, null=True, blank=True, related_name="spends")
    story_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    role = models.CharField(max_length=20)
    model = models.CharField(max_length=100)
    day = models.DateField(db_index=True, help_text="In the editor's time zone.")
    usd = models.DecimalField(max_digits=12, decimal_places=6)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.role}: ${self.usd}"
