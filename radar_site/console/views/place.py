"""Where the editor is in the queue. All of it stands in the URL."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, replace
from typing import Any, Self
from urllib.parse import urlencode

from django.http import HttpRequest
from django.urls import reverse

from radar_site.console.views.acting import number
from stories.models import Story
from stories.models.story import StoryQuerySet

VIEWS = {"": "To review", "approved": "Approved", "snoozed": "Snoozed", "adopted": "Adopted"}
FILTERS: dict[str, Callable[[Any], bool]] = {
    "": lambda row: True,
    "alerts": lambda row: row["breaking"],
    "picks": lambda row: row["is_pick"] and not row["breaking"],
    "mentions": lambda row: not (row["is_pick"] or row["breaking"]),
    "papers": lambda row: row["category"] == Story.Category.PAPER,
}


@dataclass(frozen=True)
class Choice:
    label: str
    count: int
    url: str
    current: bool


def stories_in(view: str) -> StoryQuerySet:
    undecided = Story.objects.undecided()
    match view:
        case "approved":
            return Story.objects.filter(status=Story.Status.APPROVED).ranked()
        case "snoozed":
            return undecided.asleep().filter(adopted_at=None).ranked()
        case "adopted":
            return undecided.exclude(adopted_at=None).ranked()
    return Story.objects.queue()


@dataclass(frozen=True)
class Place:
    view: str = ""
    only: str = ""
    story: int | None = None

    @classmethod
    def of(cls, request: HttpRequest) -> Self:
        view, only = request.GET.get("view", ""), request.GET.get("only", "")
        return cls(view if view in VIEWS else "", only if only in FILTERS else "", number(request.GET.get("story")))

    def at(self, story: int | None) -> Self:
        return replace(self, story=story)

    @property
    def query(self) -> str:
        named = {name: value for name, value in asdict(self).items() if value}
        return f"?{urlencode(named)}" if named else ""

    @property
    def url(self) -> str:
        return reverse("console:queue") + self.query


class Listing:
    """The list at a place, read once: its order, and the counts on its tabs and filters."""

    def __init__(self, place: Place) -> None:
        self.place = place
        self.rows = list(stories_in(place.view).values("pk", "breaking", "is_pick", "category"))
        self.ranking: list[int] = [row["pk"] for row in filter(FILTERS[place.only], self.rows)]

    def tabs(self) -> list[Choice]:
        current = self.place.view
        counts = {view: len(self.rows) if view == current else stories_in(view).count() for view in VIEWS}
        return [
            Choice(label, counts[view], Place(view).url, view == current)
            for view, label in VIEWS.items()
            if counts[view] or view in ("", "approved", current)
        ]

    def filters(self) -> list[Choice]:
        current = self.place.only
        counts = {only: sum(map(holds, self.rows)) for only, holds in FILTERS.items()}
        return [
            Choice(only.capitalize() or "All", count, Place(self.place.view, only).url, only == current)
            for only, count in counts.items()
            if count or (current and only in ("", current))
        ]
