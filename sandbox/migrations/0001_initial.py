import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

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
                ("size_bytes", models.BigIntegerField(blank=True, null=True)),
                ("licence", models.CharField(blank=True, max_length=200)),
                ("output", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
        ),
    ]
