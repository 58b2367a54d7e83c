import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("sources", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="SandboxRun",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("ecosystem", models.CharField(blank=True, max_length=4)),
                ("name", models.CharField(blank=True, max_length=214)),
                ("version", models.CharField(blank=True, max_length=100)),
                (
                    "kind",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("mcp", "MCP server"),
                            ("cli", "Command-line tool"),
                            ("library", "Library"),
                            ("model", "Model"),
                        ],
                        max_length=7,
                    ),
                ),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("worked", "Worked"),
                            ("failed", "Failed"),
                            ("needs_credential", "Needs a credential"),
                            ("metadata_only", "Metadata only"),
                            ("blocked", "Blocked as malware"),
                            ("not_tested", "Not tested"),
                        ],
                        default="not_tested",
                        max_length=16,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="One sentence on why it did not simply work.")),
                (
                    "unchecked",
                    models.BooleanField(default=False, help_text="It ran while OSV could not be asked about malware."),
                ),
                ("repo", models.CharField(blank=True, max_length=200, verbose_name="repository")),
                ("backend", models.CharField(blank=True, max_length=20, verbose_name="back end")),
                ("install_cmd", models.TextField(blank=True, verbose_name="install command")),
                ("config", models.TextField(blank=True, help_text="For an MCP server, the configuration to paste.")),
                (
                    "config_file",
                    models.CharField(blank=True, help_text="The file that adopting it would touch.", max_length=200),
                ),
                (
                    "credentials",
                    models.JSONField(blank=True, default=list, help_text="Names of variables that it asks for."),
                ),
                ("tools", models.JSONField(blank=True, default=list)),
                ("seconds", models.FloatField(default=0)),
                ("size_bytes", models.BigIntegerField(blank=True, null=True, verbose_name="size on disk")),
                ("licence", models.CharField(blank=True, max_length=200)),
                (
                    "gating",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("open", "Open to all"),
                            ("auto", "Accept its terms first"),
                            ("manual", "Its owner approves each request"),
                        ],
                        max_length=6,
                    ),
                ),
                ("output", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["-id"],
                "indexes": [
                    models.Index(fields=["ecosystem", "name", "version"], name="sandbox_san_ecosyst_dcd6b0_idx")
                ],
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(
                            models.Q(("verdict", "not_tested"), _negated=True), models.Q(("name", ""), _negated=True)
                        ),
                        fields=("ecosystem", "name", "version"),
                        name="one_verdict_per_version",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="TrialRequest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "candidate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trial_request",
                        to="sources.candidate",
                    ),
                ),
            ],
        ),
    ]
