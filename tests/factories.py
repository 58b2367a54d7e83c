"""Rows with sensible defaults."""

import itertools

from django.utils import timezone

from sandbox.models import SandboxRun
from sources.models import Candidate, Sighting, Source
from stories.models import Story

numbers = itertools.count(1)


def make_source(**fields):
    n = next(numbers)
    return Source.objects.create(**{"name": f"Feed {n}", "target": f"https://feed{n}.example/rss", **fields})


def make_candidate(title="Kiln 2 is out", source=None, **fields):
    n = next(numbers)
    defaults = {"key": f"test-{n}", "url": f"https://news.example/{n}", "published_at": timezone.now()}
    candidate = Candidate.objects.create(title=title, **{**defaults, **fields})
    Sighting.objects.create(candidate=candidate, source=source or make_source(), url=candidate.url, title=title)
    return candidate


def make_story(title="Kiln 2 is out", candidate=None, **fields):
    """A written pick that waits for the editor."""
    if candidate is None:
        candidate = make_candidate(title, state=Candidate.State.KEPT, score=0.5, summary="Kiln fires builds.")
        candidate.event = candidate.pk
        candidate.save()
    defaults = {
        "url": candidate.url,
        "status": Story.Status.IN_REVIEW,
        "summary": "Kiln fires builds.",
        "written_by": Story.Author.LOCAL,
        "score": 44,
        "criteria": {"fit": 4, "integration": 4, "ease": 4, "novelty": 4, "maturity": 4},
        "is_pick": True,
    }
    return Story.objects.create(candidate=candidate, title=title, **{**defaults, **fields})


def make_trial(**fields):
    defaults = {
        "ecosystem": "pypi",
        "name": f"kiln{next(numbers)}",
        "version": "2.0.0",
        "kind": SandboxRun.Kind.CLI,
        "verdict": SandboxRun.Verdict.WORKED,
        "install_cmd": "uv tool install kiln==2.0.0",
        "seconds": 2.5,
    }
    return SandboxRun.objects.create(**{**defaults, **fields})
