import django.core.validators
import django.db.models.deletion
import django.db.models.functions.text
import django.utils.timezone
from django.db import migrations, models

import stories.models.judging


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sandbox", "0001_initial"),
        ("sources", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assessment",
            fields=[
                (
                    "candidate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="assessment",
                        serialize=False,
                        to="sources.candidate",
                    ),
                ),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("kept", "Kept"),
                            ("muted", "Muted"),
                            ("low", "Scored low"),
                            ("crowded", "Crowded out"),
                            ("merged", "Merged"),
                            ("gated", "Stopped at the gate"),
                            ("settled", "A version that you have"),
                        ],
                        default="kept",
                        max_length=7,
                    ),
                ),
                ("criteria", models.JSONField(blank=True, default=dict)),
                ("criteria_notes", models.JSONField(blank=True, default=dict)),
                ("vector", models.BinaryField(default=b"", help_text="Its embedding; empty without the model.")),
                (
                    "profile",
                    models.CharField(blank=True, help_text="A digest of what it was ranked against.", max_length=16),
                ),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
            ],
        ),
        migrations.CreateModel(
            name="Reading",
            fields=[
                (
                    "candidate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="reading",
                        serialize=False,
                        to="sources.candidate",
                    ),
                ),
                ("repo", models.CharField(db_index=True, help_text="In lower case.", max_length=200)),
                ("tag", models.CharField(max_length=200)),
                (
                    "verdict",
                    models.CharField(
                        choices=[("harmless", "Harmless"), ("doubtful", "Doubtful"), ("breaking", "Breaking")],
                        db_index=True,
                        max_length=8,
                    ),
                ),
                ("quote", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Rubric",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                (
                    "fit_weight",
                    models.PositiveSmallIntegerField(
                        default=3, validators=[django.core.validators.MaxValueValidator(10)], verbose_name="stack fit"
                    ),
                ),
                (
                    "integration_weight",
                    models.PositiveSmallIntegerField(
                        default=3,
                        validators=[django.core.validators.MaxValueValidator(10)],
                        verbose_name="integration value",
                    ),
                ),
                (
                    "ease_weight",
                    models.PositiveSmallIntegerField(
                        default=2,
                        validators=[django.core.validators.MaxValueValidator(10)],
                        verbose_name="ease of adoption",
                    ),
                ),
                (
                    "novelty_weight",
                    models.PositiveSmallIntegerField(
                        default=2, validators=[django.core.validators.MaxValueValidator(10)], verbose_name="novelty"
                    ),
                ),
                (
                    "maturity_weight",
                    models.PositiveSmallIntegerField(
                        default=1, validators=[django.core.validators.MaxValueValidator(10)], verbose_name="maturity"
                    ),
                ),
                (
                    "drop_below",
                    models.PositiveSmallIntegerField(default=20, help_text="A total under this is dropped."),
                ),
                ("pick_above", models.PositiveSmallIntegerField(default=35, help_text="A total over this is a pick.")),
                (
                    "stories_per_digest",
                    models.PositiveSmallIntegerField(
                        default=30,
                        help_text="Once a period has this many stories, an item must beat one of them.",
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(500),
                        ],
                    ),
                ),
                ("mentions_per_digest", models.PositiveSmallIntegerField(default=10)),
                ("trials_per_cycle", models.PositiveSmallIntegerField(default=3)),
                (
                    "decay",
                    models.FloatField(
                        default=0.7,
                        help_text="Multiplies freshness in each undecided period.",
                        validators=[stories.models.judging.validate_fraction],
                    ),
                ),
                (
                    "stale_below",
                    models.FloatField(
                        default=0.2,
                        help_text="A story retires when its freshness is under this.",
                        validators=[stories.models.judging.validate_fraction],
                    ),
                ),
                ("watch", models.TextField(blank=True, help_text="Kept however it scores. One word or phrase a line.")),
                ("mute", models.TextField(blank=True, help_text="Never shown. One word or phrase a line.")),
                ("learning_since", models.DateTimeField(editable=False, null=True)),
                (
                    "learning_since_before",
                    models.DateTimeField(editable=False, help_text="What undoing a reset restores.", null=True),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Voice",
            fields=[
                ("id", models.PositiveSmallIntegerField(default=1, editable=False, primary_key=True, serialize=False)),
                (
                    "style",
                    models.TextField(
                        blank=True,
                        default="Plain, specific and a little dry, like a colleague who has already read the page. Short sentences in the active voice. No hype, no jokes, no exclamation marks.",
                        help_text="Describe your voice, or paste a paragraph of it.",
                    ),
                ),
                (
                    "banned_words",
                    models.TextField(
                        blank=True,
                        default="game-changer\ngame-changing\nrevolutionary\ngroundbreaking\ncutting-edge\nseamless\nseamlessly\ndelve",
                        help_text="One word or phrase a line.",
                    ),
                ),
                (
                    "stories_per_day",
                    models.PositiveSmallIntegerField(default=5, verbose_name="stories that Claude writes a day"),
                ),
                (
                    "daily_feature",
                    models.BooleanField(
                        default=False,
                        help_text="On the best pick. It costs about as much as four stories.",
                        verbose_name="write a feature each day",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "name",
                    models.CharField(
                        help_text="A few words. They are sent to the services that are searched.", max_length=300
                    ),
                ),
                ("closed_at", models.DateTimeField(blank=True, null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        name="one_gap_of_a_name",
                        violation_error_message="This gap is already listed.",
                    )
                ],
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
                (
                    "score",
                    models.PositiveSmallIntegerField(
                        db_index=True, default=0, help_text="The rubric's weighted total."
                    ),
                ),
                ("criteria", models.JSONField(blank=True, default=dict, help_text="Each criterion's mark, 0 to 5.")),
                ("criteria_notes", models.JSONField(blank=True, default=dict, help_text="The reason for each mark.")),
                ("relevance", models.FloatField(default=0, help_text="The local score, which breaks ties.")),
                ("freshness", models.FloatField(default=1)),
                ("is_pick", models.BooleanField(default=False, help_text="Otherwise it is only mentioned.")),
                (
                    "is_wanted",
                    models.BooleanField(
                        default=False, help_text="Promoted or on the watch list, so no score drops it."
                    ),
                ),
                (
                    "is_promoted",
                    models.BooleanField(default=False, help_text="The editor made it a pick, whatever it scores."),
                ),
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
            ],
            options={
                "verbose_name_plural": "stories",
            },
        ),
        migrations.CreateModel(
            name="Referral",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("batch", models.UUIDField(db_index=True)),
                ("closed", models.BooleanField(db_index=True, default=False)),
                (
                    "story",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="referral", to="stories.story"
                    ),
                ),
            ],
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
                            ("clear", "Alert cleared"),
                            ("publish", "Published"),
                            ("retire", "Gone stale"),
                        ],
                        max_length=10,
                    ),
                ),
                ("actor", models.CharField(max_length=150)),
                ("reason", models.TextField(blank=True)),
                ("revision", models.PositiveIntegerField(help_text="The story's revision after this change.")),
                (
                    "before",
                    models.JSONField(
                        blank=True, default=dict, help_text="The story's fields that it changed, as they were."
                    ),
                ),
                ("after", models.JSONField(blank=True, default=dict, help_text="The same fields, as it left them.")),
                (
                    "effects",
                    models.JSONField(
                        blank=True, default=dict, help_text="What it changed in the stack and other stories."
                    ),
                ),
                ("created_at", models.DateTimeField(db_index=True, default=django.utils.timezone.now)),
                ("undone_at", models.DateTimeField(blank=True, null=True)),
                ("undone_by", models.CharField(blank=True, max_length=150)),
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
                (
                    "part",
                    models.CharField(
                        choices=[("summary", "Summary"), ("feature", "Feature")], default="summary", max_length=7
                    ),
                ),
                ("text", models.TextField()),
                ("quote", models.TextField(blank=True, help_text="Words that code has found in the source.")),
                ("url", models.TextField(blank=True, help_text="Empty where the evidence is Radar's own trial.")),
                ("supported", models.BooleanField(default=False)),
                ("note", models.TextField(blank=True, help_text="Why it is not supported.")),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="claims", to="stories.story"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Check",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "part",
                    models.CharField(
                        choices=[("summary", "Summary"), ("feature", "Feature")], default="summary", max_length=7
                    ),
                ),
                ("name", models.CharField(max_length=30)),
                (
                    "outcome",
                    models.CharField(
                        choices=[("passed", "Passed"), ("failed", "Failed"), ("unchecked", "Unchecked")], max_length=9
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                (
                    "fingerprint",
                    models.CharField(
                        blank=True, editable=False, help_text="Of the text that it is about.", max_length=16
                    ),
                ),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="checks", to="stories.story"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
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
                        blank=True,
                        help_text="As owner/name. Its releases are watched.",
                        max_length=200,
                        validators=[
                            django.core.validators.RegexValidator(
                                "(?a)\\A[A-Za-z0-9][\\w-]{0,38}/(?!\\.+(?![\\w.-]))[\\w.-]{1,100}\\Z",
                                "Give the repository as owner/name, like astral-sh/uv.",
                            )
                        ],
                        verbose_name="GitHub repository",
                    ),
                ),
                ("version", models.CharField(blank=True, help_text="The one you run. Alerts need it.", max_length=100)),
                (
                    "at_least",
                    models.BooleanField(
                        default=False,
                        help_text="The version is the lower end of a range, not a pin.",
                        verbose_name="or later",
                    ),
                ),
                (
                    "ecosystem",
                    models.CharField(
                        blank=True,
                        choices=[("pypi", "PyPI"), ("npm", "npm")],
                        help_text="Vulnerability alerts need it.",
                        max_length=4,
                        verbose_name="registry",
                    ),
                ),
                (
                    "package",
                    models.CharField(
                        blank=True, help_text="Its name in the registry, if that differs.", max_length=214
                    ),
                ),
                (
                    "private",
                    models.BooleanField(
                        default=False,
                        help_text="Its name is never sent to a registry, a search or the vulnerability check.",
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("looked_up_at", models.DateTimeField(blank=True, editable=False, null=True)),
                ("imported_version", models.CharField(blank=True, editable=False, max_length=100)),
                ("imported_private", models.BooleanField(default=False, editable=False)),
                ("compared_pin", models.CharField(blank=True, editable=False, max_length=301)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        django.db.models.functions.text.Lower("name"),
                        models.F("category"),
                        models.F("ecosystem"),
                        name="one_tool_of_a_name",
                        violation_error_message="Your stack already has this entry.",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="story",
            name="equivalent",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="equivalents",
                to="stories.tool",
            ),
        ),
        migrations.AddField(
            model_name="story",
            name="matched_tool",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="matches",
                to="stories.tool",
            ),
        ),
        migrations.CreateModel(
            name="Query",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "service",
                    models.CharField(
                        choices=[
                            ("hn", "Hacker News"),
                            ("github_search", "GitHub"),
                            ("mcp_registry", "the MCP registry"),
                        ],
                        max_length=13,
                    ),
                ),
                ("text", models.CharField(max_length=300)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "gap",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to="stories.gap"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="queries",
                        to="sources.source",
                    ),
                ),
                (
                    "tool",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to="stories.tool"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "queries",
                "default_related_name": "queries",
            },
        ),
        migrations.CreateModel(
            name="DoubtfulPair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "first",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="sources.candidate"
                    ),
                ),
                (
                    "second",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="sources.candidate"
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("first", "second"), name="one_doubt_per_pair")],
            },
        ),
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[("summary", "Summary"), ("feature", "Feature")], default="summary", max_length=7
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[("open", "Waiting for Claude"), ("written", "Written"), ("dropped", "Not written")],
                        db_index=True,
                        default="open",
                        max_length=7,
                    ),
                ),
                ("requested", models.BooleanField(default=False, help_text="By the editor, and not by the cycle.")),
                ("note", models.TextField(blank=True, help_text="The editor's instructions.")),
                (
                    "replaces",
                    models.TextField(blank=True, help_text="The title and summary that the editor let it replace."),
                ),
                ("outcome", models.TextField(blank=True, help_text="Why it was not written.")),
                ("day", models.DateField(db_index=True, help_text="In the editor's time zone.")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "story",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="assignments", to="stories.story"
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "open")), fields=("story",), name="one_open_assignment"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Proposal",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "service",
                    models.CharField(
                        choices=[
                            ("hn", "Hacker News"),
                            ("github_search", "GitHub"),
                            ("mcp_registry", "the MCP registry"),
                        ],
                        max_length=13,
                    ),
                ),
                ("text", models.CharField(max_length=300)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("action", models.CharField(choices=[("add", "Add"), ("retire", "Retire")], max_length=6)),
                ("reason", models.TextField()),
                (
                    "state",
                    models.CharField(
                        choices=[("pending", "Pending"), ("applied", "Applied"), ("dismissed", "Dismissed")],
                        default="pending",
                        max_length=9,
                    ),
                ),
                (
                    "gap",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to="stories.gap"
                    ),
                ),
                (
                    "tool",
                    models.ForeignKey(
                        blank=True, null=True, on_delete=django.db.models.deletion.CASCADE, to="stories.tool"
                    ),
                ),
            ],
            options={
                "default_related_name": "proposals",
                "constraints": [
                    models.UniqueConstraint(fields=("action", "service", "text"), name="one_proposal_of_a_change")
                ],
            },
        ),
    ]
