from typing import Self

from django.db import models
from django.db.models import F, Q
from django.utils import timezone

from radar_site.core import fulltext
from sandbox.models import SandboxRun
from sources.models import Candidate
from stories.models.stack import Gap, Tool

SEARCHED = ("title", "summary")


class StoryQuerySet(models.QuerySet["Story"]):
    def undecided(self) -> Self:
        return self.filter(status__in=Story.UNDECIDED)

    def awake(self) -> Self:
        return self.filter(Q(snoozed_until=None) | Q(snoozed_until__lte=timezone.now()))

    def asleep(self) -> Self:
        return self.filter(snoozed_until__gt=timezone.now())

    def ranked(self) -> Self:
        return self.order_by("-breaking", (F("score") * F("freshness")).desc(), "-relevance", "id")

    def queue(self) -> Self:
        """What waits for the editor, alerts first."""
        return self.undecided().awake().filter(adopted_at=None).ranked()

    def standing(self) -> Self:
        """Without those that triage dropped or that were merged away, which no longer speak for an event."""
        withdrawn = Q(candidate__state=Candidate.State.DROPPED) | Q(candidate__assessment__outcome="merged")
        return self.exclude(Q(status=Story.Status.STALE) & withdrawn)

    def telling(self, candidate: Candidate) -> "Story | None":
        """The story that this report leads or is cited by."""
        told = self.standing()
        return told.filter(candidate=candidate).first() or told.filter(candidate__event=candidate.event or 0).first()

    def search(self, text: str) -> Self:
        return fulltext.matching(self, SEARCHED, text)


class Story(models.Model):
    class Status(models.TextChoices):
        SHORTLISTED = "shortlisted"
        IN_REVIEW = "in_review", "In review"
        APPROVED = "approved"
        PUBLISHED = "published"
        KILLED = "killed"
        STALE = "stale"

    class Category(models.TextChoices):
        LAUNCH = "launch"
        PAPER = "paper"

    class Author(models.TextChoices):
        LOCAL = "local", "Radar, without Claude"
        CLAUDE = "claude", "Claude"
        EDITOR = "editor", "The editor"

    class Verification(models.TextChoices):
        PENDING = "pending", "Not checked yet"
        PASSED = "passed", "Every check passed"
        PARTIAL = "partial", "Some things could not be checked"
        FAILED = "failed", "A check failed"

    UNDECIDED = (Status.SHORTLISTED, Status.IN_REVIEW)

    candidate = models.OneToOneField(Candidate, models.PROTECT, related_name="story", help_text="The lead report.")
    status = models.CharField(max_length=11, choices=Status, default=Status.SHORTLISTED, db_index=True)
    revision = models.PositiveIntegerField(default=1, help_text="Rises with each change of state or text.")
    created_at = models.DateTimeField(default=timezone.now, db_index=True)
    snoozed_until = models.DateTimeField(null=True, blank=True)
    adopted_at = models.DateTimeField(null=True, blank=True)

    # Public text.
    url = models.TextField()
    title = models.TextField()
    summary = models.TextField(blank=True, help_text="Markdown.")
    feature = models.TextField(blank=True, help_text="A full-length piece, in Markdown.")
    category = models.CharField(max_length=6, choices=Category, default=Category.LAUNCH)
    written_by = models.CharField(max_length=6, choices=Author, blank=True)
    verification = models.CharField(max_length=7, choices=Verification, default=Verification.PENDING)
    trial = models.ForeignKey(SandboxRun, models.SET_NULL, null=True, blank=True, related_name="stories")
    trial_note = models.TextField(blank=True, help_text="Why the trial failed, in a sentence.")

    # Private: these tell of the user's stack.
    score = models.PositiveSmallIntegerField(default=0, db_index=True, help_text="The rubric's weighted total.")
    criteria = models.JSONField(default=dict, blank=True, help_text="Each criterion's mark, 0 to 5.")
    criteria_notes = models.JSONField(default=dict, blank=True, help_text="The reason for each mark.")
    relevance = models.FloatField(default=0, help_text="The local score, which breaks ties.")
    freshness = models.FloatField(default=1)
    is_pick = models.BooleanField(default=False, help_text="Otherwise it is only mentioned.")
    is_wanted = models.BooleanField(default=False, help_text="Promoted or on the watch list, so no score drops it.")
    is_promoted = models.BooleanField(default=False, help_text="The editor made it a pick, whatever it scores.")
    judged_by = models.CharField(max_length=6, choices=Author, default=Author.LOCAL)
    stack_note = models.TextField("why it matters", blank=True)
    matched_tool = models.ForeignKey(Tool, models.SET_NULL, null=True, blank=True, related_name="matches")
    matched_gap = models.ForeignKey(Gap, models.SET_NULL, null=True, blank=True, related_name="matches")
    equivalent = models.ForeignKey(Tool, models.SET_NULL, null=True, blank=True, related_name="equivalents")
    breaking = models.BooleanField(default=False, help_text="An alert about `matched_tool`.")
    alert_version = models.CharField(max_length=100, blank=True, help_text="The version that 'I upgraded' pins.")
    alert_quote = models.TextField(blank=True, help_text="The changelog's or advisory's own line.")

    objects = StoryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "stories"

    def __str__(self) -> str:
        return self.title

    @property
    def is_asleep(self) -> bool:
        return self.snoozed_until is not None and self.snoozed_until > timezone.now()

    @classmethod
    def fields_from(cls, candidate: Candidate) -> dict[str, str]:
        """The public fields that a new story takes from its lead report."""
        category = cls.Category.PAPER if candidate.kind == Candidate.Kind.PAPER else cls.Category.LAUNCH
        return {"url": candidate.url, "title": candidate.title, "category": category}
