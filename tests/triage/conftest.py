import pytest

from radar_site.core.runlog import perform_alone
from stories.models import Gap, Rubric, Tool
from stories.triage import embedding, pipeline
from tests.factories import make_candidate

GAP_FILLER = ("Tabpilot: an MCP server for browser automation in Claude Code", "It installs with one command.")
NOISE = ("Council approves a new bus lane", "Work on the high street begins in the spring.")


def arrive(title, summary="", *, facts=None, **fields):
    """A new candidate whose article needs no fetching."""
    return make_candidate(title, summary=summary, facts={"fetched": True, **(facts or {})}, **fields)


def set_rubric(**fields):
    Rubric.objects.update_or_create(defaults=fields)


def fresh(row):
    return type(row).objects.get(pk=row.pk)


@pytest.fixture
def triage(db, jobs):
    def run():
        step = perform_alone("triage", pipeline.triage)
        assert step.succeeded, step.summary
        return step

    return run


@pytest.fixture
def stack(db):
    Tool.objects.bulk_create(Tool(name=name) for name in ("Claude Code", "MCP", "Postgres"))
    return Gap.objects.create(name="browser automation")


@pytest.fixture
def model(settings):
    settings.RADAR_EMBEDDINGS = True
    if not embedding.status().ready:
        pytest.skip("needs the embedding model, which `make setup` downloads")


@pytest.fixture(params=["words", "meaning"])
def either_method(request):
    if request.param == "meaning":
        request.getfixturevalue("model")
