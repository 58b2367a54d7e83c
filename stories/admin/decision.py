from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from stories import decisions
from stories.admin.acting import QuickListAdmin, RecordAdmin, act_on_each
from stories.models import Decision, Story


@admin.register(Decision)
class DecisionAdmin(RecordAdmin, QuickListAdmin):
    list_display = ("created_at", "action", "story", "actor", "reason", "undone_at")
    list_filter = ("action", "created_at", ("undone_at", admin.EmptyFieldListFilter))
    list_select_related = ("story",)
    ordering = ("-id",)
    search_fields = ("story__title",)
    search_help_text = "Words of the story's title or summary."
    actions = ("undo",)

    def get_search_results(self, request: HttpRequest, queryset: QuerySet, search_term: str) -> tuple[QuerySet, bool]:
        return queryset.filter(story__in=Story.objects.search(search_term)) if search_term.strip() else queryset, False

    def has_undo_permission(self, request: HttpRequest) -> bool:
        return self.admin_site.get_model_admin(Story).has_change_permission(request)

    @admin.action(description="Undo", permissions=["undo"])
    def undo(self, request: HttpRequest, chosen: QuerySet[Decision]) -> None:
        actor = request.user.get_username()
        act_on_each(request, chosen.order_by("-id"), lambda decision: decisions.undo(decision, actor), "Undone")
