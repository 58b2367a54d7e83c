"""Fill the demo's empty home."""

from pathlib import Path

from django.utils import timezone

from digests.models import Publication
from radar_site.console import firstuse, pipeline, upkeep
from radar_site.core.models import Preferences
from sources.adding import ensure_source
from sources.models import Source
from stories.models import Tool
from stories.stack.importing import import_file


def seed(feeds: dict[str, str]) -> None:
    firstuse.prepare()
    Preferences.objects.update(onboarded_at=timezone.now())
    Publication.load()
    Publication.objects.update(name="Sample Radar", description="A demo of Radar. None of this news is real.")
    import_file("stack.yaml", Path(__file__).with_name("stack.yaml").read_bytes())
    # Looking up its real tools, and searching for its gaps, would need the internet.
    Tool.objects.update(looked_up_at=timezone.now())
    upkeep.run_if_due()
    Source.objects.exclude(target__startswith="radar-sample/").update(enabled=False)
    for name, url in feeds.items():
        ensure_source("feed", url, name=name, origin=Source.Origin.USER, tier=Source.Tier.A)
    pipeline.run_now()
