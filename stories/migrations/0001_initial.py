import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sandbox", "0001_initial"),
        ("sources", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Gap",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Rubric",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("fit_weight", models.PositiveSmallIntegerField(default=3)),
                ("integration_weight", models.PositiveSmallIntegerField(default=3)),
                ("ease_weight", models.PositiveSmallIntegerField(default=2)),
                ("novelty_weight", models.PositiveSmallIntegerField(default=2)),
                ("maturity_weight", models.PositiveSmallIntegerField(default=1)),
                ("drop_below", models.PositiveSmallIntegerField(default=20)),
                ("pick_above", models.PositiveSmallIntegerField(default=35)),
                ("mentions_per_digest", models.PositiveSmallIntegerField(default=10)),
                ("trials_per_cycle", models.PositiveSmallIntegerField(default=3)),
                ("decay", models.FloatField(default=0.7)),
                ("stale_below", models.FloatField(default=0.2)),
                ("watch", models.TextField(blank=True, help_text="One word or phrase a line.")),
                ("mute", models.TextField(blank=True, help_text="One word or phrase a line.")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tool",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("mcp_servers", "MCP servers"),
                            ("models_local", "Local models"),
                            ("models_cloud", "Cloud models"),
                            ("tools", "Tools"),
                            ("active_projects", "Active projects"),
                        ],
                        default="tools",
                        max_length=15,
                    ),
                ),
                ("name", models.CharField(max_length=300)),
                ("description", models.TextField(blank=True)),
                (
                    "repo",
                    models.CharField(
                        blank=True, help_text="As owner/name.", max_length=200, verbose_name="GitHub repository"
                    ),
                ),
                ("version", models.CharField(blank=True, max_length=100)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Voice",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("style", models.TextField(blank=True)),
                ("banned_words", models.TextField(blank=True, help_text="One word or phrase a line.")),
                ("stories_per_day", models.PositiveSmallIntegerField(default=5)),
                ("daily_feature", models.BooleanField(default=False)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Story",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("shortlisted", "Shortlisted"),
                            ("in_review", "In review"),
                            ("approved", "Approved"),
                            ("published", "Published"),
                            ("killed", "Killed"),
                            ("stale", "Stale"),
                        ],
                        db_index=True,
                        default="shortlisted",
                        max_length=11,
                    ),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(default=1, help_text="Rises with each change of state or text."),
                ),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("snoozed_until", models.DateTimeField(blank=True, null=True)),
                ("adopted_at", models.DateTimeField(blank=True, null=True)),
                ("url", models.TextField()),
                ("title", models.TextField()),
                ("summary", models.TextField(blank=True, help_text="Markdown.")),
                ("feature", models.TextField(blank=True, help_text="A full-length piece, in Markdown.")),
                (
                    "category",
                    models.CharField(
                        choices=[("launch", "Launch"), ("paper", "Paper")], default="launch", max_length=6
                    ),
                ),
                (
                    "written_by",
                    models.CharField(
                        blank=True,
                        choices=[("local", "Radar, without Claude"), ("claude", "Claude"), ("editor", "The editor")],
                        max_length=6,
                    ),
                ),
                (
                    "verification",
                    models.CharField(
                        choices=[
                            ("pending", "Not checked yet"),
                            ("passed", "Every check passed"),
                            ("partial", "Some things could not be checked"),
                            ("failed", "A check failed"),
                        ],
                        default="pending",
                        max_length=7,
                    ),
                ),
                ("trial_note", models.TextField(blank=True, help_text="Why the trial failed, in a sentence.")),
                ("score", models.PositiveSmallIntegerField(default=0, help_text="The rubric's weighted total.")),
                ("criteria", models.JSONField(blank=True, default=dict, help_text="Each criterion's mark, 0 to 5.")),
                ("relevance", models.FloatField(default=0, help_text="The local score, which breaks ties.")),
                ("freshness", models.FloatField(default=1)),
                ("is_pick", models.BooleanField(default=False, help_text="Otherwise it is only mentioned.")),
                (
                    "judged_by",
                    models.CharField(
                        choices=[("local", "Radar, without Claude"), ("claude", "Claude"), ("editor", "The editor")],
                        default="local",
                        max_length=6,
                    ),
                ),
                ("stack_note", models.TextField(blank=True, verbose_name="why it matters")),
                ("breaking", models.BooleanField(default=False, help_text="An alert about `matched_tool`.")),
                (
                    "alert_version",
                    models.CharField(blank=True, help_text="The version that 'I upgraded' pins.", max_length=100),
                ),
                ("alert_quote", models.TextField(blank=True, help_text="The changelog's or advisory's own line.")),
                (
                    "candidate",
                    models.OneToOneField(
                        help_text="The lead report.",
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="story",
                        to="sources.candidate",
                    ),
                ),
                (
                    "matched_gap",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="matches",
                        to="stories.gap",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="stories",
                        to="sandbox.sandboxrun",
                    ),
                ),
                (
                    "equivalent",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="equivalents",
                        to="stories.tool",
                    ),
                ),
                (
                    "matched_tool",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="matches",
                        to="stories.tool",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "stories",
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("approve", "Approved"),
                            ("kill", "Killed"),
                            ("adopt", "Marked adopted"),
                            ("snooze", "Snoozed"),
                            ("edit", "Edited"),
                            ("restore", "Restored"),
                            ("upgrade", "Marked upgraded"),
                            ("publish", "Published"),
                            ("retire", "Gone stale"),
                        ],
                        max_length=10,
                    ),
                ),
                ("actor", models.CharField(max_length=150)),
                ("reason", models.TextField(blank=True)),
                ("revision", models.PositiveIntegerField(help_text="The story's revision after this change.")),
                ("before", models.JSONField(blank=True, default=dict)),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(blank=True, null=True)),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="stories.story"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("text", models.TextField()),
                ("quote", models.TextField(blank=True)),
                ("url", models.TextField(blank=True)),
                ("supported", models.BooleanField(default=False)),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="stories.story"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=30)),
                (
                    "outcome",
                    models.CharField(
                        choices=[("passed", "Passed"), ("failed", "Failed"), ("unchecked", "Unchecked")], max_length=9
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="checks", to="stories.story"
                    ),
                ),
            ],
        ),
    ]
