"""A Radar that publishes and mails unattended, for the benchmarks that run it over many days."""

import json

from django.utils import timezone

from digests.models import Publication, Subscriber
from radar_site.core.models import Preferences
from sources.adding import ensure_source
from sources.models import Source
from stories.stack.importing import import_file
from tests.operations.outside import STACK, Outside


def set_up(outside: Outside, readers: int, **preferences: object) -> None:
    Preferences.objects.update(onboarded_at=timezone.now(), **preferences)
    import_file("stack.yaml", json.dumps(STACK).encode())
    Source.objects.update(enabled=False)  # The searches for its gaps. All the news comes from the feeds.
    for n, url in enumerate(outside.feeds):
        ensure_source("feed", url, name=f"Feed {n}", origin="user", tier="A")
    Publication.load()
    Publication.objects.update(unattended=True, from_address="editor@example.org", mails_per_hour=10**6)
    Subscriber.objects.bulk_create(Subscriber(key=str(n), email=f"reader{n}@example.org") for n in range(readers))
