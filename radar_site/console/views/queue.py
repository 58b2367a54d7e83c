"""The queue: a ranked list, and a pane with the story that is selected."""

from typing import Any

from django.contrib import messages
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.vary import vary_on_headers

from radar_site.console import progress
from radar_site.console.views import pane, undoing
from radar_site.console.views.acting import number
from radar_site.console.views.paging import PAGE_SIZE, Page
from radar_site.console.views.place import Listing, Place
from radar_site.core.models import Preferences
from stories.models import Story, Tool

LISTED = ("pk", "title", "url", "revision", "score", "is_pick", "breaking", "verification")
RELATED = {
    "verdict": F("trial__verdict"),
    "gap": F("matched_gap__name"),
    "tool": F("matched_tool__name"),
    "like": F("equivalent__name"),
}


def _page(ranking: list[int], selected: int | None, wanted: int) -> Page:
    """The page that holds the selected story, or else the one wanted."""
    if selected in ranking:
        index = ranking.index(selected) // PAGE_SIZE
    else:
        index = min(wanted - 1, max(len(ranking) - 1, 0) // PAGE_SIZE)
    ids = ranking[index * PAGE_SIZE : (index + 1) * PAGE_SIZE]
    rows = Story.objects.filter(pk__in=ids).values(*LISTED, **RELATED)
    found = {row["pk"]: row for row in rows}
    return Page([found[pk] for pk in ids if pk in found], index + 1, len(ranking) > (index + 1) * PAGE_SIZE)


def show(request: HttpRequest, place: Place, page_number: int = 1, **extra: Any) -> HttpResponse:
    """The whole page. After a refusal, `typed` puts the editor's words back in their fields."""
    listing, story = Listing(place), pane.load(place.story)
    page = _page(listing.ranking, place.story, page_number)
    if place.story and not story:
        messages.error(request, f"There is no story {place.story}.")
    if page.rows and not story:
        story = pane.load(page.rows[0]["pk"])
    context = {
        "place": place.at(story.pk if story else None),
        "page": page,
        "link": f"{place.at(None).url}{'&' if place.at(None).query else '?'}story=",
        "tabs": listing.tabs(),
        "filters": listing.filters(),
        "undo": undoing.latest(request),
        **(pane.context(story) if story else {"progress": progress.now()}),
        **extra,
    }
    response = render(request, "console/queue/queue.html", context)
    if request.method == "POST":
        response["HX-Replace-Url"] = place.url
    return response


def return_to(request: HttpRequest, place: Place) -> HttpResponse:
    """After a change. A reload can't repeat what htmx posted, so it is spared the redirect."""
    return show(request, place) if "HX-Request" in request.headers else redirect(place.url)


def _is_new_here() -> bool:
    return not Preferences.load().onboarded_at and not (Tool.objects.exists() and Story.objects.exists())


def _state(place: Place) -> str:
    """A page that waits for the workers asks with this, and is left alone until it changes."""
    if story := pane.load(place.story):
        return pane.state(story)
    return "" if Listing(place).ranking else progress.now().state


@vary_on_headers("HX-Target")
def queue(request: HttpRequest) -> HttpResponse:
    place = Place.of(request)
    if not request.GET and _is_new_here():
        return redirect("console:welcome")
    opened = pane.opened(request, place.story)
    if request.headers.get("HX-Target") == "pane" and (story := pane.load(place.story)):
        return render(request, "console/queue/pane.html", {"place": place, **pane.context(story), **opened})
    if "seen" in request.GET and request.GET["seen"] == _state(place):
        return HttpResponse(status=204)
    return show(request, place, number(request.GET.get("page")) or 1, **opened)
