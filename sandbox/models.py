from django.db import models
from django.db.models import Q
from django.utils import timezone

from sources.models import Candidate


class SandboxRun(models.Model):
    """One trial of one version of a package."""

    class Verdict(models.TextChoices):
        WORKED = "worked"
        FAILED = "failed"
        NEEDS_CREDENTIAL = "needs_credential", "Needs a credential"
        METADATA_ONLY = "metadata_only", "Metadata only"
        BLOCKED = "blocked", "Blocked as malware"
        NOT_TESTED = "not_tested", "Not tested"

    class Kind(models.TextChoices):
        MCP = "mcp", "MCP server"
        CLI = "cli", "Command-line tool"
        LIBRARY = "library"
        MODEL = "model"

    class Gating(models.TextChoices):
        OPEN = "open", "Open to all"
        AUTO = "auto", "Accept its terms first"
        MANUAL = "manual", "Its owner approves each request"

    BROKE = (Verdict.FAILED, Verdict.BLOCKED)

    ecosystem = models.CharField(max_length=4, blank=True)
    name = models.CharField(max_length=214, blank=True)
    version = models.CharField(max_length=100, blank=True)
    kind = models.CharField(max_length=7, choices=Kind, blank=True)
    verdict = models.CharField(max_length=16, choices=Verdict, default=Verdict.NOT_TESTED)
    reason = models.TextField(blank=True, help_text="One sentence on why it did not simply work.")
    unchecked = models.BooleanField(default=False, help_text="It ran while OSV could not be asked about malware.")
    repo = models.CharField("repository", max_length=200, blank=True)
    backend = models.CharField("back end", max_length=20, blank=True)
    install_cmd = models.TextField("install command", blank=True)
    config = models.TextField(blank=True, help_text="For an MCP server, the configuration to paste.")
    config_file = models.CharField(max_length=200, blank=True, help_text="The file that adopting it would touch.")
    credentials = models.JSONField(default=list, blank=True, help_text="Names of variables that it asks for.")
    tools = models.JSONField(default=list, blank=True)
    seconds = models.FloatField(default=0)
    size_bytes = models.BigIntegerField("size on disk", null=True, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    gating = models.CharField(max_length=6, choices=Gating, blank=True)
    output = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["-id"]
        indexes = [models.Index(fields=["ecosystem", "name", "version"])]
        constraints = [
            models.UniqueConstraint(
                fields=["ecosystem", "name", "version"],
                condition=~Q(verdict="not_tested") & ~Q(name=""),
                name="one_verdict_per_version",
            )
        ]

    def __str__(self) -> str:
        if not self.name:
            return "No package"
        return f"{self.ecosystem}:{self.name}" + (f"@{self.version}" if self.version else "")

    @property
    def in_brief(self) -> str:
        return f"{self.get_verdict_display()}. {self.reason}".strip()

    @property
    def can_retry(self) -> bool:
        return self.verdict == self.Verdict.NOT_TESTED


class TrialRequest(models.Model):
    """The editor asked for a trial. The row goes when there is a verdict, so a worker's death loses nothing."""

    candidate = models.OneToOneField(Candidate, models.CASCADE, related_name="trial_request")
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Trial of {self.candidate}"
