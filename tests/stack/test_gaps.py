from datetime import timedelta

import pytest
from django.utils import timezone

from sources import opml
from sources.adding import ensure_source
from sources.models import Source
from stories import decisions, proposals
from stories.models import Proposal, Query, Tool
from stories.stack import editing, watching
from tests.factories import make_candidate, make_story
from tests.stack.helpers import load, targets

pytestmark = pytest.mark.django_db


def proposed(step):
    proposals.propose(step)
    return {(each.action, each.service, each.text): each for each in Proposal.objects.pending()}


def a_month_on():
    Query.objects.update(created_at=timezone.now() - timedelta(days=31))
    Source.objects.update(last_success_at=timezone.now())


def test_a_gap_is_searched_for_only_while_it_is_open():
    gap = editing.add_gap("I need a tool for audio diarization")
    searches = {("hn", "audio diarization"), ("github_search", "audio diarization"), ("mcp_registry", "diarization")}
    assert set(Source.objects.filter(origin="gap").values_list("kind", "target")) == searches
    editing.close_gap(gap)
    assert not Source.objects.exists()
    assert editing.add_gap(gap.name.upper()) == gap
    assert Source.objects.count() == 3


@pytest.mark.parametrize(
    ("wish", "word"), [("browser automation", "browser"), ("PDF table extraction", "pdf"), ("text-to-SQL", "sql")]
)
def test_the_registry_is_asked_for_the_telling_word(wish, word):
    assert watching.name_word(wish) == word


@pytest.mark.parametrize("wish", ["C++", "???", "AND OR NOT AND OR NOT", "https://a.example/b", "語" * 300])
def test_any_gap_can_be_added(wish):
    assert editing.add_gap(wish).name == wish


def test_shared_sources_and_the_users_own_outlive_an_entry():
    ensure_source("hn", "browser automation")
    first, _ = editing.add_gap("browser automation"), editing.add_gap("browser control")
    editing.remove_gap(first)
    assert (targets("hn"), targets("mcp_registry")) == (["browser automation", "browser control"], ["browser"])


def test_a_source_of_the_stack_that_the_user_then_adds_is_theirs():
    load("tools: [{name: uv, repo: astral-sh/uv}, {name: ruff, repo: astral-sh/ruff}, {name: ty, repo: astral-sh/ty}]")
    ensure_source("github_releases", "astral-sh/uv")
    opml.import_file(b'<opml><outline xmlUrl="https://github.com/astral-sh/ruff/releases.atom"/></opml>')
    editing.remove_tool(*Tool.objects.all())
    assert sorted(targets("github_releases")) == ["astral-sh/ruff", "astral-sh/uv"]


def test_proposals_change_nothing_until_applied(step):
    load("mcp_servers: [mail]\nactive_projects: [secret]\nknown_gaps: [OCR]")
    [proposal] = proposed(step).values()
    assert targets("github_search") == ["OCR"]
    proposals.apply(proposal)
    assert targets("github_search") == ["OCR", "OCR mcp"]
    assert proposed(step) == {}
    with pytest.raises(decisions.Conflict):
        proposals.apply(proposal)


def test_a_dismissed_proposal_is_not_made_again(step):
    load("mcp_servers: [mail]\nknown_gaps: [OCR]")
    proposals.dismiss(*proposed(step).values())
    assert proposed(step) == {}


def test_only_a_working_search_that_yields_nothing_is_retired(step):
    editing.add_gap("OCR")
    assert proposed(step) == {}
    a_month_on()
    Source.objects.filter(kind="mcp_registry").update(failures=4)
    make_story(candidate=make_candidate(source=Source.objects.get(kind="github_search"), state="kept"))
    make_candidate(source=Source.objects.get(kind="hn"), state="dropped")
    found = proposed(step)
    assert list(found) == [("retire", "hn", "OCR")]
    proposals.apply(*found.values())
    load("known_gaps: [OCR]")
    assert targets("hn") == []


def test_a_search_that_finds_nothing_gets_a_wider_one(step):
    editing.add_gap("fast audio diarization")
    a_month_on()
    assert ("add", "hn", "audio diarization") in proposed(step)


def test_a_tool_whose_news_is_approved_gets_a_search_but_a_project_never_does(step):
    load("tools: [Kiln]\nactive_projects: [secret]")
    for tool in [*Tool.objects.all()] * 2:
        make_story(matched_tool=tool, status="approved")
    assert list(proposed(step)) == [("add", "hn", "Kiln")]
