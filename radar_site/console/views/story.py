"""What else the editor can do to a story from its pane."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from radar_site.console.views import deciding, pane, queue
from radar_site.console.views.acting import View, actor, number
from radar_site.console.views.place import Place
from radar_site.core.errors import RadarError
from sources.models import Candidate
from stories import decisions, promotion, trials
from stories.models import Story
from stories.newsroom import requests
from stories.triage import events, teaching


def on_story(act: Callable[[HttpRequest, Story], str]) -> View:
    """Make a view of a function that acts on a story and gives a sentence. A refusal keeps what was typed."""

    @wraps(act)
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        place = Place.of(request).at(pk)
        if request.method == "POST":
            try:
                messages.success(request, act(request, get_object_or_404(Story, pk=pk)))
            except RadarError as error:
                messages.error(request, str(error))
                return queue.show(request, place, typed=request.POST)
        return redirect(place.url)

    return view


def edit(request: HttpRequest, pk: int) -> HttpResponse:
    story, place, typed = get_object_or_404(Story, pk=pk), Place.of(request).at(pk), request.POST
    if request.method != "POST":
        return redirect(f"{place.url}&edit=summary")
    part, text, revision = pane.part(typed.get("part")), typed.get("text", ""), number(typed.get("revision")) or 0
    if request.headers.get("HX-Target") == "preview":
        return render(request, "console/queue/preview.html", {"text": text})
    if "preview" in typed:
        return queue.show(request, place, editing=part, typed=typed, revision=revision)
    try:
        if part == "feature":
            decision = decisions.edit_feature(story, actor(request), revision=revision, text=text)
        else:
            decision = decisions.edit(
                story, actor(request), revision=revision, title=typed.get("title", ""), summary=text
            )
    except RadarError as error:
        messages.error(request, str(error))
        # The page now shows the other text as well, so saving again is a choice.
        return queue.show(request, place, editing=part, typed=typed, overtaken=story.revision != revision)
    deciding.confirm(request, [decision])
    return queue.return_to(request, place)


@on_story
def trial(request: HttpRequest, story: Story) -> str:
    trials.request_trial(story)
    return "Sent to the sandbox. Carry on; the result will appear here."


@on_story
def rewrite(request: HttpRequest, story: Story) -> str:
    requests.request_rewrite(story, request.POST.get("note", ""), overwrite="overwrite" in request.POST)
    return "Claude is rewriting it. Carry on; the new text will appear here."


@on_story
def feature(request: HttpRequest, story: Story) -> str:
    requests.request_feature(story)
    return "Claude is writing a feature. Carry on; it will appear here."


@on_story
def merge(request: HttpRequest, story: Story) -> str:
    other = Story.objects.filter(pk=number(request.POST.get("other")) or 0).first()
    if other is None:
        raise RadarError("Choose the story to merge into this one.")
    events.merge(story, other, actor(request))
    return f"Merged. “{other}” is now one of this story’s reports, and can be split off again."


@on_story
def split(request: HttpRequest, story: Story) -> str:
    report = get_object_or_404(Candidate, pk=number(request.POST.get("report")) or 0)
    return f"“{events.split(story, report, actor(request))}” is now a story of its own."


@on_story
def teach(request: HttpRequest, story: Story) -> str:
    phrase = request.POST.get("phrase", "").strip()
    if "watch" in request.POST:
        teaching.watch(phrase)
        return f"Items that mention “{phrase}” will always be shown. Change that under Settings, Ranking."
    teaching.mute(phrase)
    return f"Items that mention “{phrase}” will be hidden. Change that under Settings, Ranking."


def add(request: HttpRequest) -> HttpResponse:
    place = Place.of(request)
    if request.method != "POST":
        return redirect(place.url)
    try:
        story = promotion.add_url(request.POST.get("url", "").strip(), actor(request))
    except RadarError as error:
        messages.error(request, str(error))
        return queue.show(request, place, typed=request.POST)
    waiting = story.status in Story.UNDECIDED
    messages.success(request, "It is in the queue." if waiting else "Radar already has a story on that link.")
    return redirect(Place(story=story.pk).url)
