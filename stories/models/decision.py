from django.db import models
from django.utils import timezone

from stories.models.story import Story


class Decision(models.Model):
    """One change to a story by the editor, with what it takes to undo it."""

    class Action(models.TextChoices):
        APPROVE = "approve", "Approved"
        KILL = "kill", "Killed"
        ADOPT = "adopt", "Marked adopted"
        SNOOZE = "snooze", "Snoozed"
        EDIT = "edit", "Edited"
        RESTORE = "restore", "Restored"
        UPGRADE = "upgrade", "Marked upgraded"
        CLEAR = "clear", "Alert cleared"
        PUBLISH = "publish", "Published"
        RETIRE = "retire", "Gone stale"

    story = models.ForeignKey(Story, models.CASCADE, related_name="decisions")
    action = models.CharField(max_length=10, choices=Action)
    actor = models.CharField(max_length=150)
    reason = models.TextField(blank=True)
    revision = models.PositiveIntegerField(help_text="The story's revision after this change.")
    before = models.JSONField(default=dict, blank=True, help_text="The story's fields that it changed, as they were.")
    after = models.JSONField(default=dict, blank=True, help_text="The same fields, as it left them.")
    effects = models.JSONField(default=dict, blank=True, help_text="What it changed in the stack and other stories.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    undone_at = models.DateTimeField(null=True, blank=True)
    undone_by = models.CharField(max_length=150, blank=True)

    def __str__(self) -> str:
        return f"{self.get_action_display()} by {self.actor}"
