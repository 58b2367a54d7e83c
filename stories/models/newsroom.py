from django.db import models

from radar_site.core.models import Singleton
from stories.models.story import Story


class Voice(Singleton):
    """How Claude writes."""

    style = models.TextField(blank=True)
    banned_words = models.TextField(blank=True, help_text="One word or phrase a line.")
    stories_per_day = models.PositiveSmallIntegerField(default=5)
    daily_feature = models.BooleanField(default=False)


class Claim(models.Model):
    """One statement of a story, beside the words of the source that back it."""

    story = models.ForeignKey(Story, models.CASCADE, related_name="claims")
    text = models.TextField()
    quote = models.TextField(blank=True)
    url = models.TextField(blank=True)
    supported = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.text


class Check(models.Model):
    """The outcome of one check of a story's present text."""

    class Outcome(models.TextChoices):
        PASSED = "passed"
        FAILED = "failed"
        UNCHECKED = "unchecked"

    story = models.ForeignKey(Story, models.CASCADE, related_name="checks")
    name = models.CharField(max_length=30)
    outcome = models.CharField(max_length=9, choices=Outcome)
    detail = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.name}: {self.outcome}"
