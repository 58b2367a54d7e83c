import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import digests.models.publication
import digests.models.readers


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("stories", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Publication",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("name", models.CharField(default="Radar", max_length=100)),
                (
                    "description",
                    models.CharField(
                        blank=True, default="New tools worth your time, and what to skip.", max_length=300
                    ),
                ),
                (
                    "footer",
                    models.CharField(
                        blank=True,
                        help_text="Ends each page and mail. Some countries require a postal address.",
                        max_length=300,
                    ),
                ),
                (
                    "unattended",
                    models.BooleanField(
                        default=False,
                        help_text="Once a period, publish the stories whose every check passed.",
                        verbose_name="publish unattended",
                    ),
                ),
                ("from_address", models.EmailField(blank=True, max_length=254, verbose_name="send mail from")),
                (
                    "mails_per_hour",
                    models.PositiveIntegerField(
                        default=3600,
                        help_text="Stay under your mail provider's limit.",
                        validators=[django.core.validators.MinValueValidator(1)],
                    ),
                ),
                (
                    "editor_address",
                    models.EmailField(
                        blank=True,
                        help_text="For test copies and the brief.",
                        max_length=254,
                        verbose_name="your own address",
                    ),
                ),
                ("brief_by_mail", models.BooleanField(default=False, verbose_name="mail me the brief and notices")),
                (
                    "brief_to_slack",
                    models.BooleanField(
                        default=True,
                        help_text="Once RADAR_SLACK_WEBHOOK_URL is set.",
                        verbose_name="post the brief and notices to Slack",
                    ),
                ),
                (
                    "brief_to_webhook",
                    models.BooleanField(
                        default=True,
                        help_text="Once RADAR_WEBHOOK_URL is set.",
                        verbose_name="post the brief and notices to the webhook",
                    ),
                ),
                (
                    "brief_to_memory",
                    models.BooleanField(
                        default=True,
                        help_text="Once RADAR_MEMORY_MCP is set.",
                        verbose_name="store the brief and notices in the memory server",
                    ),
                ),
                (
                    "memory_tool",
                    models.CharField(
                        default="create_entities", max_length=128, verbose_name="the memory server's tool"
                    ),
                ),
                (
                    "memory_arguments",
                    models.JSONField(
                        default=digests.models.publication.knowledge_graph_arguments,
                        help_text="{title}, {kind} and {summary} are filled in.",
                        validators=[digests.models.publication.validate_arguments],
                        verbose_name="the tool's arguments",
                    ),
                ),
                (
                    "markdown_folder",
                    models.CharField(
                        blank=True,
                        help_text="Each published digest is written here and listed in manifest.json.",
                        max_length=500,
                        validators=[digests.models.publication.validate_folder],
                        verbose_name="Markdown folder",
                    ),
                ),
                (
                    "site_repo",
                    models.CharField(
                        blank=True,
                        help_text="As owner/name on GitHub. Each digest and feature opens a pull request. Needs RADAR_SITE_REPO_TOKEN.",
                        max_length=200,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[\\w-]+/(?!\\.+\\Z)[\\w.-]+\\Z", "Give it as owner/name."
                            )
                        ],
                        verbose_name="site repository",
                    ),
                ),
                (
                    "site_repo_folder",
                    models.CharField(
                        default="_posts",
                        max_length=200,
                        validators=[
                            django.core.validators.RegexValidator(
                                "^[\\w-][\\w.-]*(/[\\w-][\\w.-]*)*\\Z", "Give a path such as content/posts."
                            )
                        ],
                        verbose_name="folder in that repository",
                    ),
                ),
                (
                    "static_folder",
                    models.CharField(
                        blank=True,
                        help_text="The public site is exported here whenever a digest changes.",
                        max_length=500,
                        validators=[digests.models.publication.validate_folder],
                        verbose_name="static site folder",
                    ),
                ),
                (
                    "static_url",
                    models.CharField(
                        blank=True,
                        help_text="Where readers will find the export, such as https://you.github.io/radar.",
                        max_length=200,
                        validators=[django.core.validators.URLValidator(["http", "https"])],
                        verbose_name="static site address",
                    ),
                ),
                (
                    "stamp",
                    models.UUIDField(
                        default=uuid.uuid4, editable=False, help_text="Changes whenever a public page does."
                    ),
                ),
                (
                    "unattended_through",
                    models.DateField(editable=False, help_text="The last period's end that it served.", null=True),
                ),
            ],
            options={
                "verbose_name": "publication",
                "verbose_name_plural": "publication",
            },
        ),
        migrations.CreateModel(
            name="Signup",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("email", models.EmailField(max_length=254)),
                (
                    "mailbox",
                    models.CharField(db_index=True, help_text="A hash shared by one mailbox's aliases.", max_length=64),
                ),
                ("token", models.CharField(default=digests.models.readers.new_token, max_length=32, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "handled_at",
                    models.DateTimeField(
                        db_index=True, help_text="When its mail was sent or found needless.", null=True
                    ),
                ),
                ("used_at", models.DateTimeField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Subscriber",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "key",
                    models.CharField(
                        editable=False,
                        help_text="The address's hash, which outlives its erasure.",
                        max_length=64,
                        unique=True,
                    ),
                ),
                ("email", models.EmailField(blank=True, max_length=254)),
                (
                    "status",
                    models.CharField(
                        choices=[("active", "Subscribed"), ("unsubscribed", "Unsubscribed"), ("erased", "Erased")],
                        db_index=True,
                        default="active",
                        max_length=12,
                    ),
                ),
                (
                    "token",
                    models.CharField(
                        default=digests.models.readers.new_token, editable=False, max_length=32, unique=True
                    ),
                ),
                ("imported", models.BooleanField(default=False, help_text="Otherwise they confirmed by mail.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("left_at", models.DateTimeField(blank=True, null=True)),
            ],
            options={
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Digest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("draft", "Draft"), ("published", "Published"), ("withdrawn", "Withdrawn")],
                        default="draft",
                        max_length=9,
                    ),
                ),
                (
                    "date",
                    models.DateField(
                        help_text="The day it was published; for the draft, the end of the present period."
                    ),
                ),
                ("slug", models.SlugField(blank=True)),
                (
                    "headline",
                    models.CharField(blank=True, help_text="Empty means the top stories' titles.", max_length=200),
                ),
                ("opening", models.TextField(blank=True, help_text="Markdown.")),
                (
                    "opening_stories",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="The stories that Claude was shown for the headline and opening.",
                    ),
                ),
                (
                    "share_stack_notes",
                    models.BooleanField(
                        default=False, help_text="Show readers your notes, your alerts and what you already have."
                    ),
                ),
                (
                    "brief",
                    models.TextField(
                        blank=True, help_text="The editor's edition as last written, in Markdown. Private."
                    ),
                ),
                ("briefed_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("published_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("published_by", models.CharField(blank=True, max_length=150)),
                ("corrected_at", models.DateTimeField(blank=True, null=True)),
                ("withdrawn_at", models.DateTimeField(blank=True, null=True)),
                (
                    "mail_status",
                    models.CharField(
                        choices=[
                            ("none", "Not mailed"),
                            ("sending", "Sending"),
                            ("paused", "Paused"),
                            ("sent", "Sent"),
                        ],
                        default="none",
                        max_length=7,
                        verbose_name="mail",
                    ),
                ),
                ("mail_note", models.TextField(blank=True, help_text="Why the mail waits, is paused or was not sent.")),
                ("mail_errors", models.PositiveSmallIntegerField(default=0, help_text="Errors in a row.")),
                (
                    "sent_and_pruned",
                    models.PositiveIntegerField(default=0, help_text="Deliveries whose rows are no longer kept."),
                ),
                ("mail_due_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-id"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("status", "draft")), fields=("status",), name="one_draft"
                    ),
                    models.UniqueConstraint(fields=("slug",), name="one_digest_per_permalink"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "section",
                    models.CharField(
                        choices=[
                            ("breaking", "Breaking changes"),
                            ("top", "Top 3"),
                            ("try", "Try this"),
                            ("launches", "Launches"),
                            ("papers", "Papers"),
                            ("skip", "Skip this"),
                            ("equivalent", "Already have an equivalent"),
                            ("mentioned", "Mentioned, not tested"),
                            ("fading", "Half-life watch"),
                        ],
                        help_text="In the public edition.",
                        max_length=10,
                    ),
                ),
                ("position", models.PositiveIntegerField(default=0)),
                ("pinned", models.BooleanField(default=False, help_text="The editor chose its section and position.")),
                (
                    "removed",
                    models.BooleanField(
                        default=False, help_text="Left out of the draft. It stays approved for the next."
                    ),
                ),
                ("slug", models.SlugField(blank=True, max_length=80)),
                ("title", models.TextField()),
                ("url", models.TextField()),
                ("summary", models.TextField(blank=True, help_text="Markdown.")),
                ("feature", models.TextField(blank=True, help_text="Markdown.")),
                ("verdict", models.CharField(max_length=10)),
                ("via", models.JSONField(blank=True, default=list)),
                ("evidence", models.JSONField(blank=True, help_text="What its trial showed.", null=True)),
                ("corrections", models.JSONField(blank=True, default=list, help_text="Each one's date and note.")),
                (
                    "private_section",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("breaking", "Breaking changes"),
                            ("top", "Top 3"),
                            ("try", "Try this"),
                            ("launches", "Launches"),
                            ("papers", "Papers"),
                            ("skip", "Skip this"),
                            ("equivalent", "Already have an equivalent"),
                            ("mentioned", "Mentioned, not tested"),
                            ("fading", "Half-life watch"),
                        ],
                        max_length=10,
                    ),
                ),
                ("stack_note", models.TextField(blank=True)),
                (
                    "digest",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="entries", to="digests.digest"
                    ),
                ),
                (
                    "story",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="entries",
                        to="stories.story",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="Dispatch",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "output",
                    models.CharField(
                        choices=[
                            ("mail", "Mail to the editor"),
                            ("slack", "Slack"),
                            ("webhook", "Webhook"),
                            ("memory", "MCP memory server"),
                            ("folder", "Markdown folder"),
                            ("pull_request", "Pull request"),
                            ("static_site", "Static site"),
                        ],
                        max_length=12,
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("brief", "Brief"), ("notice", "Notice"), ("digest", "Digest")], max_length=6
                    ),
                ),
                ("key", models.CharField(help_text="An output gets each key once.", max_length=64)),
                ("subject", models.TextField()),
                ("text", models.TextField(blank=True, help_text="Markdown, for the editor alone.")),
                ("data", models.JSONField(blank=True, default=dict, help_text="A brief's summary and sections.")),
                ("despite_stop", models.BooleanField(default=False, help_text="The notice of the kill switch itself.")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("sending", "Sending"),
                            ("sent", "Done"),
                            ("failed", "Failed"),
                            ("unknown", "Unknown"),
                        ],
                        db_index=True,
                        default="pending",
                        max_length=7,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("parts_sent", models.PositiveSmallIntegerField(default=0)),
                ("result", models.TextField(blank=True, help_text="Where it went, or why it did not.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("due_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "digest",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dispatches",
                        to="digests.digest",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        blank=True,
                        help_text="For a feature.",
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        to="digests.entry",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "dispatches",
                "ordering": ["-id"],
            },
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("sending", "Sending"),
                            ("sent", "Sent"),
                            ("failed", "Failed"),
                            ("unknown", "Unknown"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="pending",
                        max_length=9,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                ("attempted_at", models.DateTimeField(blank=True, null=True)),
                (
                    "due_at",
                    models.DateTimeField(blank=True, help_text="Set when the server said to try later.", null=True),
                ),
                ("error", models.TextField(blank=True)),
                (
                    "digest",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="digests.digest",
                    ),
                ),
                (
                    "subscriber",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="deliveries", to="digests.subscriber"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
            },
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("digest", "story"), name="one_entry_per_story"),
        ),
        migrations.AddConstraint(
            model_name="dispatch",
            constraint=models.UniqueConstraint(fields=("output", "key"), name="one_dispatch_per_key"),
        ),
        migrations.AddIndex(
            model_name="delivery",
            index=models.Index(fields=["digest", "status", "attempts", "id"], name="digests_del_digest__c974b3_idx"),
        ),
        migrations.AddConstraint(
            model_name="delivery",
            constraint=models.UniqueConstraint(fields=("digest", "subscriber"), name="one_delivery_per_recipient"),
        ),
    ]
