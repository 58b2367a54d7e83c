"""Write a release's backup, and the rows that it must open with: `python -m tests.operations.backups.make 0.1`."""

import gzip
import json
import sys
from pathlib import Path

from benchmarks import harness
from tests.operations.outside import Outside
from tests.operations.test_backups import contents
from tests.program import Radar


def live_a_morning(outside):
    from django.contrib.auth.models import User

    from benchmarks import newsletter, year
    from digests.models import Publication
    from radar_site.console import pipeline
    from stories.models import Story

    User.objects.create_superuser("editor")
    newsletter.set_up(outside, readers=3)
    Publication.objects.update(unattended=False, name="Café Radar")
    outside.add_news(tools=5, noise=5)
    pipeline.run_now()
    for action, story in zip(["approve", "approve", "adopted", "kill"], Story.objects.queue(), strict=False):
        harness.radar(action, story.pk)
    harness.radar("publish", "--yes")
    year.work()


def main(release):
    with Outside() as outside:
        home = harness.start_django(**outside.env, RADAR_EMBEDDINGS="0", RADAR_SANDBOX="bubblewrap")
        live_a_morning(outside)
    radar = Radar(home)
    backup = Path(radar.run("backup").stdout.strip())
    rows = [{"model": model, "pk": pk, "fields": fields} for (model, pk), fields in contents(radar).items()]
    for suffix, data in {"sqlite3": backup.read_bytes(), "json": json.dumps(rows).encode()}.items():
        Path(__file__).with_name(f"{release}.{suffix}.gz").write_bytes(gzip.compress(data))


if __name__ == "__main__":
    main(sys.argv[1])
