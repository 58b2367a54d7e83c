"""Where the editor is in the queue. All of it stands in the URL."""

from dataclasses import asdict, dataclass, replace
from typing import Self
from urllib.parse import urlencode

from django.db.models import Count, Q
from django.http import HttpRequest
from django.urls import reverse

from radar_site.console.views.acting import number
from stories.models import Story
from stories.models.story import StoryQuerySet

VIEWS = {"": "To review", "approved": "Approved", "snoozed": "Snoozed", "adopted": "Adopted"}
FILTERS = {
    "": ("All", Q()),
    "alerts": ("Alerts", Q(breaking=True)),
    "picks": ("Picks", Q(is_pick=True, breaking=False)),
    "mentions": ("Mentions", Q(is_pick=False, breaking=False)),
    "papers": ("Papers", Q(category=Story.Category.PAPER)),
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

    def ranking(self) -> list[int]:
        return list(stories_in(self.view).filter(FILTERS[self.only][1]).values_list("pk", flat=True))

    def tabs(self) -> list[Choice]:
        counts = {view: stories_in(view).count() for view in VIEWS}
        return [
            Choice(label, counts[view], Place(view).url, view == self.view)
            for view, label in VIEWS.items()
            if counts[view] or view in ("", "approved", self.view)
        ]

    def filters(self) -> list[Choice]:
        counting = {label: Count("pk", filter=rule) for label, rule in FILTERS.values()}
        counts = stories_in(self.view).aggregate(**counting)
        return [
            Choice(label, counts[label], Place(self.view, only).url, only == self.only)
            for only, (label, _) in FILTERS.items()
            if counts[label] or (self.only and only in ("", self.only))
        ]
