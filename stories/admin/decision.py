from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from radar_site.core.admin_parts import QuickListAdmin, RecordAdmin, act_on_each
from stories import decisions
from stories.models import Decision, Story


@admin.register(Decision)
class DecisionAdmin(RecordAdmin, QuickListAdmin):
    list_display = ("created_at", "action", "story", "actor", "reason", "undone_at")
    list_filter = ("action", "created_at", ("undone_at", admin.EmptyFieldListFilter))
    list_select_related = ("story",)
    ordering = ("-id",)
    sortable_by = ("created_at",)
    search_fields = ("actor", "reason")
    search_help_text = "Who decided, or why. A story's own page lists its decisions."
    actions = ("undo",)

    def has_undo_permission(self, request: HttpRequest) -> bool:
        return self.admin_site.get_model_admin(Story).has_change_permission(request)

    @admin.action(description="Undo", permissions=["undo"])
    def undo(self, request: HttpRequest, chosen: QuerySet[Decision]) -> None:
        actor = request.user.get_username()
        act_on_each(request, chosen.order_by("-id"), lambda decision: decisions.undo(decision, actor), "Undone")
