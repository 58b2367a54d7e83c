import itertools

import pytest

from sources.models import Candidate
from stories.models import Story
from stories.newsroom import links
from tests.claude.conftest import claude  # noqa: F401
from tests.factories import make_candidate, make_story

ARTICLE = (
    "Kiln caches every build step on your own disk. It needs Python 3.11 or later. "
    "The free plan covers up to 100 builds a day, and Windows is not supported."
)


@pytest.fixture(autouse=True)
def arxiv(settings, site, monkeypatch):
    settings.RADAR_ARXIV_API_URL = site.url
    monkeypatch.setattr(links, "ARXIV_PAUSE_SECONDS", 0)


@pytest.fixture
def pick(db, site):
    """Makes a shortlisted pick whose article is fetched and whose link works."""
    numbers = itertools.count(1)

    def make(title="Kiln 2 is out today", body=ARTICLE, status_code=200, **fields):
        url = site.serve(f"/post/{next(numbers)}", body, status=status_code)
        candidate = make_candidate(title, url=url, body=body, facts={"fetched": True}, state=Candidate.State.KEPT)
        return make_story(
            title, candidate, **{"status": Story.Status.SHORTLISTED, "summary": "", "written_by": "", **fields}
        )

    return make
