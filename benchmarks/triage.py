"""Triage of 1,000 new candidates, with 200,000 stored and a busy week of them already triaged."""

import os
from datetime import timedelta
from itertools import islice

from benchmarks import harness, news

STORED, LAST_WEEK, NEW, STORIES, FEEDS = 200_000, 7_000, 1_000, 20_000, 50


def main() -> None:
    harness.start_django()
    from django.db.models import F
    from django.utils import timezone

    from sources.models import Candidate, Sighting, Source
    from stories.models import Assessment, Gap, Story, Tool
    from stories.triage import embedding, profile

    stream, now = news.launches(0), timezone.now()
    feeds = Source.objects.bulk_create(Source(target=f"https://feed{n}.example/") for n in range(FEEDS))

    def store(how_many: int, days: range, **fields: object) -> list[Candidate]:
        rows = []
        for n, (_, url, title, summary) in enumerate(islice(stream, how_many)):
            when = now - timedelta(days=days[n % len(days)])
            texts = {"key": url[-64:], "url": url, "title": title, "summary": summary, "facts": {"fetched": True}}
            rows.append(Candidate(published_at=when, first_seen_at=when, **texts, **fields))
        Candidate.objects.bulk_create(rows)
        Sighting.objects.bulk_create(Sighting(candidate=row, source=feeds[row.pk % FEEDS], url=row.url) for row in rows)
        return rows

    print(embedding.prepare().detail)
    Tool.objects.bulk_create(Tool(name=name) for name in ["Claude Code", "MCP", *list(profile.roles())[::10]])
    Gap.objects.bulk_create(Gap(name=name) for name in ("browser automation", "meeting transcription"))
    # In parts, since the program inherits this process's peak memory.
    for _ in range(STORED // 2000):
        old = store(2000, range(8, 700), state="dropped", score=0.1)[: STORIES * 2000 // STORED]
        Story.objects.bulk_create(
            Story(candidate=row, title=row.title, status="killed", created_at=row.first_seen_at) for row in old
        )
        Assessment.objects.bulk_create(Assessment(candidate=row, created_at=row.first_seen_at) for row in old)
    Candidate.objects.update(event=F("pk"))
    store(LAST_WEEK, range(7))
    harness.radar("now", "--only", "triage")

    store(NEW, range(1))
    start = os.times()
    seconds, megabytes = harness.radar("now", "--only", "triage")
    busy = sum(os.times()[2:4]) - sum(start[2:4])
    if Candidate.objects.filter(score=None).exists():
        raise SystemExit("Some candidates were not triaged.")
    harness.report(f"Triage of {NEW:,} with {STORED:,} stored", seconds, "s", at_most=15)
    harness.report("Its processor time", busy, "s")
    harness.report("Its peak memory", megabytes, "MB", at_most=500)


if __name__ == "__main__":
    main()
