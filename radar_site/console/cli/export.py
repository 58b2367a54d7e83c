"""JSON Lines, read in batches so that memory stays flat."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import click
from django.core.serializers.json import DjangoJSONEncoder
from django.db.models import F

from radar_site.core.models import Event, Spend
from sources.drafts import public_address
from sources.models import Candidate, Sighting, Source
from stories.models import Story

Lines = Iterator[dict[str, Any]]

BATCH = 2000


def candidates() -> Lines:
    addresses = {source.pk: public_address(source) for source in Source.objects.all()}
    stories = dict(Story.objects.values_list("candidate", "pk"))
    event_stories = dict(Story.objects.exclude(candidate__event=None).values_list("candidate__event", "pk"))
    fields = ("id", "url", "title", "score", "event", "reason", "kind", "state")
    rows = Candidate.objects.order_by("pk").values(*fields, published=F("published_at")).iterator(BATCH)
    while batch := list(islice(rows, BATCH)):
        cited = defaultdict(list)
        sightings = Sighting.objects.filter(candidate__gte=batch[0]["id"], candidate__lte=batch[-1]["id"])
        for candidate, url, source in sightings.order_by("pk").values_list("candidate", "url", "source"):
            cited[candidate].append((url, addresses.get(source)))
        for row in batch:
            yield row | {
                "urls": list(dict.fromkeys(url for url, _ in cited[row["id"]])),
                "sources": list(dict.fromkeys(source for _, source in cited[row["id"]] if source)),
                "story": stories.get(row["id"]) or event_stories.get(row["event"]),
            }


def stories() -> Lines:
    fields = ("id", "url", "title", "status", "score", "breaking", "summary", "criteria", "adopted_at")
    yield from Story.objects.order_by("pk").values(*fields, verdict=F("trial__verdict")).iterator(BATCH)


def events() -> Lines:
    for event in Event.objects.select_related("step").iterator(BATCH):
        run, step = (event.step.run_id, event.step.name) if event.step else (None, None)
        yield {"time": event.created_at, "run": run, "step": step, "level": event.level, "message": event.message}


def spend() -> Lines:
    return (call.as_line() for call in Spend.objects.select_related("step").defer("reply").order_by("pk").iterator())


EXPORTS = {lines.__name__: lines for lines in (candidates, stories, events, spend)}


@click.command()
@click.argument("what", type=click.Choice(EXPORTS))
def export(what: str) -> None:
    """Print candidates, stories, events or spend as JSON Lines."""
    for line in EXPORTS[what]():
        sys.stdout.write(json.dumps(line, cls=DjangoJSONEncoder) + "\n")
