import datetime

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import radar_site.core.models.preferences


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="ClaudeSettings",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("triage_model", models.CharField(default="claude-haiku-5-5", max_length=100)),
                ("writer_model", models.CharField(default="claude-sonnet-5-6", max_length=100)),
                (
                    "critic_model",
                    models.CharField(
                        default="claude-haiku-5-5",
                        help_text="It also makes the corrections that a check asks for.",
                        max_length=100,
                    ),
                ),
                ("verifier_model", models.CharField(default="claude-haiku-5-5", max_length=100)),
                (
                    "search_model",
                    models.CharField(
                        default="claude-haiku-4-5",
                        help_text="The day's budget must have room for a full context window of results, and this one's is small.",
                        max_length=100,
                    ),
                ),
                (
                    "weekend_percent",
                    models.PositiveSmallIntegerField(
                        default=50,
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="share of the daily cap from Friday to Sunday (%)",
                    ),
                ),
                (
                    "searches_per_day",
                    models.PositiveSmallIntegerField(
                        default=2,
                        help_text="For claims that the sources don't settle. Each costs a few cents.",
                        verbose_name="web searches a day",
                    ),
                ),
                (
                    "extra_prices",
                    models.TextField(
                        blank=True,
                        help_text="For a model that Radar has no price for, or a changed price. One a line: its id, then dollars per million input and output tokens, as in “my-local-model 0 0”.",
                    ),
                ),
            ],
            options={
                "verbose_name": "Claude settings",
                "verbose_name_plural": "Claude settings",
            },
        ),
        migrations.CreateModel(
            name="Heartbeat",
            fields=[
                ("home", models.TextField(primary_key=True, serialize=False)),
                ("seen_at", models.DateTimeField()),
                (
                    "key_mark",
                    models.CharField(help_text="Tells whether two clusters have the same secret key.", max_length=16),
                ),
            ],
        ),
        migrations.CreateModel(
            name="KillSwitch",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                ("stopped_at", models.DateTimeField(null=True)),
                ("home", models.TextField(blank=True, help_text="The machine and home whose STOP file this mirrors.")),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Lease",
            fields=[
                ("name", models.CharField(max_length=200, primary_key=True, serialize=False)),
                ("token", models.UUIDField()),
                ("home", models.TextField(help_text="The holder's machine and home.")),
                ("expires_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="LoginAttempt",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("address", models.CharField(max_length=64)),
                ("username", models.CharField(max_length=64)),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Preferences",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                (
                    "time_zone",
                    models.CharField(
                        default="UTC", max_length=64, validators=[radar_site.core.models.preferences.validate_time_zone]
                    ),
                ),
                ("cycle_time", models.TimeField(default=datetime.time(3, 0), verbose_name="run the cycle at")),
                (
                    "cycles_per_day",
                    models.PositiveSmallIntegerField(
                        choices=[(1, "1"), (2, "2"), (3, "3"), (4, "4"), (6, "6")], default=1
                    ),
                ),
                (
                    "period",
                    models.CharField(
                        choices=[("day", "A day"), ("week", "A week")],
                        default="day",
                        max_length=4,
                        verbose_name="a digest covers",
                    ),
                ),
                (
                    "week_ends_on",
                    models.PositiveSmallIntegerField(
                        choices=[
                            (0, "Monday"),
                            (1, "Tuesday"),
                            (2, "Wednesday"),
                            (3, "Thursday"),
                            (4, "Friday"),
                            (5, "Saturday"),
                            (6, "Sunday"),
                        ],
                        default=4,
                    ),
                ),
                (
                    "tier_a_minutes",
                    models.PositiveIntegerField(
                        default=20,
                        validators=[django.core.validators.MinValueValidator(5)],
                        verbose_name="minutes between polls, tier A",
                    ),
                ),
                (
                    "tier_b_minutes",
                    models.PositiveIntegerField(
                        default=180,
                        validators=[django.core.validators.MinValueValidator(5)],
                        verbose_name="minutes between polls, tier B",
                    ),
                ),
                (
                    "public_run_totals",
                    models.BooleanField(default=False, verbose_name="show the run history's totals in public"),
                ),
                ("seeded_at", models.DateTimeField(editable=False, null=True)),
                ("onboarded_at", models.DateTimeField(editable=False, null=True)),
            ],
            options={
                "verbose_name": "preferences",
                "verbose_name_plural": "preferences",
            },
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("flagged", "Done, with warnings"),
                            ("failed", "Failed"),
                            ("stopped", "Stopped"),
                        ],
                        default="running",
                        max_length=8,
                    ),
                ),
                ("started_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("cycle", "Cycle"), ("scan", "Scan"), ("request", "On request"), ("upkeep", "Upkeep")],
                        max_length=8,
                    ),
                ),
                (
                    "slot",
                    models.DateTimeField(
                        blank=True, help_text="The scheduled time that it serves.", null=True, unique=True
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=1)),
            ],
            options={
                "ordering": ["-id"],
                "indexes": [models.Index(fields=["kind", "-id"], name="core_run_kind_869ef8_idx")],
            },
        ),
        migrations.CreateModel(
            name="Step",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("pending", "Pending"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("flagged", "Done, with warnings"),
                            ("failed", "Failed"),
                            ("stopped", "Stopped"),
                        ],
                        default="running",
                        max_length=8,
                    ),
                ),
                ("started_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("finished_at", models.DateTimeField(blank=True, null=True)),
                ("name", models.CharField(max_length=20)),
                ("summary", models.TextField(blank=True)),
                ("counts", models.JSONField(blank=True, default=dict)),
                (
                    "warnings",
                    models.JSONField(blank=True, default=list, help_text="What the brief must say about this step."),
                ),
                (
                    "run",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="core.run"),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Spend",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("story_id", models.BigIntegerField(blank=True, db_index=True, null=True)),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("triage", "Triage"),
                            ("writer", "Writer"),
                            ("critic", "Critic"),
                            ("corrector", "Corrector"),
                            ("verifier", "Verifier"),
                            ("search", "Web search"),
                        ],
                        max_length=20,
                    ),
                ),
                ("model", models.CharField(max_length=100)),
                ("day", models.DateField(db_index=True, help_text="In the editor's time zone.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("reserved", "No reply; counted at its worst case"),
                            ("settled", "Paid"),
                            ("failed", "Failed; not charged"),
                        ],
                        default="reserved",
                        max_length=8,
                    ),
                ),
                ("usd", models.DecimalField(decimal_places=6, max_digits=12)),
                ("input_tokens", models.PositiveIntegerField(default=0)),
                ("output_tokens", models.PositiveIntegerField(default=0)),
                ("cache_write_tokens", models.PositiveIntegerField(default=0)),
                ("cache_read_tokens", models.PositiveIntegerField(default=0)),
                ("searches", models.PositiveSmallIntegerField(default=0)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "key",
                    models.CharField(
                        blank=True, editable=False, help_text="What was asked; it is paid for once.", max_length=100
                    ),
                ),
                ("reply", models.TextField(blank=True, editable=False, help_text="As it arrived, before any parsing.")),
                ("error", models.TextField(blank=True)),
                (
                    "halts_attempt",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        editable=False,
                        help_text="The attempt of its run that makes no more calls.",
                        null=True,
                    ),
                ),
                (
                    "step",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="spends",
                        to="core.step",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "level",
                    models.CharField(
                        choices=[("info", "Info"), ("warning", "Warning"), ("error", "Error")],
                        default="info",
                        max_length=7,
                    ),
                ),
                ("message", models.TextField()),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                (
                    "step",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="core.step",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.AddConstraint(
            model_name="step",
            constraint=models.UniqueConstraint(fields=("run", "name"), name="one_step_of_a_name_per_run"),
        ),
        migrations.AddIndex(
            model_name="spend",
            index=models.Index(fields=["key"], name="core_spend_key_fdd3be_idx"),
        ),
        migrations.AddConstraint(
            model_name="spend",
            constraint=models.UniqueConstraint(
                condition=models.Q(("key", ""), _negated=True), fields=("key",), name="one_payment_per_question"
            ),
        ),
    ]
