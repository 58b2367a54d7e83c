import uuid
from pathlib import Path
from typing import Any

from django.core.exceptions import ValidationError
from django.core.validators import MinValueValidator, RegexValidator, URLValidator
from django.db import models

from radar_site.core.models import Singleton


def validate_folder(path: str) -> None:
    if not (path.startswith("~/") or Path(path).is_absolute()):
        raise ValidationError("Give the folder's full path, such as ~/Notes/radar.")


def validate_arguments(arguments: object) -> None:
    if not isinstance(arguments, dict) or "{summary}" not in str(arguments):
        raise ValidationError("Give a JSON object with {summary} in one of its values.")


def knowledge_graph_arguments() -> dict[str, Any]:
    """What the MCP project's own memory server takes."""
    return {"entities": [{"name": "{title}", "entityType": "Radar {kind}", "observations": ["{summary}"]}]}


class Publication(Singleton):
    """The newsletter's identity, and where its digests and the editor's brief go."""

    name = models.CharField(max_length=100, default="Radar")
    description = models.CharField(max_length=300, blank=True, default="New tools worth your time, and what to skip.")
    footer = models.CharField(
        max_length=300, blank=True, help_text="Ends each page and mail. Some countries require a postal address."
    )
    unattended = models.BooleanField(
        "publish unattended", default=False, help_text="Once a period, publish the stories whose every check passed."
    )

    from_address = models.EmailField("send mail from", blank=True)
    mails_per_hour = models.PositiveIntegerField(
        default=3600, validators=[MinValueValidator(1)], help_text="Stay under your mail provider's limit."
    )
    editor_address = models.EmailField("your own address", blank=True, help_text="For test copies and the brief.")

    brief_by_mail = models.BooleanField("mail me the brief and notices", default=False)
    brief_to_slack = models.BooleanField(
        "post the brief and notices to Slack", default=True, help_text="Once RADAR_SLACK_WEBHOOK_URL is set."
    )
    brief_to_webhook = models.BooleanField(
        "post the brief and notices to the webhook", default=True, help_text="Once RADAR_WEBHOOK_URL is set."
    )
    brief_to_memory = models.BooleanField(
        "store the brief and notices in the memory server", default=True, help_text="Once RADAR_MEMORY_MCP is set."
    )
    memory_tool = models.CharField("the memory server's tool", max_length=128, default="create_entities")
    memory_arguments = models.JSONField(
        "the tool's arguments",
        default=knowledge_graph_arguments,
        validators=[validate_arguments],
        help_text="{title}, {kind} and {summary} are filled in.",
    )

    markdown_folder = models.CharField(
        "Markdown folder",
        max_length=500,
        blank=True,
        validators=[validate_folder],
        help_text="Each published digest is written here and listed in manifest.json.",
    )
    site_repo = models.CharField(
        "site repository",
        max_length=200,
        blank=True,
        validators=[RegexValidator(r"^[\w-]+/(?!\.+\Z)[\w.-]+\Z", "Give it as owner/name.")],
        help_text="As owner/name on GitHub. Each digest and feature opens a pull request. Needs RADAR_SITE_REPO_TOKEN.",
    )
    site_repo_folder = models.CharField(
        "folder in that repository",
        max_length=200,
        default="_posts",
        validators=[RegexValidator(r"^[\w-][\w.-]*(/[\w-][\w.-]*)*\Z", "Give a path such as content/posts.")],
    )
    static_folder = models.CharField(
        "static site folder",
        max_length=500,
        blank=True,
        validators=[validate_folder],
        help_text="The public site is exported here whenever a digest changes.",
    )
    static_url = models.CharField(
        "static site address",
        max_length=200,
        blank=True,
        validators=[URLValidator(["http", "https"])],
        help_text="Where readers will find the export, such as https://you.github.io/radar.",
    )

    stamp = models.UUIDField(default=uuid.uuid4, editable=False, help_text="Changes whenever a public page does.")
    unattended_through = models.DateField(null=True, editable=False, help_text="The last period's end that it served.")

    class Meta:
        verbose_name = verbose_name_plural = "publication"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.stamp = uuid.uuid4()
        if kwargs.get("update_fields"):
            kwargs["update_fields"] = {*kwargs["update_fields"], "stamp"}
        super().save(*args, **kwargs)

    def clean(self) -> None:
        if self.brief_by_mail and not (self.editor_address and self.from_address):
            raise ValidationError("Mailing the brief needs your own address and one to send from.")
        if self.static_folder and not self.static_url:
            raise ValidationError("A static site needs its address, for the feed and link previews.")

    @classmethod
    def touch(cls) -> None:
        """Make every web process render the public pages anew."""
        cls.objects.update(stamp=uuid.uuid4())
