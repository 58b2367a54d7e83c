from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.timesince import timesince
from django.views.decorators.http import require_POST

from sources import adding, drafts
from sources.admin import health, views
from sources.admin.actions import export, move_to_a, move_to_b, poll_now, switch_off, switch_on
from sources.admin.forms import SourceForm
from sources.kinds import KINDS
from sources.models import Source


class KindFilter(admin.SimpleListFilter):
    title = "kind"
    parameter_name = "kind"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        used = set(Source.objects.values_list("kind", flat=True).distinct())
        return [(name, kind.label) for name, kind in KINDS.items() if name in used]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(kind=self.value()) if self.value() else queryset


class SourceList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        self.result_list = list(self.result_list)
        yields = health.yields(self.result_list)
        for source in self.result_list:
            source.yielded = yields.get(source.pk, health.Yield())


class SourceAdmin(admin.ModelAdmin):
    form = SourceForm
    list_display = ("title", "kind_label", "tier_letter", "condition", "polled", "items", "stories", "approvals")
    list_filter = (health.HealthFilter, KindFilter, "tier", "origin")
    list_per_page = 25
    show_facets = admin.ShowFacets.NEVER
    search_fields = ("name", "target", "folder")
    search_help_text = "Part of a name, an address or a folder."
    ordering = ("-enabled", "-failures", "name", "pk")
    actions = (poll_now, switch_on, switch_off, move_to_a, move_to_b, export)
    readonly_fields = (
        "kind_label",
        "address",
        "origin",
        "condition",
        "polled",
        "last_success_at",
        "next_poll_at",
        "recent_yield",
    )

    def get_queryset(self, request: HttpRequest) -> QuerySet[Source]:
        sources: QuerySet[Source] = super().get_queryset(request)
        return sources.defer("cursor").annotate(state=health.STATE)

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return SourceList

    def lookup_allowed(self, lookup: str, value: str, request: Any = None) -> bool:
        return not lookup.startswith("secret_url") and super().lookup_allowed(lookup, value, request)

    def get_fieldsets(self, request: HttpRequest, obj: Source | None = None) -> Any:
        # The stack keeps its own sources in step with itself, and would undo a new target.
        aim = ["target"] if obj and obj.has_age_limit else ["address"]
        if obj and obj.kind in ("page", "sitemap"):
            aim.append("selector")
        return [
            (None, {"fields": ["name", "kind_label", *aim, "tier", "folder", "enabled", "origin"]}),
            ("Health", {"fields": ["condition", "polled", "last_success_at", "next_poll_at", "recent_yield"]}),
        ]

    def save_model(self, request: HttpRequest, obj: Source, form: SourceForm, change: bool) -> None:
        # A scan may be writing the other fields.
        drafts.named(obj, obj.name).save(update_fields=SourceForm.Meta.fields)
        if form.drafted:
            adding.retarget(obj, form.drafted)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path("import/", view(views.import_opml), name="sources_source_import"),
            path("export/", view(self.export_view), name="sources_source_export"),
            path("<int:pk>/preview/", view(require_POST(self.preview_view)), name="sources_source_preview"),
            *super().get_urls(),
        ]

    def add_view(self, request: HttpRequest, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        return views.find(request)

    def preview_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        if not self.has_change_permission(request):
            raise PermissionDenied
        return views.find(request, get_object_or_404(Source, pk=pk))

    def response_change(self, request: HttpRequest, obj: Source) -> HttpResponse:
        if "_poll" not in request.POST:
            return super().response_change(request, obj)
        poll_now(self, request, Source.objects.filter(pk=obj.pk))
        return redirect("admin:sources_source_change", obj.pk)

    def export_view(self, request: HttpRequest) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return export(self, request, Source.objects.all())

    @admin.display(description="Source", ordering="name")
    def title(self, source: Source) -> str:
        return source.name or drafts.default_name(source)

    @admin.display(description="Kind", ordering="kind")
    def kind_label(self, source: Source) -> str:
        return KINDS[source.kind].label

    @admin.display(description="Tier", ordering="tier")
    def tier_letter(self, source: Source) -> str:
        return source.tier

    @admin.display(description="Follows")
    def address(self, source: Source) -> str:
        return source.target

    @admin.display(description="Health", ordering="state")
    def condition(self, source: Any) -> str:
        streak = f" {source.failures} polls in a row have failed." if source.failures > 1 else ""
        badge = format_html('<span class="badge {}">{}</span>', health.STATES[source.state][1], source.state)
        return format_html('{} <span class="quiet">{}{}</span>', badge, source.last_error, streak)

    @admin.display(description="Last polled", ordering="last_polled_at")
    def polled(self, source: Source) -> str:
        if source.last_polled_at is None:
            return "Never"
        ago = timesince(source.last_polled_at, depth=1)
        return "Just now" if ago.startswith("0") else f"{ago} ago"

    @admin.display(description=f"Items ({health.YIELD_DAYS} days)")
    def items(self, source: Any) -> str:
        url = reverse("admin:sources_candidate_changelist")
        return format_html('<a href="{}?source={}">{}</a>', url, source.pk, f"{source.yielded.items:,}")

    def stories(self, source: Any) -> str:
        return f"{source.yielded.stories:,}"

    def approvals(self, source: Any) -> str:
        return f"{source.yielded.approvals:,}"

    @admin.display(description=f"Yield in {health.YIELD_DAYS} days")
    def recent_yield(self, source: Any) -> str:
        source.yielded = counts = health.yields([source]).get(source.pk, health.Yield())
        return format_html(
            "Items: {}. Stories: {}. Approvals: {}.", self.items(source), counts.stories, counts.approvals
        )
