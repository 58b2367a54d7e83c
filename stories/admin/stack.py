from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from radar_site.core.admin_parts import QuickListAdmin, RecordAdmin, act_on_each
from radar_site.core.errors import RadarError
from radar_site.core.text import one_line
from stories.models import Gap, Query, Tool
from stories.stack import editing


class NamedForm(forms.ModelForm):
    def clean_name(self) -> str:
        # Tidied before the check for a duplicate, as saving will tidy it.
        if name := one_line(self.cleaned_data["name"]):
            return name
        raise forms.ValidationError("Give it a name.")


class ToolForm(NamedForm):
    def clean_repo(self) -> str:
        try:
            return editing.checked_repository(self.cleaned_data["repo"])
        except RadarError as error:
            raise forms.ValidationError(str(error)) from None


@admin.register(Tool)
class ToolAdmin(QuickListAdmin):
    list_display = ("name", "category", "version", "repo", "ecosystem")
    list_filter = ("category", "ecosystem", "private", ("repo", admin.EmptyFieldListFilter))
    ordering = ("category", "name")
    search_fields = ("name", "repo", "package")
    form = ToolForm
    fields = ("name", "category", "description", "repo", ("version", "at_least"), ("ecosystem", "package"), "private")
    actions = ("mark_public",)

    def save_model(self, request: HttpRequest, obj: Tool, form: ToolForm, change: bool) -> None:
        editing.save_tool(obj)

    def delete_model(self, request: HttpRequest, obj: Tool) -> None:
        editing.remove_tool(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Tool]) -> None:
        editing.remove_tool(*queryset)

    @admin.action(description="Mark public, so that they are looked up and checked", permissions=["change"])
    def mark_public(self, request: HttpRequest, tools: QuerySet[Tool]) -> None:
        self.message_user(request, f"Marked public: {editing.mark_public(tools)}.")


class QueryInline(RecordAdmin, admin.TabularInline):
    model = Query
    fields = ("service", "text", "source", "created_at")


@admin.register(Gap)
class GapAdmin(QuickListAdmin):
    list_display = ("name", "created_at", "closed_at")
    list_filter = (("closed_at", admin.EmptyFieldListFilter),)
    ordering = ("-id",)
    search_fields = ("name",)
    actions = ("close", "reopen")
    form = NamedForm
    fields = ("name", "closed_at")
    readonly_fields = ("closed_at",)
    inlines = (QueryInline,)

    def save_model(self, request: HttpRequest, obj: Gap, form: NamedForm, change: bool) -> None:
        editing.save_gap(obj)

    def delete_model(self, request: HttpRequest, obj: Gap) -> None:
        editing.remove_gap(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Gap]) -> None:
        for gap in queryset:
            editing.remove_gap(gap)

    @admin.action(description="Close, and stop searching", permissions=["change"])
    def close(self, request: HttpRequest, gaps: QuerySet[Gap]) -> None:
        act_on_each(request, gaps, editing.close_gap, "Closed")

    @admin.action(description="Reopen", permissions=["change"])
    def reopen(self, request: HttpRequest, gaps: QuerySet[Gap]) -> None:
        act_on_each(request, gaps, lambda gap: editing.add_gap(gap.name), "Reopened")
