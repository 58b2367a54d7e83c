import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Candidate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(editable=False, max_length=64, unique=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("article", "Article"),
                            ("repository", "Repository"),
                            ("release", "Release"),
                            ("package", "Package"),
                            ("mcp_server", "MCP server"),
                            ("model", "Model"),
                            ("paper", "Paper"),
                            ("video", "Video"),
                        ],
                        db_index=True,
                        default="article",
                        max_length=10,
                    ),
                ),
                ("url", models.TextField()),
                ("title", models.TextField()),
                ("summary", models.TextField(blank=True, help_text="Plain text from the source.")),
                ("body", models.TextField(blank=True, help_text="The article, README or release notes.")),
                (
                    "facts",
                    models.JSONField(
                        blank=True, default=dict, help_text="Stars, points, repository, version and the like."
                    ),
                ),
                ("published_at", models.DateTimeField(db_index=True)),
                ("first_seen_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("new", "Waiting for triage"),
                            ("archived", "Too old to triage"),
                            ("dropped", "Dropped"),
                            ("kept", "Kept"),
                        ],
                        db_index=True,
                        default="new",
                        max_length=8,
                    ),
                ),
                ("score", models.FloatField(blank=True, help_text="Local relevance; higher is better.", null=True)),
                (
                    "event",
                    models.BigIntegerField(
                        blank=True, db_index=True, help_text="Shared by reports of one event.", null=True
                    ),
                ),
                ("reason", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Host",
            fields=[
                (
                    "key",
                    models.CharField(
                        help_text="A digest, since a bridge's name is a secret.",
                        max_length=32,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                (
                    "claimed_by",
                    models.CharField(
                        blank=True, db_index=True, help_text="The name of a scan's lease.", max_length=200
                    ),
                ),
                (
                    "quiet_until",
                    models.DateTimeField(
                        default=django.utils.timezone.now, help_text="It asked for no request before this."
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Source",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(blank=True, max_length=300)),
                ("kind", models.CharField(default="feed", max_length=30)),
                ("target", models.TextField(help_text="A URL, a query, a repository or a folder, by kind.")),
                (
                    "secret_url",
                    models.TextField(blank=True, help_text="A bridge's address, which is never shown or exported."),
                ),
                ("selector", models.CharField(blank=True, max_length=300, verbose_name="CSS selector")),
                ("folder", models.CharField(blank=True, max_length=300)),
                (
                    "tier",
                    models.CharField(
                        choices=[("A", "A: polled often"), ("B", "B: polled a few times a day")],
                        default="B",
                        max_length=1,
                    ),
                ),
                (
                    "origin",
                    models.CharField(
                        choices=[
                            ("user", "Added by you"),
                            ("starter", "Starter feed"),
                            ("stack", "Releases of a stack tool"),
                            ("gap", "Search for a known gap"),
                        ],
                        default="user",
                        max_length=8,
                    ),
                ),
                ("enabled", models.BooleanField(default=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("etag", models.TextField(blank=True)),
                ("last_modified", models.TextField(blank=True)),
                (
                    "request_digest",
                    models.CharField(blank=True, help_text="The request that the validators are for.", max_length=32),
                ),
                (
                    "body_digest",
                    models.CharField(
                        blank=True, help_text="Tells an unchanged reply without validators.", max_length=32
                    ),
                ),
                (
                    "cursor",
                    models.JSONField(blank=True, default=dict, help_text="What its kind remembers between polls."),
                ),
                ("next_poll_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("last_polled_at", models.DateTimeField(blank=True, null=True)),
                ("last_success_at", models.DateTimeField(blank=True, null=True)),
                ("failures", models.PositiveIntegerField(default=0, help_text="Failed polls in a row.")),
                ("last_error", models.TextField(blank=True, help_text="Why it last failed or was skipped.")),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("kind", "target"), name="one_source_per_target")],
            },
        ),
        migrations.CreateModel(
            name="Sighting",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("url", models.TextField()),
                ("title", models.TextField()),
                ("link_key", models.CharField(blank=True, db_index=True, editable=False, max_length=32)),
                (
                    "anchor",
                    models.TextField(blank=True, editable=False, help_text="The part of the page, as in a changelog."),
                ),
                ("guid_digest", models.CharField(blank=True, editable=False, max_length=32)),
                ("seen_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "candidate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="sightings", to="sources.candidate"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="sightings",
                        to="sources.source",
                    ),
                ),
            ],
            options={
                "indexes": [models.Index(fields=["source", "seen_at", "candidate"], name="yield_of_a_source")],
            },
        ),
    ]
