from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from radar_site.core import jobs
from radar_site.core.admin_parts import QuickListAdmin
from sandbox import trial
from sandbox.models import SandboxRun


@admin.register(SandboxRun)
class SandboxRunAdmin(QuickListAdmin):
    """A trial is evidence, so it can be read, repeated or deleted, but not typed in."""

    list_display = ["package", "verdict", "kind", "reason", "seconds", "created_at"]
    list_filter = ["verdict", "kind", "unchecked", "created_at"]
    search_fields = ["name", "repo", "reason"]
    actions = ["try_again"]
    fieldsets = [
        (None, {"fields": ["package", "verdict", "reason", "kind", "repo", "licence", "size_bytes", "gating"]}),
        ("To adopt it", {"fields": ["install_cmd", "configuration", "config_file", "credentials", "tools"]}),
        ("The trial", {"fields": ["created_at", "seconds", "backend", "unchecked", "printed"]}),
    ]

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: SandboxRun | None = None) -> bool:
        return False

    @admin.display(ordering="name")
    def package(self, run: SandboxRun) -> str:
        return str(run)

    def configuration(self, run: SandboxRun) -> str:
        return format_html("<pre>{}</pre>", run.config)

    @admin.display(description="Output")
    def printed(self, run: SandboxRun) -> str:
        return format_html("<pre>{}</pre>", run.output)

    @admin.action(description="Try again what was not tested", permissions=["delete"])
    def try_again(self, request: HttpRequest, runs: QuerySet[SandboxRun]) -> None:
        again = runs.filter(verdict=SandboxRun.Verdict.NOT_TESTED).exclude(name="")
        for run in again:
            jobs.enqueue(trial.try_again, run.pk)
        self.message_user(
            request, f"Queued {len(again)} of {len(runs)}. Only a package that was not tested is tried again."
        )
