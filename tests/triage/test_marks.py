from datetime import timedelta
from itertools import product

import pytest
from django.utils import timezone

from sources.models import Candidate
from stories.models import Gap, Query, Story, Tool
from stories.triage import signs
from tests.factories import make_source
from tests.triage.conftest import GAP_FILLER, arrive, fresh

pytestmark = pytest.mark.django_db

REPOSITORY = Candidate.Kind.REPOSITORY


def test_a_newsletter_that_touches_a_gap_is_no_pick(triage, stack, either_method):
    arrive("A quiet day", "People compared notes on browser automation.")
    triage()
    story = Story.objects.get()
    assert (story.is_pick, story.criteria_notes["integration"]) == (False, f"It discusses your gap “{stack}”.")


def test_a_makers_post_names_the_other_tools_that_it_involves(triage, either_method):
    Tool.objects.bulk_create(Tool(name=name) for name in ("Kiln", "Kiln Studio", "Forge", "Forge Pro"))
    arrive("Kiln Studio now supports Forge Pro", url="https://kiln.example/postgres")
    triage()
    assert Story.objects.get().stack_note == "From the makers of Kiln Studio, which you use. Involves Forge Pro too."


def test_a_makers_launch_adds_to_a_tool_and_is_less_novel_than_a_new_one(triage, either_method):
    Tool.objects.create(name="Kiln")
    post = arrive("Introducing the Kiln gateway for large teams", url="https://kiln.example/gateway")
    tool = arrive("Show HN: Glaze, a profiler for Kiln")
    triage()
    assert [fresh(each).assessment.criteria["novelty"] for each in (post, tool)] == [2, 3]


@pytest.mark.parametrize(
    ("title", "is_launch", "is_talk"),
    [
        ("I built a profiler for Postgres", True, False),
        ("We've open-sourced an issue tracker", True, False),
        ("Kiln 2.0, a Postgres MCP server that explains queries", True, False),
        ("Kiln is an open-source library for builds", True, False),
        ("Kiln is a terrible database", False, False),
        ("I made a mistake, can anyone help?", False, True),
        ("Forge joins Kiln", False, True),
        ("Kiln announces a partnership with Forge", False, True),
    ],
)
def test_a_maker_on_a_forum_has_news_and_a_business_deal_does_not(title, is_launch, is_talk):
    item = Candidate(title=title)
    assert (signs.is_launch(item), signs.is_talk(item)) == (is_launch, is_talk)


def test_a_tools_own_repository_is_known_without_its_spaces(triage, either_method):
    Tool.objects.create(name="Tailwind CSS")
    home = arrive("acme/tailwindcss", "A CSS framework", kind=REPOSITORY, url="https://github.com/acme/tailwindcss")
    triage()
    assert fresh(home).reason == "This is Tailwind CSS, which is already in your stack."


def test_an_overtaken_launch_does_not_return_through_another_outlet(triage, either_method):
    Tool.objects.create(name="Kiln")
    long_ago = timezone.now() - timedelta(days=60)
    arrive("Introducing Kiln 3, with Glazebox builds", published_at=long_ago)
    arrive("Acme launches Kiln 3 with Glazebox builds", published_at=long_ago)
    latest = arrive("Introducing Kiln 4")
    triage()
    assert Story.objects.get().candidate == latest


def test_a_search_with_many_finds_does_not_make_them_look_ordinary(triage, stack, model):
    search = make_source()
    Query.objects.create(gap=stack, service="hn", text=stack.name, source=search)
    ways = product(
        ("Drives", "Controls", "Scripts", "Steers"), ("Chrome", "Firefox", "web pages", "a headless browser")
    )
    finds = [
        arrive(f"acme/tab{n}", f"{verb} {what} automatically", source=search, kind=REPOSITORY)
        for n, (verb, what) in enumerate(ways)
    ]
    triage()
    assert {fresh(find).state for find in finds} == {"kept"}


def test_a_lockfile_does_not_drown_a_gap(triage, model):
    gap = Gap.objects.create(name="browser automation")
    about = "Fast parsing of dates and times"
    Tool.objects.bulk_create(Tool(name=f"dates{n}", ecosystem="pypi", description=about) for n in range(40))
    arrive("acme/chrono", "Parsing of dates and times", kind=REPOSITORY)
    arrive(*GAP_FILLER)
    triage()
    assert Story.objects.queue().first().matched_gap == gap
