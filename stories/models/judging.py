from django.db import models

from radar_site.core.models import Singleton


class Rubric(Singleton):
    """How candidates are judged."""

    fit_weight = models.PositiveSmallIntegerField(default=3)
    integration_weight = models.PositiveSmallIntegerField(default=3)
    ease_weight = models.PositiveSmallIntegerField(default=2)
    novelty_weight = models.PositiveSmallIntegerField(default=2)
    maturity_weight = models.PositiveSmallIntegerField(default=1)
    drop_below = models.PositiveSmallIntegerField(default=20)
    pick_above = models.PositiveSmallIntegerField(default=35)
    mentions_per_digest = models.PositiveSmallIntegerField(default=10)
    trials_per_cycle = models.PositiveSmallIntegerField(default=3)
    decay = models.FloatField(default=0.7)
    stale_below = models.FloatField(default=0.2)
    watch = models.TextField(blank=True, help_text="One word or phrase a line.")
    mute = models.TextField(blank=True, help_text="One word or phrase a line.")
