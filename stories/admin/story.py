"""Stories in the admin. Their state changes only through the decisions that the console also makes."""

from collections.abc import Callable
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.admin.helpers import ActionForm
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils.html import format_html

from radar_site.core import links
from radar_site.core.admin_parts import QuickListAdmin, RecordAdmin, act_on_each
from radar_site.core.errors import RadarError
from radar_site.core.text import one_line
from stories import adoption, decisions
from stories.models import Decision, Story

STANDING = ("status", "verification", "written_by", "created_at", "snoozed_until", "adopted_at")
JUDGEMENT = ("score", "criteria", "is_pick", "freshness", "stack_note", "matched_tool", "matched_gap", "equivalent")
ALERT = ("breaking", "alert_version", "alert_quote")
ORIGIN = ("url", "candidate", "trial")


class ReasonForm(ActionForm):
    reason = forms.CharField(label="Reason:", required=False, max_length=500)


class TextForm(forms.ModelForm):
    seen_revision = forms.IntegerField(widget=forms.HiddenInput)

    class Meta:
        model = Story
        fields = ["title", "summary"]
        widgets = {"title": forms.TextInput(attrs={"size": 90})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen_revision"] = self.instance.revision

    def clean(self) -> dict[str, Any]:
        if self.cleaned_data.get("seen_revision") != self.instance.revision:
            raise forms.ValidationError("This story has changed since you opened it. Copy your text, and reload.")
        if not one_line(self.cleaned_data.get("title", "")):
            raise forms.ValidationError("A story needs a title.")
        return self.cleaned_data


class DecisionInline(RecordAdmin, admin.TabularInline):
    model = Decision
    fields = ("created_at", "action", "actor", "reason", "undone_at")
    ordering = ("-id",)


@admin.register(Story)
class StoryAdmin(QuickListAdmin):
    list_display = ("title", "state", "score", "kind", "created_at")
    list_filter = ("status", "is_pick", "breaking", "category", "verification", "created_at")
    ordering = ("-id",)
    sortable_by = ("state", "score", "created_at")
    search_fields = ("title",)
    search_help_text = "Words of the title or the summary."
    action_form = ReasonForm
    actions = ("approve", "kill", "snooze", "restore", "adopt", "adopt_and_close_gap", "upgraded")

    form = TextForm
    readonly_fields = (*STANDING, *JUDGEMENT, *ALERT, *ORIGIN)
    fieldsets = (
        (None, {"fields": ("title", "summary", "seen_revision", *ORIGIN)}),
        ("State", {"fields": STANDING, "description": "Change it with the list's actions."}),
        ("Private", {"fields": (*JUDGEMENT, *ALERT)}),
    )
    inlines = (DecisionInline,)

    @admin.display(description="status", ordering="status")
    def state(self, story: Story) -> str:
        # An action sends this back, so a list left open can't approve text that was rewritten since.
        seen = '{}<input type="hidden" name="revision-{}" value="{}">'
        return format_html(seen, story.get_status_display(), story.pk, story.revision)

    def kind(self, story: Story) -> str:
        return "Alert" if story.breaking else "Pick" if story.is_pick else "Mention"

    def view_on_site(self, story: Story) -> str:
        return links.console_story(story.pk)

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[QuerySet, bool]:
        return queryset.search(search_term) if search_term.strip() else queryset, False

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Story | None = None) -> bool:
        return False  # A killed story is what keeps its news from coming back.

    def has_change_permission(self, request: HttpRequest, obj: Story | None = None) -> bool:
        return super().has_change_permission(request, obj) and (obj is None or obj.status in decisions.OPEN)

    def save_model(self, request: HttpRequest, obj: Story, form: TextForm, change: bool) -> None:
        if form.has_changed():
            text = {"title": obj.title, "summary": obj.summary, "revision": form.cleaned_data["seen_revision"]}
            try:
                decisions.edit(obj, request.user.get_username(), **text)
            except RadarError as error:
                self.message_user(request, f"Not saved. {error}", "error")

    def _decide(
        self, request: HttpRequest, stories: QuerySet[Story], decide: Callable[..., Decision], done: str, **more: Any
    ) -> None:
        def act(story: Story) -> None:
            seen = request.POST.get(f"revision-{story.pk}", "")
            decide(story, request.user.get_username(), revision=int(seen) if seen.isdecimal() else None, **more)

        act_on_each(request, stories, act, done)

    @admin.action(description="Approve (a reason overrides a failed check)", permissions=["change"])
    def approve(self, request: HttpRequest, stories: QuerySet[Story]) -> None:
        self._decide(request, stories, decisions.approve, "Approved", override=request.POST.get("reason", ""))

    @admin.action(description="Kill", permissions=["change"])
    def kill(self, request: HttpRequest, stories: QuerySet[Story]) -> None:
        self._decide(request, stories, decisions.kill, "Killed", reason=request.POST.get("reason", ""))

    @admin.action(description="Snooze for a day", permissions=["change"])
    def snooze(self, request: HttpRequest, stories: QuerySet[Story]) -> None:
        self._decide(request, stories, decisions.snooze, "Snoozed")

    @admin.action(description="Put back in the queue", permissions=["change"])
    def restore(self, request: HttpRequest, stories: QuerySet[Story]) -> None:
        self._decide(request, stories, decisions.restore, "Restored")

    @admin.action(description="Mark adopted", permissions=["change"])
    def adopt(self, request: HttpRequest, stories: QuerySet[Story]) -> None:
        self._decide(request, stories, adoption.adopt, "Marked adopted")

    @admin.action(description="Mark adopted, and close the gap that it fills", permissions=["change"])
    def adopt_and_close_gap(self, request: HttpRequest, stories: QuerySet[Story]) -> None:
        self._decide(request, stories, adoption.adopt, "Marked adopted", close_gap=True)

    @admin.action(description="I upgraded", permissions=["change"])
    def upgraded(self, request: HttpRequest, stories: QuerySet[Story]) -> None:
        self._decide(request, stories, adoption.upgraded, "Marked upgraded")
