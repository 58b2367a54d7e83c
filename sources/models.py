import re

from django.db import models
from django.utils import timezone

from radar_site.core import fulltext


class SourceQuerySet(models.QuerySet["Source"]):
    def due(self) -> "SourceQuerySet":
        return self.filter(enabled=True, next_poll_at__lte=timezone.now())


class Source(models.Model):
    class Tier(models.TextChoices):
        A = "A", "A: polled often"
        B = "B", "B: polled a few times a day"

    class Origin(models.TextChoices):
        USER = "user", "Added by you"
        STARTER = "starter", "Starter feed"
        STACK = "stack", "Releases of a stack tool"
        GAP = "gap", "Search for a known gap"

    name = models.CharField(max_length=300, blank=True)
    kind = models.CharField(max_length=30, default="feed")
    target = models.TextField(help_text="A URL, a query, a repository or a folder, by kind.")
    secret_url = models.TextField(blank=True, help_text="A bridge's address, which is never shown or exported.")
    selector = models.CharField("CSS selector", max_length=300, blank=True)
    folder = models.CharField(max_length=300, blank=True)
    tier = models.CharField(max_length=1, choices=Tier, default=Tier.B)
    origin = models.CharField(max_length=8, choices=Origin, default=Origin.USER)
    enabled = models.BooleanField(default=True)
    created_at = models.DateTimeField(default=timezone.now)

    etag = models.TextField(blank=True)
    last_modified = models.TextField(blank=True)
    request_digest = models.CharField(max_length=32, blank=True, help_text="The request that the validators are for.")
    body_digest = models.CharField(max_length=32, blank=True, help_text="Tells an unchanged reply without validators.")
    cursor = models.JSONField(default=dict, blank=True, help_text="What its kind remembers between polls.")
    next_poll_at = models.DateTimeField(default=timezone.now, db_index=True)
    last_polled_at = models.DateTimeField(null=True, blank=True)
    last_success_at = models.DateTimeField(null=True, blank=True)
    failures = models.PositiveIntegerField(default=0, help_text="Failed polls in a row.")
    last_error = models.TextField(blank=True, help_text="Why it last failed or was skipped.")

    objects = SourceQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "target"], name="one_source_per_target")]

    def __str__(self) -> str:
        # Of an address only the host, since the rest may hold a login or a token.
        return self.name or re.sub(r"^\w+://(?:[^/?#]*@)?([^/?#]*).*", r"\1", self.target)

    @property
    def has_age_limit(self) -> bool:
        return self.origin not in (self.Origin.STACK, self.Origin.GAP)


class Host(models.Model):
    """A server that sources live on. A scan claims this row, and with it the right to poll them."""

    key = models.CharField(max_length=32, primary_key=True, help_text="A digest, since a bridge's name is a secret.")
    claimed_by = models.CharField(max_length=200, blank=True, db_index=True, help_text="The name of a scan's lease.")
    quiet_until = models.DateTimeField(default=timezone.now, help_text="It asked for no request before this.")

    def __str__(self) -> str:
        return self.key


class CandidateQuerySet(models.QuerySet["Candidate"]):
    def search(self, text: str) -> "CandidateQuerySet":
        return fulltext.matching(self, ["title", "summary"], text)


class Candidate(models.Model):
    """One thing in the world, however many sources cite it."""

    class Kind(models.TextChoices):
        ARTICLE = "article"
        REPOSITORY = "repository"
        RELEASE = "release"
        PACKAGE = "package"
        MCP_SERVER = "mcp_server", "MCP server"
        MODEL = "model"
        PAPER = "paper"
        VIDEO = "video"

    class State(models.TextChoices):
        NEW = "new", "Waiting for triage"
        ARCHIVED = "archived", "Too old to triage"
        DROPPED = "dropped"
        KEPT = "kept"

    TOOL_HOMES = (Kind.REPOSITORY, Kind.PACKAGE, Kind.MCP_SERVER)  # Links to a tool itself, and not to news of it.

    key = models.CharField(max_length=64, unique=True, editable=False)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.ARTICLE, db_index=True)
    url = models.TextField()
    title = models.TextField()
    summary = models.TextField(blank=True, help_text="Plain text from the source.")
    body = models.TextField(blank=True, help_text="The article, README or release notes.")
    facts = models.JSONField(default=dict, blank=True, help_text="Stars, points, repository, version and the like.")
    published_at = models.DateTimeField(db_index=True)
    first_seen_at = models.DateTimeField(default=timezone.now, db_index=True)

    state = models.CharField(max_length=8, choices=State, default=State.NEW, db_index=True)
    score = models.FloatField(null=True, blank=True, help_text="Local relevance; higher is better.")
    event = models.BigIntegerField(null=True, blank=True, db_index=True, help_text="Shared by reports of one event.")
    reason = models.TextField(blank=True)

    objects = CandidateQuerySet.as_manager()

    def __str__(self) -> str:
        return self.title


class Sighting(models.Model):
    """One citation of a candidate, with the link as its source gave it."""

    candidate = models.ForeignKey(Candidate, models.CASCADE, related_name="sightings")
    source = models.ForeignKey(Source, models.SET_NULL, null=True, related_name="sightings", db_index=False)
    url = models.TextField()
    title = models.TextField()
    link_key = models.CharField(max_length=32, blank=True, editable=False, db_index=True)
    anchor = models.TextField(blank=True, editable=False, help_text="The part of the page, as in a changelog.")
    guid_digest = models.CharField(max_length=32, blank=True, editable=False)
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        indexes = [models.Index(fields=["source", "seen_at", "candidate"], name="yield_of_a_source")]

    def __str__(self) -> str:
        return self.url
