from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils import timezone

from radar_site.core.models import Singleton
from sources.models import Candidate

TOP_MARK = 5
WEIGHT = [MaxValueValidator(10)]


def validate_fraction(value: float) -> None:
    if not 0 < value < 1:
        raise ValidationError("Give a number between 0 and 1, such as 0.7.")


class Rubric(Singleton):
    """How candidates are judged."""

    fit_weight = models.PositiveSmallIntegerField("stack fit", default=3, validators=WEIGHT)
    integration_weight = models.PositiveSmallIntegerField("integration value", default=3, validators=WEIGHT)
    ease_weight = models.PositiveSmallIntegerField("ease of adoption", default=2, validators=WEIGHT)
    novelty_weight = models.PositiveSmallIntegerField("novelty", default=2, validators=WEIGHT)
    maturity_weight = models.PositiveSmallIntegerField("maturity", default=1, validators=WEIGHT)
    drop_below = models.PositiveSmallIntegerField(default=20, help_text="A total under this is dropped.")
    pick_above = models.PositiveSmallIntegerField(default=35, help_text="A total over this is a pick.")
    stories_per_digest = models.PositiveSmallIntegerField(
        default=30,
        validators=[MinValueValidator(1), MaxValueValidator(500)],
        help_text="Once a period has this many stories, an item must beat one of them.",
    )
    mentions_per_digest = models.PositiveSmallIntegerField(default=10)
    trials_per_cycle = models.PositiveSmallIntegerField(default=3)
    decay = models.FloatField(
        default=0.7, validators=[validate_fraction], help_text="Multiplies freshness in each undecided period."
    )
    stale_below = models.FloatField(
        default=0.2, validators=[validate_fraction], help_text="A story retires when its freshness is under this."
    )
    watch = models.TextField(blank=True, help_text="Kept however it scores. One word or phrase a line.")
    mute = models.TextField(blank=True, help_text="Never shown. One word or phrase a line.")
    learning_since = models.DateTimeField(null=True, editable=False)
    learning_since_before = models.DateTimeField(null=True, editable=False, help_text="What undoing a reset restores.")

    def weight(self, criterion: str) -> int:
        return int(getattr(self, f"{criterion}_weight"))

    @property
    def best_total(self) -> int:
        weights = self.fit_weight, self.integration_weight, self.ease_weight, self.novelty_weight, self.maturity_weight
        return TOP_MARK * sum(weight or 0 for weight in weights)

    def clean(self) -> None:
        if self.drop_below > self.pick_above:
            raise ValidationError({"drop_below": "This can't be higher than the total that makes a pick."})
        if self.pick_above >= self.best_total:
            raise ValidationError({"pick_above": f"With these weights the best total is {self.best_total}."})


class Assessment(models.Model):
    """Triage's working on a candidate, kept so that it can be explained, compared and done again."""

    class Outcome(models.TextChoices):
        KEPT = "kept"
        MUTED = "muted"
        LOW = "low", "Scored low"
        CROWDED = "crowded", "Crowded out"
        MERGED = "merged"
        GATED = "gated", "Stopped at the gate"
        SETTLED = "settled", "A version that you have"

    candidate = models.OneToOneField(Candidate, models.CASCADE, primary_key=True, related_name="assessment")
    outcome = models.CharField(max_length=7, choices=Outcome, default=Outcome.KEPT)
    criteria = models.JSONField(default=dict, blank=True)
    criteria_notes = models.JSONField(default=dict, blank=True)
    vector = models.BinaryField(default=b"", help_text="Its embedding; empty without the model.")
    profile = models.CharField(max_length=16, blank=True, help_text="A digest of what it was ranked against.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)

    def __str__(self) -> str:
        return self.get_outcome_display()


class DoubtfulPair(models.Model):
    """Two reports that were nearly taken for one event. Claude may settle it."""

    first = models.ForeignKey(Candidate, models.CASCADE, related_name="+")
    second = models.ForeignKey(Candidate, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["first", "second"], name="one_doubt_per_pair")]

    def __str__(self) -> str:
        return f"{self.first} / {self.second}"
