"""The queue: a ranked list, and a pane with the story that is selected."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.vary import vary_on_headers

from radar_site.console import progress
from radar_site.console.views import pane, undoing
from radar_site.console.views.acting import number
from radar_site.console.views.paging import PAGE_SIZE, Page
from radar_site.console.views.place import Place
from radar_site.core.models import Preferences
from stories.models import Story, Tool


def _page(request: HttpRequest, place: Place) -> Page:
    """The page that holds the selected story."""
    ranking = place.ranking()
    if place.story in ranking:
        index = ranking.index(place.story) // PAGE_SIZE
    else:
        index = min((number(request.GET.get("page")) or 1) - 1, max(len(ranking) - 1, 0) // PAGE_SIZE)
    ids = ranking[index * PAGE_SIZE : (index + 1) * PAGE_SIZE]
    shown = ("title", "url", "revision", "score", "is_pick", "breaking", "verification", "status", "category")
    related = ("trial__verdict", "matched_gap__name", "matched_tool__name", "equivalent__name")
    rows = Story.objects.select_related("trial", "matched_gap", "matched_tool", "equivalent").only(*shown, *related)
    found = rows.in_bulk(ids)
    return Page([found[pk] for pk in ids if pk in found], index + 1, len(ranking) > (index + 1) * PAGE_SIZE)


def show(request: HttpRequest, place: Place, **extra: Any) -> HttpResponse:
    """The whole page. After a refusal, `typed` puts the editor's words back in their fields."""
    page, story = _page(request, place), pane.load(place.story)
    if place.story and not story:
        messages.error(request, f"There is no story {place.story}.")
    if page.rows and not story:
        story = pane.load(page.rows[0].pk)
    context = {
        "place": place.at(story.pk if story else None),
        "page": page,
        "link": f"{place.at(None).url}{'&' if place.at(None).query else '?'}story=",
        "tabs": place.tabs(),
        "filters": place.filters(),
        "undo": undoing.latest(request),
        **(pane.context(request, story) if story else {"progress": progress.now()}),
        **extra,
    }
    response = render(request, "console/queue/queue.html", context)
    if request.method == "POST":
        response["HX-Replace-Url"] = place.url
    return response


def _is_new_here() -> bool:
    return not Preferences.load().onboarded_at and not (Tool.objects.exists() and Story.objects.exists())


def _state(place: Place) -> str:
    """A page that waits for the workers asks with this, and is left alone until it changes."""
    if story := pane.load(place.story):
        return pane.state(story)
    return "" if place.ranking() else progress.now().state


@vary_on_headers("HX-Target")
def queue(request: HttpRequest) -> HttpResponse:
    place = Place.of(request)
    if not request.GET and _is_new_here():
        return redirect("console:welcome")
    if request.headers.get("HX-Target") == "pane" and (story := pane.load(place.story)):
        return render(request, "console/queue/pane.html", {"place": place, **pane.context(request, story)})
    if "seen" in request.GET and request.GET["seen"] == _state(place):
        return HttpResponse(status=204)
    return show(request, place)
