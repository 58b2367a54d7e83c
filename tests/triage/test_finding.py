import pytest

from sources.models import Candidate
from stories import decisions
from stories.models import Assessment, Story
from stories.triage import embedding, finding, gists
from tests.triage.conftest import arrive

pytestmark = pytest.mark.django_db


def test_a_tool_is_found_for_a_question(triage, either_method):
    wanted = arrive("acme/tabula", "Extract tables from PDF files", kind=Candidate.Kind.REPOSITORY)
    arrive("acme/pong", "A game of table tennis", kind=Candidate.Kind.REPOSITORY)
    arrive("Why I hate extracting PDF tables")
    assert finding.find_tools("Is there a tool for extracting PDF tables?") == [wanted]
    triage()
    assert finding.find_tools("Is there a tool for extracting PDF tables?") == [wanted]
    assert finding.find_tools("?") == []


def test_a_tool_is_found_by_meaning_behind_thousands_of_newer_ones(triage, model):
    wanted = arrive("acme/orator", "Reads documents aloud in a natural voice", kind=Candidate.Kind.REPOSITORY)
    triage()
    unrelated = gists.Gist(wanted, embedding.embed(["A game of table tennis"])[0]).packed
    newer = Candidate.objects.bulk_create(
        Candidate(key=str(n), title=f"acme/pong{n}", kind=wanted.kind, published_at=wanted.published_at)
        for n in range(2000)
    )
    Assessment.objects.bulk_create(Assessment(candidate=each, vector=unrelated) for each in newer)
    assert finding.find_tools("text to speech") == [wanted]


def test_a_tool_whose_vector_was_pruned_is_still_judged_by_meaning(model):
    wanted = arrive("acme/scribe", "Speech to text for meetings", kind=Candidate.Kind.REPOSITORY)
    arrive("acme/ribo", "Predicts which genes a cell will transcribe", kind=Candidate.Kind.REPOSITORY)
    assert finding.find_tools("transcribe meetings") == [wanted]


def test_a_search_for_what_nothing_does_finds_nothing(either_method):
    assert finding.find_tools("transcribe meetings") == []


def test_a_search_follows_what_arrived_or_was_killed_since_the_last_one(triage, model):
    assert finding.find_tools("text to speech") == []
    wanted = arrive("acme/orator", "Reads documents aloud in a natural voice", kind=Candidate.Kind.REPOSITORY)
    triage()
    story, _ = Story.objects.get_or_create(candidate=wanted)
    assert finding.find_tools("text to speech") == [wanted]
    decisions.kill(story, "editor")
    assert finding.find_tools("text to speech") == []
