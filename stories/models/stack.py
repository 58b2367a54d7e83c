from django.db import models
from django.utils import timezone


class Tool(models.Model):
    """One entry of the user's stack."""

    class Category(models.TextChoices):
        MCP_SERVERS = "mcp_servers", "MCP servers"
        MODELS_LOCAL = "models_local", "Local models"
        MODELS_CLOUD = "models_cloud", "Cloud models"
        TOOLS = "tools", "Tools"
        ACTIVE_PROJECTS = "active_projects", "Active projects"

    category = models.CharField(max_length=15, choices=Category, default=Category.TOOLS)
    name = models.CharField(max_length=300)
    description = models.TextField(blank=True)
    repo = models.CharField("GitHub repository", max_length=200, blank=True, help_text="As owner/name.")
    version = models.CharField(max_length=100, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name


class Gap(models.Model):
    """Something that the user wants and has no tool for."""

    name = models.CharField(max_length=300)
    closed_at = models.DateTimeField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.name
