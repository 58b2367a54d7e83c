"""The run log and the record of spending. Both can be read here, and never changed."""

from django.contrib import admin
from django.urls import reverse

from radar_site.core.admin_parts import QuickListAdmin, RecordAdmin
from radar_site.core.models import Event, Run, Spend

admin.site.site_header = admin.site.site_title = "Radar"
admin.site.index_title = "All records"
admin.site.enable_nav_sidebar = False  # The console's bar leads everywhere, and the lists need the room.


class Record(RecordAdmin, QuickListAdmin):
    """Not even deleted: deleting a day's spending would lift its cap."""

    ordering = ["-id"]


@admin.register(Run)
class RunAdmin(Record):
    list_display = ["__str__", "kind", "status", "started_at", "finished_at"]
    list_filter = ["kind", "status"]

    def view_on_site(self, run: Run) -> str:
        return reverse("console:run", args=[run.pk])


@admin.register(Event)
class EventAdmin(Record):
    list_display = ["message", "level", "step", "created_at"]
    list_filter = ["level"]
    list_select_related = ["step"]
    search_fields = ["message"]


@admin.register(Spend)
class SpendAdmin(Record):
    list_display = ["created_at", "role", "model", "state", "usd", "input_tokens", "output_tokens"]
    list_filter = ["role", "state"]
