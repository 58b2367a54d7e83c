from django.db import models
from django.utils import timezone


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

    ecosystem = models.CharField(max_length=4, blank=True)
    name = models.CharField(max_length=214, blank=True)
    version = models.CharField(max_length=100, blank=True)
    kind = models.CharField(max_length=7, choices=Kind, blank=True)
    verdict = models.CharField(max_length=16, choices=Verdict, default=Verdict.NOT_TESTED)
    reason = models.TextField(blank=True, help_text="One sentence on why it did not simply work.")
    install_cmd = models.TextField("install command", blank=True)
    config = models.TextField(blank=True, help_text="For an MCP server, the configuration to paste.")
    config_file = models.CharField(max_length=200, blank=True, help_text="The file that adopting it would touch.")
    credentials = models.JSONField(default=list, blank=True, help_text="Names of variables that it asks for.")
    tools = models.JSONField(default=list, blank=True)
    seconds = models.FloatField(default=0)
    size_bytes = models.BigIntegerField(null=True, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    output = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.ecosystem}:{self.name}@{self.version}"
