from django.db import models
from django.utils import timezone

from radar_site.core.models import Singleton
from stories.models.story import Story

STYLE = (
    "Plain, specific and a little dry, like a colleague who has already read the page. "
    "Short sentences in the active voice. No hype, no jokes, no exclamation marks."
)
BANNED_WORDS = "game-changer\ngame-changing\nrevolutionary\ngroundbreaking\ncutting-edge\nseamless\nseamlessly\ndelve"


class Voice(Singleton):
    """How Claude writes."""

    style = models.TextField(blank=True, default=STYLE, help_text="Describe your voice, or paste a paragraph of it.")
    banned_words = models.TextField(blank=True, default=BANNED_WORDS, help_text="One word or phrase a line.")
    stories_per_day = models.PositiveSmallIntegerField("stories that Claude writes a day", default=5)
    daily_feature = models.BooleanField(
        "write a feature each day", default=False, help_text="On the best pick. It costs about as much as four stories."
    )


class Part(models.TextChoices):
    SUMMARY = "summary"
    FEATURE = "feature"


class Claim(models.Model):
    """One statement of a story, beside the words of the source that back it."""

    story = models.ForeignKey(Story, models.CASCADE, related_name="claims")
    part = models.CharField(max_length=7, choices=Part, default=Part.SUMMARY)
    text = models.TextField()
    quote = models.TextField(blank=True, help_text="Words that code has found in the source.")
    url = models.TextField(blank=True, help_text="Empty where the evidence is Radar's own trial.")
    supported = models.BooleanField(default=False)
    note = models.TextField(blank=True, help_text="Why it is not supported.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.text


class Check(models.Model):
    """The outcome of one check of a story's present text."""

    class Outcome(models.TextChoices):
        PASSED = "passed"
        FAILED = "failed"
        UNCHECKED = "unchecked"

    story = models.ForeignKey(Story, models.CASCADE, related_name="checks")
    part = models.CharField(max_length=7, choices=Part, default=Part.SUMMARY)
    name = models.CharField(max_length=30)
    outcome = models.CharField(max_length=9, choices=Outcome)
    detail = models.TextField(blank=True)
    fingerprint = models.CharField(max_length=16, blank=True, editable=False, help_text="Of the text that it is about.")

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return f"{self.name}: {self.outcome}"


class Assignment(models.Model):
    """One piece of writing asked of Claude, and what became of it."""

    class State(models.TextChoices):
        OPEN = "open", "Waiting for Claude"
        WRITTEN = "written"
        DROPPED = "dropped", "Not written"

    story = models.ForeignKey(Story, models.CASCADE, related_name="assignments")
    kind = models.CharField(max_length=7, choices=Part, default=Part.SUMMARY)
    state = models.CharField(max_length=7, choices=State, default=State.OPEN, db_index=True)
    requested = models.BooleanField(default=False, help_text="By the editor, and not by the cycle.")
    note = models.TextField(blank=True, help_text="The editor's instructions.")
    replaces = models.TextField(blank=True, help_text="The title and summary that the editor let it replace.")
    outcome = models.TextField(blank=True, help_text="Why it was not written.")
    day = models.DateField(db_index=True, help_text="In the editor's time zone.")
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["story"], condition=models.Q(state="open"), name="one_open_assignment")
        ]

    def __str__(self) -> str:
        return f"{self.get_kind_display()} of story {self.story_id}"

    @property
    def key(self) -> str:
        """Its calls are stored under this, so taking it up again after a crash costs nothing."""
        return f"request:{self.pk}" if self.requested else f"{self.kind}:{self.story_id}"


class Referral(models.Model):
    """A story's place in a batch for Claude's triage. Taking the same batch up again costs nothing."""

    story = models.OneToOneField(Story, models.CASCADE, related_name="referral")
    batch = models.UUIDField(db_index=True)
    closed = models.BooleanField(default=False, db_index=True)

    def __str__(self) -> str:
        return f"Story {self.story_id} in batch {self.batch}"
