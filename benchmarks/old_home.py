"""A home that has been in use for two years, written straight into the database."""

import random
from datetime import timedelta
from decimal import Decimal
from itertools import accumulate

import numpy as np
from django.db import transaction
from django.utils import timezone

from digests.models import Delivery, Digest, Dispatch, Entry, Subscriber
from radar_site.core.models import Event, Preferences, Run, Spend, Step
from sandbox.models import SandboxRun
from sources.models import Candidate, Sighting, Source
from stories.models import Assessment, Claim, Decision, Gap, Story, Tool
from stories.triage.embedding import DIMENSIONS

DAYS, SOURCES, TOOLS, APPROVED, ALERTS = 730, 300, 200, 15, 3
# One candidate in this many.
PER_STORY, PER_SUBSCRIBER, PER_TRIAL, PER_WAITING = 10, 20, 100, 400
BATCH = 5_000

chance = random.Random()
# As in real text, a few words are everywhere and most are rare.
WORDS = ["model", "agent", "server", *("".join(chance.choices("aeioubdgklmnprstv", k=7)) for _ in range(20_000))]
WEIGHTS = list(accumulate(1 / (rank + 10) for rank in range(len(WORDS))))
MARKS = dict.fromkeys(("fit", "integration", "ease", "novelty", "maturity"), 4)
NOW = timezone.now()


def words(count: int) -> str:
    return " ".join(chance.choices(WORDS, cum_weights=WEIGHTS, k=count))


def vector() -> bytes:
    return (np.random.standard_normal(DIMENSIONS) / DIMENSIONS**0.5).astype("<f2").tobytes()


def _candidates(ids: range, size: int) -> None:
    texts = [words(40) for _ in range(500)]
    rows = [
        Candidate(
            pk=pk,
            key=str(pk),
            url=f"https://news{pk % SOURCES}.example/{pk}",
            title=words(9),
            summary=chance.choice(texts),
            published_at=(seen := NOW - timedelta(days=DAYS * (1 - pk / size))),
            first_seen_at=seen,
            state="dropped" if pk % PER_STORY else "kept",
            score=chance.random(),
            event=pk,
            reason="Scored low on both stack fit and integration value.",
        )
        for pk in ids
    ]
    Candidate.objects.bulk_create(rows)
    Sighting.objects.bulk_create(
        Sighting(candidate=c, source_id=c.pk % SOURCES + 1, url=c.url, title=c.title, seen_at=c.first_seen_at)
        for c in rows
    )
    Assessment.objects.bulk_create(
        Assessment(candidate=c, outcome="low", criteria=MARKS, vector=vector(), created_at=c.first_seen_at)
        for c in rows
        if c.first_seen_at > NOW - timedelta(days=14) or c.state == "kept"
    )
    Story.objects.bulk_create(_story(candidate, size) for candidate in rows if candidate.state == "kept")


def _story(candidate: Candidate, size: int) -> Story:
    pk, score = candidate.pk // PER_STORY, chance.randint(20, 55)
    newer = size // PER_STORY - pk
    recent = "approved" if newer < APPROVED else "in_review"
    return Story(
        pk=pk,
        candidate=candidate,
        status=recent if newer < APPROVED + size // PER_WAITING else chance.choice(["published", "killed", "stale"]),
        created_at=candidate.first_seen_at,
        url=candidate.url,
        title=candidate.title,
        summary=words(70),
        stack_note=words(15),
        score=score,
        criteria=MARKS,
        is_pick=score > 35,
        matched_tool_id=pk % TOOLS + 1,
        trial_id=None if candidate.pk % PER_TRIAL else candidate.pk // PER_TRIAL,
    )


def _queue() -> None:
    """What waits was written by Claude, and a few are alerts."""
    waiting = Story.objects.filter(status="in_review")
    waiting.update(written_by="claude", verification="passed")
    Claim.objects.bulk_create(
        Claim(story=story, text=words(15), quote=words(20), url=story.url, supported=True)
        for story in waiting
        for _ in range(4)
    )
    waiting.filter(pk=waiting.earliest("id").pk).update(feature=words(600))
    alerts = list(waiting.order_by("-id").values_list("pk", flat=True)[:ALERTS])
    waiting.filter(pk__in=alerts).update(breaking=True, alert_version="2.0", alert_quote=words(12), criteria={})


def _runs() -> None:
    """A cycle every day, and for the last three months a scan every 20 minutes."""
    cycles = [(NOW - timedelta(days=n), "cycle") for n in range(DAYS)]
    scans = [(NOW - timedelta(minutes=20 * n), "scan") for n in range(90 * 72)]
    runs = Run.objects.bulk_create(
        Run(kind=kind, status="done", started_at=at, finished_at=at + timedelta(seconds=50))
        for at, kind in sorted(cycles + scans)
    )
    Run.objects.filter(pk=runs[0].pk).update(status="failed")
    names = {"cycle": ("scan", "triage", "sandbox", "write", "digest"), "scan": ("scan", "triage")}
    steps = Step.objects.bulk_create(
        Step(run=run, name=name, status="done", started_at=run.started_at, finished_at=run.finished_at)
        for run in runs
        for name in names[run.kind]
    )
    Event.objects.bulk_create(Event(step=s, message=words(12), created_at=s.started_at) for s in steps for _ in "ab")
    Spend.objects.bulk_create(
        Spend(step=step, role=role, model="m", day=step.started_at.date(), usd=Decimal("0.003"))
        for step in steps
        if step.name == "write"
        for role in Spend.Role.values * 4
    )


def _digests(size: int) -> None:
    days = [NOW - timedelta(days=n) for n in range(DAYS, 0, -1)]
    digests = Digest.objects.bulk_create(
        Digest(status="published", date=at.date(), slug=str(at.date()), published_at=at) for at in days
    )
    Entry.objects.bulk_create(
        Entry(
            digest=digests[s.candidate_id * DAYS // size],
            story=s,
            section="launches",
            slug=s.pk,
            title=s.title,
            url=s.url,
        )
        for s in Story.objects.filter(status="published")
    )
    Dispatch.objects.bulk_create(
        Dispatch(digest=digest, output=output, kind="digest", key=digest.slug, subject=words(9), status="sent")
        for digest in digests
        for output in ("slack", "folder")
    )
    readers = Subscriber.objects.bulk_create(
        Subscriber(key=str(n), email=f"reader{n}@example.org") for n in range(size // PER_SUBSCRIBER)
    )
    for digest in digests[-3:]:
        Delivery.objects.bulk_create(Delivery(digest=digest, subscriber=reader, status="sent") for reader in readers)


@transaction.atomic
def fill(candidates: int = 200_000) -> None:
    Preferences.objects.update(onboarded_at=NOW, public_run_totals=True)
    Source.objects.bulk_create(
        Source(pk=n + 1, name=words(2), target=f"https://news{n}.example/feed", failures=not n % 50)
        for n in range(SOURCES)
    )
    Tool.objects.bulk_create(Tool(pk=n + 1, name=f"tool{n}", version="1.0") for n in range(TOOLS))
    Gap.objects.bulk_create(Gap(name=f"gap {n}") for n in range(10))
    SandboxRun.objects.bulk_create(
        SandboxRun(pk=n + 1, ecosystem="pypi", name=f"p{n}", verdict="worked", install_cmd="uvx p", output=words(300))
        for n in range(candidates // PER_TRIAL)
    )
    for start in range(1, candidates + 1, BATCH):
        _candidates(range(start, min(start + BATCH, candidates + 1)), candidates)
    Decision.objects.bulk_create(
        Decision(story_id=pk, action="kill" if status == "killed" else "approve", actor="a", revision=2, created_at=at)
        for pk, status, at in Story.objects.values_list("pk", "status", "created_at")
        if status in ("killed", "published")
    )
    _queue()
    _runs()
    _digests(candidates)
