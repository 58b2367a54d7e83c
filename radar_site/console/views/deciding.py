"""Decisions on one story or a selection, and taking them back."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator

from radar_site.console.views import queue, undoing
from radar_site.console.views.acting import actor, number, warn
from radar_site.console.views.paging import PAGE_SIZE
from radar_site.console.views.place import Listing, Place
from radar_site.core.errors import RadarError
from stories import adoption, decisions
from stories.models import Decision, Story


def _decide(request: HttpRequest, story: Story, revision: int) -> Decision:
    who, reason = actor(request), request.POST.get("reason", "")
    match request.POST.get("action"):
        case "approve":
            return decisions.approve(story, who, revision=revision, override=request.POST.get("override", ""))
        case "kill":
            return decisions.kill(story, who, revision=revision, reason=reason)
        case "snooze":
            return decisions.snooze(story, who, revision=revision)
        case "restore":
            return decisions.restore(story, who, revision=revision)
        case "adopt" | "adopt-and-close" as action:
            return adoption.adopt(story, who, revision=revision, close_gap=action == "adopt-and-close")
        case "upgrade":
            return adoption.upgraded(story, who, revision=revision)
    raise RadarError("Choose what to do with the story.")


def _chosen(request: HttpRequest) -> list[tuple[Story, int]]:
    """Each story comes as "id:revision", with the revision that the page showed."""
    pairs = (value.partition(":") for value in request.POST.getlist("chosen")[:PAGE_SIZE])
    seen = {number(pk) or 0: number(revision) or 0 for pk, _, revision in pairs}
    return [(story, seen[story.pk]) for story in Story.objects.filter(pk__in=seen).order_by("id")]


def _following(ranking: list[int], current: int | None, gone: set[int]) -> int | None:
    """The story to show next: the nearest one below that is left, or else the nearest above."""
    if current not in gone or current not in ranking:
        return current
    index = ranking.index(current)
    return next((pk for pk in [*ranking[index:], *reversed(ranking[:index])] if pk not in gone), None)


def confirm(request: HttpRequest, made: list[Decision]) -> None:
    """Say what was decided, and offer to undo it."""
    what = f"“{Truncator(made[0].story.title).chars(50)}”" if len(made) == 1 else f"{len(made)} stories"
    label = f"{made[0].get_action_display()} {what}"
    undoing.remember(request, label, made)
    filed = f" {made[0].reason}" if made[0].action in (Decision.Action.ADOPT, Decision.Action.UPGRADE) else ""
    messages.success(request, f"{label}.{filed}", extra_tags="undo")


def decide(request: HttpRequest) -> HttpResponse:
    place = Place.of(request)
    if request.method != "POST":
        return redirect(place.url)
    ranking, made, refusals = Listing(place).ranking, [], []
    with transaction.atomic():  # One commit for a whole selection.
        for story, revision in _chosen(request):
            try:
                made.append(_decide(request, story, revision))
            except RadarError as error:
                refusals.append(str(error))
    warn(request, refusals if made or refusals else ["Select a story first."], messages.ERROR)
    if not made:
        return queue.show(request, place, typed=request.POST)
    confirm(request, made)
    following = _following(ranking, place.story, {decision.story_id for decision in made})
    return queue.return_to(request, place.at(following))


def undo(request: HttpRequest) -> HttpResponse:
    place = Place.of(request)
    if request.method != "POST":
        return redirect(place.url)
    move = undoing.take(request, number(request.POST.get("decision")))
    if move is None:
        messages.error(request, "That was already undone.")
        return redirect(place.url)
    refusals = []
    for decision in Decision.objects.filter(pk__in=move["decisions"]).order_by("-id"):
        try:
            place = place.at(decisions.undo(decision, actor(request)).story_id)
        except RadarError as error:
            refusals.append(str(error))
    warn(request, refusals, messages.ERROR)
    if len(refusals) < len(move["decisions"]):
        messages.success(request, f"Undone: {move['label']}.")
    return queue.return_to(request, place)
