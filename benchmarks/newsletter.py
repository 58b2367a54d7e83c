"""A Radar that publishes and mails unattended, for the benchmarks that run it over many days."""

import json

from django.conf import settings
from django.utils import timezone

from digests.models import Publication, Subscriber
from radar_site.console import upkeep
from radar_site.core.fetch import guard
from radar_site.core.models import Preferences
from sources.adding import ensure_source
from sources.models import Source
from stories.stack.importing import import_file
from tests.operations.outside import NEWS_HOST, STACK, Outside


def set_up(outside: Outside, readers: int, **preferences: object) -> None:
    settings.RADAR_ALLOWED_NETWORKS += f",{NEWS_HOST}"
    guard.resolve = lambda host, port: ["127.0.0.1"]
    Preferences.objects.update(onboarded_at=timezone.now(), **preferences)
    import_file("stack.yaml", json.dumps(STACK).encode())
    upkeep.run_if_due()
    Source.objects.update(enabled=False)  # Its releases and its gaps' searches. All the news comes from the feeds.
    for n, url in enumerate(outside.feeds):
        ensure_source("feed", url, name=f"Feed {n}", origin="user", tier="A")
    Publication.load()
    Publication.objects.update(unattended=True, from_address="editor@example.org", mails_per_hour=10**6)
    Subscriber.objects.bulk_create(Subscriber(key=str(n), email=f"reader{n}@example.org") for n in range(readers))
