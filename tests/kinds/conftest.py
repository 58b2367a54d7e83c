from dataclasses import replace

import pytest

from sources import scanning
from sources.kinds import KINDS
from sources.models import Candidate

SERVICES = ("GITHUB_API", "GITHUB", "GITHUB_RAW", "HN_API", "HUGGINGFACE", "ARXIV_API", "MCP_REGISTRY", "GOOGLE_NEWS")


@pytest.fixture
def service(site, settings, monkeypatch, db):
    """One loopback server in place of every service, with no pause between requests."""
    for name in (*SERVICES, "YOUTUBE", "BLUESKY", "REDDIT"):
        setattr(settings, f"RADAR_{name}_URL", site.url)
    for name, kind in KINDS.items():
        monkeypatch.setitem(KINDS, name, replace(kind, pause=0))
    return site


@pytest.fixture
def poll(db):
    """Poll a source through the real scanner. Gives the candidates that are new, and refreshes the source."""

    def run(source):
        before = list(Candidate.objects.values_list("pk", flat=True))
        scanning.scan(everything=True, ids=[source.pk])
        source.refresh_from_db()
        return list(Candidate.objects.exclude(pk__in=before).order_by("pk"))

    return run
