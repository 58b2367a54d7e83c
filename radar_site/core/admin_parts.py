"""What the apps' admin pages share."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from django.contrib import admin, messages
from django.http import HttpRequest

from radar_site.core.errors import RadarError

Row = TypeVar("Row")

MOST_REFUSALS_SHOWN = 5


class QuickListAdmin(admin.ModelAdmin):
    """Its list counts the rows once, and renders few of them."""

    list_per_page = 25
    show_full_result_count = False
    show_facets = admin.ShowFacets.NEVER


class RecordAdmin:
    """For rows that only Radar writes."""

    def has_add_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: object = None) -> bool:
        return False


def act_on_each(request: HttpRequest, rows: Iterable[Row], act: Callable[[Row], object], done: str) -> None:
    """One row's refusal doesn't stop the others."""
    count, refusals = 0, []
    for row in rows:
        try:
            act(row)
            count += 1
        except RadarError as error:
            refusals.append(str(error) if str(row) in str(error) else f"{row}: {error}")
    if count:
        messages.success(request, f"{done}: {count}.")
    for refusal in refusals[:MOST_REFUSALS_SHOWN]:
        messages.warning(request, refusal)
    if len(refusals) > MOST_REFUSALS_SHOWN:
        messages.warning(request, f"Another {len(refusals) - MOST_REFUSALS_SHOWN} were left as they are.")
