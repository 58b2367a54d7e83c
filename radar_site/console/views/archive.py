"""Search through everything that Radar has seen, and what became of one link."""

from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from radar_site.console.views.paging import page_of
from radar_site.core import links
from radar_site.core.errors import RadarError
from radar_site.core.text import one_line
from sources.models import Candidate
from stories import why as explaining
from stories.models import Story

EVERYTHING = "seen"
SHELVES = {
    "": "Stories",
    Story.Status.PUBLISHED.value: "Published",
    Story.Status.KILLED.value: "Killed",
    Story.Status.STALE.value: "Stale",
    EVERYTHING: "All scanned",
}


def archive(request: HttpRequest) -> HttpResponse:
    words, shelf = one_line(request.GET.get("q", "")), request.GET.get("in", "")
    shelf = shelf if shelf in SHELVES else ""
    if links.if_web(words):
        return redirect(f"{reverse('console:why')}?{urlencode({'url': words})}")
    if shelf == EVERYTHING:
        candidates = Candidate.objects.search(words) if words else Candidate.objects.all()
        page = page_of(candidates.only("title", "url", "published_at", "reason", "state").order_by("-id"), request)
    else:
        stories = Story.objects.search(words) if words else Story.objects.all()
        stories = stories.filter(status=shelf) if shelf else stories
        shown = ("title", "url", "status", "created_at", "stack_note", "adopted_at")
        page = page_of(stories.only(*shown).order_by("-id"), request)
    return render(request, "console/archive.html", {"page": page, "words": words, "shelf": shelf, "shelves": SHELVES})


def why(request: HttpRequest) -> HttpResponse:
    url, explanation, error = one_line(request.GET.get("url", "")), None, ""
    try:
        explanation = explaining.explain(url) if url else None
    except RadarError as refusal:
        error = str(refusal)
    return render(request, "console/why.html", {"url": url, "explanation": explanation, "error": error})
