from typing import Self

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from radar_site.core import fulltext
from stories.models import Story


class Section(models.TextChoices):
    """In the order in which a digest shows them."""

    BREAKING = "breaking", "Breaking changes"
    TOP = "top", "Top 3"
    TRY = "try", "Try this"
    LAUNCHES = "launches", "Launches"
    PAPERS = "papers", "Papers"
    SKIP = "skip", "Skip this"
    EQUIVALENT = "equivalent", "Already have an equivalent"
    MENTIONED = "mentioned", "Mentioned, not tested"
    FADING = "fading", "Half-life watch"


class DigestQuerySet(models.QuerySet["Digest"]):
    def public(self) -> Self:
        return self.filter(status=Digest.Status.PUBLISHED).defer("brief").order_by("-published_at", "-id")


class Digest(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        PUBLISHED = "published"
        WITHDRAWN = "withdrawn"

    class Mail(models.TextChoices):
        NONE = "none", "Not mailed"
        SENDING = "sending"
        PAUSED = "paused"
        SENT = "sent"

    status = models.CharField(max_length=9, choices=Status, default=Status.DRAFT)
    date = models.DateField(help_text="The day it was published; for the draft, the end of the present period.")
    slug = models.SlugField(blank=True)
    headline = models.CharField(max_length=200, blank=True, help_text="Empty means the top stories' titles.")
    opening = models.TextField(blank=True, help_text="Markdown.")
    opening_stories = models.JSONField(
        default=list, blank=True, help_text="The stories that Claude was shown for the headline and opening."
    )
    share_stack_notes = models.BooleanField(
        default=False, help_text="Show readers your notes, your alerts and what you already have."
    )
    brief = models.TextField(blank=True, help_text="The editor's edition as last written, in Markdown. Private.")
    briefed_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)
    published_at = models.DateTimeField(null=True, blank=True, db_index=True)
    published_by = models.CharField(max_length=150, blank=True)
    corrected_at = models.DateTimeField(null=True, blank=True)
    withdrawn_at = models.DateTimeField(null=True, blank=True)

    mail_status = models.CharField("mail", max_length=7, choices=Mail, default=Mail.NONE)
    mail_note = models.TextField(blank=True, help_text="Why the mail waits, is paused or was not sent.")
    mail_errors = models.PositiveSmallIntegerField(default=0, help_text="Errors in a row.")
    sent_and_pruned = models.PositiveIntegerField(default=0, help_text="Deliveries whose rows are no longer kept.")
    mail_due_at = models.DateTimeField(default=timezone.now)

    objects = DigestQuerySet.as_manager()

    class Meta:
        ordering = ["-id"]
        constraints = [
            models.UniqueConstraint(fields=["status"], condition=Q(status="draft"), name="one_draft"),
            models.UniqueConstraint(fields=["slug"], name="one_digest_per_permalink"),
        ]

    def __str__(self) -> str:
        return f"Digest of {self.slug}" if self.slug else "The draft"

    def get_absolute_url(self) -> str:
        return reverse("digests:digest", args=[self.slug]) if self.slug else reverse("digests:preview")


class EntryQuerySet(models.QuerySet["Entry"]):
    def public(self) -> Self:
        return self.filter(digest__status=Digest.Status.PUBLISHED)

    def with_digest(self) -> Self:
        return self.select_related("digest").defer("digest__brief")

    def search(self, text: str) -> Self:
        return fulltext.matching(self, ("title", "summary"), text)


class Entry(models.Model):
    """An approved story's place in a digest. Its text follows the story until publishing freezes it."""

    digest = models.ForeignKey(Digest, models.CASCADE, related_name="entries")
    story = models.ForeignKey(Story, models.SET_NULL, null=True, related_name="entries")
    section = models.CharField(max_length=10, choices=Section, help_text="In the public edition.")
    position = models.PositiveIntegerField(default=0)
    pinned = models.BooleanField(default=False, help_text="The editor chose its section and position.")
    removed = models.BooleanField(default=False, help_text="Left out of the draft. It stays approved for the next.")

    slug = models.SlugField(max_length=80, blank=True)
    title = models.TextField()
    url = models.TextField()
    summary = models.TextField(blank=True, help_text="Markdown.")
    feature = models.TextField(blank=True, help_text="Markdown.")
    verdict = models.CharField(max_length=10)
    via = models.JSONField(default=list, blank=True)
    evidence = models.JSONField(null=True, blank=True, help_text="What its trial showed.")
    corrections = models.JSONField(default=list, blank=True, help_text="Each one's date and note.")

    # These two tell of the user's stack.
    private_section = models.CharField(max_length=10, choices=Section, blank=True)
    stack_note = models.TextField(blank=True)

    objects = EntryQuerySet.as_manager()

    class Meta:
        ordering = ["position", "id"]
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["digest", "story"], name="one_entry_per_story")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        if not self.digest.slug:
            return self.digest.get_absolute_url()
        return reverse("digests:story", args=[self.digest.slug, self.slug])
