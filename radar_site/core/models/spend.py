from typing import Any

from django.core.validators import MaxValueValidator
from django.db import models
from django.utils import timezone

from radar_site.core.claude import prices
from radar_site.core.models.runs import Step
from radar_site.core.models.singleton import Singleton


class ClaudeSettings(Singleton):
    triage_model = models.CharField(max_length=100, default="claude-haiku-5-5")
    writer_model = models.CharField(max_length=100, default="claude-sonnet-5-6")
    critic_model = models.CharField(
        max_length=100, default="claude-haiku-5-5", help_text="It also makes the corrections that a check asks for."
    )
    verifier_model = models.CharField(max_length=100, default="claude-haiku-5-5")
    search_model = models.CharField(
        max_length=100,
        default="claude-haiku-4-5",
        help_text="The day's budget must have room for a full context window of results, and this one's is small.",
    )
    weekend_percent = models.PositiveSmallIntegerField(
        "share of the daily cap from Friday to Sunday (%)", default=50, validators=[MaxValueValidator(100)]
    )
    searches_per_day = models.PositiveSmallIntegerField(
        "web searches a day", default=2, help_text="For claims that the sources don't settle. Each costs a few cents."
    )
    extra_prices = models.TextField(
        blank=True,
        help_text="For a model that Radar has no price for, or a changed price. One a line: its id, "
        "then dollars per million input and output tokens, as in “my-local-model 0 0”.",
    )

    class Meta:
        verbose_name = verbose_name_plural = "Claude settings"

    def clean(self) -> None:
        prices.validate(self.extra_prices, {name: getattr(self, name) for name in set(MODEL_FIELDS.values())})

    def model_for(self, role: "Spend.Role") -> str:
        return str(getattr(self, MODEL_FIELDS[role]))


class Spend(models.Model):
    """One call to Claude. `usd` is its worst case until the reply settles it."""

    class Role(models.TextChoices):
        TRIAGE = "triage"
        WRITER = "writer"
        CRITIC = "critic"
        CORRECTOR = "corrector"
        VERIFIER = "verifier"
        SEARCH = "search", "Web search"

    class State(models.TextChoices):
        RESERVED = "reserved", "No reply; counted at its worst case"
        SETTLED = "settled", "Paid"
        FAILED = "failed", "Failed; not charged"

    step = models.ForeignKey(Step, models.SET_NULL, null=True, blank=True, related_name="spends")
    story_id = models.BigIntegerField(null=True, blank=True, db_index=True)
    role = models.CharField(max_length=20, choices=Role)
    model = models.CharField(max_length=100)
    day = models.DateField(db_index=True, help_text="In the editor's time zone.")
    state = models.CharField(max_length=8, choices=State, default=State.RESERVED)
    usd = models.DecimalField(max_digits=12, decimal_places=6)
    input_tokens = models.PositiveIntegerField(default=0)
    output_tokens = models.PositiveIntegerField(default=0)
    cache_write_tokens = models.PositiveIntegerField(default=0)
    cache_read_tokens = models.PositiveIntegerField(default=0)
    searches = models.PositiveSmallIntegerField(default=0)
    created_at = models.DateTimeField(default=timezone.now)

    key = models.CharField(max_length=100, blank=True, editable=False, help_text="What was asked; it is paid for once.")
    reply = models.TextField(blank=True, editable=False, help_text="As it arrived, before any parsing.")
    error = models.TextField(blank=True)
    halts_attempt = models.PositiveSmallIntegerField(
        null=True, blank=True, editable=False, help_text="The attempt of its run that makes no more calls."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key"], condition=~models.Q(key=""), name="one_payment_per_question")
        ]
        indexes = [models.Index(fields=["key"])]

    def __str__(self) -> str:
        return f"{self.role}: ${self.usd}"

    def as_line(self) -> dict[str, Any]:
        """Select `step` along with the rows, to spare a query for each."""
        plain = ("id", "role", "model", "state", "error", "searches")
        tokens = ("input_tokens", "output_tokens", "cache_write_tokens", "cache_read_tokens")
        return {name: getattr(self, name) for name in plain + tokens} | {
            "usd": float(self.usd),
            "day": self.day.isoformat(),
            "at": self.created_at.isoformat(),
            "run": self.step.run_id if self.step else None,
            "step": self.step.name if self.step else None,
            "story": self.story_id,
        }


MODEL_FIELDS = {
    Spend.Role.TRIAGE: "triage_model",
    Spend.Role.WRITER: "writer_model",
    Spend.Role.CRITIC: "critic_model",
    Spend.Role.CORRECTOR: "critic_model",
    Spend.Role.VERIFIER: "verifier_model",
    Spend.Role.SEARCH: "search_model",
}
