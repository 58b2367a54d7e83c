"""Pages of a long list, without the cost of counting it."""

from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest

from radar_site.console.views.acting import number

PAGE_SIZE = 40


@dataclass(frozen=True)
class Page:
    rows: list[Any]
    number: int
    has_next: bool


def page_of(rows: QuerySet, request: HttpRequest) -> Page:
    wanted = number(request.GET.get("page")) or 1
    found = list(rows[(wanted - 1) * PAGE_SIZE : wanted * PAGE_SIZE + 1])
    return Page(found[:PAGE_SIZE], wanted, has_next=len(found) > PAGE_SIZE)
