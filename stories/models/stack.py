from typing import Self

from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.utils import timezone

from radar_site.core.github import REPOSITORY
from sources.models import Candidate, Source


class Tool(models.Model):
    """One entry of the user's stack."""

    class Category(models.TextChoices):
        MCP_SERVERS = "mcp_servers", "MCP servers"
        MODELS_LOCAL = "models_local", "Local models"
        MODELS_CLOUD = "models_cloud", "Cloud models"
        TOOLS = "tools", "Tools"
        ACTIVE_PROJECTS = "active_projects", "Active projects"

    class Ecosystem(models.TextChoices):
        PYPI = "pypi", "PyPI"
        NPM = "npm", "npm"

    category = models.CharField(max_length=15, choices=Category, default=Category.TOOLS)
    name = models.CharField(max_length=300)
    description = models.TextField(blank=True)
    repo = models.CharField(
        "GitHub repository",
        max_length=200,
        blank=True,
        help_text="As owner/name. Its releases are watched.",
        validators=[RegexValidator(rf"(?a)\A{REPOSITORY}\Z", "Give the repository as owner/name, like astral-sh/uv.")],
    )
    version = models.CharField(max_length=100, blank=True, help_text="The one you run. Alerts need it.")
    at_least = models.BooleanField(
        "or later", default=False, help_text="The version is the lower end of a range, not a pin."
    )
    ecosystem = models.CharField(
        "registry", max_length=4, choices=Ecosystem, blank=True, help_text="Vulnerability alerts need it."
    )
    package = models.CharField(max_length=214, blank=True, help_text="Its name in the registry, if that differs.")
    private = models.BooleanField(
        default=False, help_text="Its name is never sent to a registry, a search or the vulnerability check."
    )
    created_at = models.DateTimeField(default=timezone.now)

    looked_up_at = models.DateTimeField(null=True, blank=True, editable=False)
    # What a file last said, so that importing it again doesn't take back the editor's own change.
    imported_version = models.CharField(max_length=100, blank=True, editable=False)
    imported_private = models.BooleanField(default=False, editable=False)
    # The repository and version that stored releases were last compared with.
    compared_pin = models.CharField(max_length=301, blank=True, editable=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("name"),
                "category",
                "ecosystem",
                name="one_tool_of_a_name",
                violation_error_message="Your stack already has this entry.",
            )
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def package_name(self) -> str:
        return self.package or self.name

    @property
    def pin(self) -> str:
        return f"{self.repo}@{self.version}"


class GapQuerySet(models.QuerySet["Gap"]):
    def open(self) -> Self:
        return self.filter(closed_at=None)


class Gap(models.Model):
    """Something that the user wants and has no tool for."""

    name = models.CharField(max_length=300, help_text="A few words. They are sent to the services that are searched.")
    closed_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    objects = GapQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("name"), name="one_gap_of_a_name", violation_error_message="This gap is already listed."
            )
        ]

    def __str__(self) -> str:
        return self.name


class Search(models.Model):
    """Words to look for on one service, for a gap or for a tool in the stack."""

    class Service(models.TextChoices):
        # The values are source kinds.
        HN = "hn", "Hacker News"
        GITHUB = "github_search", "GitHub"
        MCP_REGISTRY = "mcp_registry", "the MCP registry"

    gap = models.ForeignKey(Gap, models.CASCADE, null=True, blank=True)
    tool = models.ForeignKey(Tool, models.CASCADE, null=True, blank=True)
    service = models.CharField(max_length=13, choices=Service)
    text = models.CharField(max_length=300)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        abstract = True

    def __str__(self) -> str:
        return f"“{self.text}” on {self.get_service_display()}"


class Query(Search):
    """A standing search. It has a source for as long as its gap is open."""

    source = models.ForeignKey(Source, models.SET_NULL, null=True, blank=True, related_name="queries")

    # Its recent yield, once `proposals.with_yield` has counted it.
    found = kept = liked = killed = 0

    class Meta:
        default_related_name = "queries"
        verbose_name_plural = "queries"


class ProposalQuerySet(models.QuerySet["Proposal"]):
    def pending(self) -> Self:
        return self.filter(state=Proposal.State.PENDING, gap__closed_at=None).order_by("action", "id")


class Proposal(Search):
    """A change to the standing searches. It does nothing until the editor applies it."""

    class Action(models.TextChoices):
        ADD = "add"
        RETIRE = "retire"

    class State(models.TextChoices):
        PENDING = "pending"
        APPLIED = "applied"
        DISMISSED = "dismissed"

    action = models.CharField(max_length=6, choices=Action)
    reason = models.TextField()
    state = models.CharField(max_length=9, choices=State, default=State.PENDING)

    objects = ProposalQuerySet.as_manager()

    class Meta:
        default_related_name = "proposals"
        # Answered proposals are kept, so that none is made twice.
        constraints = [models.UniqueConstraint(fields=["action", "service", "text"], name="one_proposal_of_a_change")]

    def __str__(self) -> str:
        return f"{self.get_action_display()} {super().__str__()}"


class Reading(models.Model):
    """What a release's notes say about breaking things."""

    class Verdict(models.TextChoices):
        HARMLESS = "harmless"
        DOUBTFUL = "doubtful"
        BREAKING = "breaking"

    candidate = models.OneToOneField(Candidate, models.CASCADE, primary_key=True, related_name="reading")
    repo = models.CharField(max_length=200, db_index=True, help_text="In lower case.")
    tag = models.CharField(max_length=200)
    verdict = models.CharField(max_length=8, choices=Verdict, db_index=True)
    quote = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.repo} {self.tag}: {self.verdict}"
