import pytest

from sources.models import Source
from stories import adoption, decisions
from stories.models import Story, Tool
from stories.stack import editing, exporting, lookup
from tests.factories import make_candidate, make_story, make_trial
from tests.stack.helpers import load, pins, targets

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("title", "url", "name", "category"),
    [
        ("Tabby: an MCP server for tabs", "https://a.example/1", "Tabby", "mcp_servers"),
        ("Show HN: Kiln – fire your builds", "https://a.example/1", "Kiln", "tools"),
        ("Introducing Kiln Studio 2.0", "https://a.example/1", "Kiln Studio", "tools"),
        ("Kiln adds glazes", "https://a.example/1", "Kiln", "tools"),
        ("Introducing Claude Haiku 9.5", "https://a.example/1", "Claude Haiku 9.5", "models_cloud"),
        ("Acme launches Kiln, a build tool", "https://a.example/1", "Kiln", "tools"),
        ("Kiln version 9.0.0 released", "https://a.example/1", "Kiln", "tools"),
        ("Kiln adds MCP server support", "https://a.example/1", "Kiln", "tools"),
        ("Announcing Gemini 9.5 Pro, our quickest model yet", "https://a.example/1", "Gemini 9.5 Pro", "models_cloud"),
        ("A quicker way to build", "https://github.com/acme/kiln", "kiln", "tools"),
        ("A small model", "https://huggingface.co/acme/Clay-7B", "acme/Clay-7B", "models_local"),
    ],
)
def test_a_tool_is_filed_under_its_name_and_kind(title, url, name, category):
    adoption.adopt(make_story(title, make_candidate(title, url=url)), "ann")
    tool = Tool.objects.get()
    assert (tool.name.lower(), tool.category) == (name.lower(), category)


@pytest.mark.parametrize(
    "title",
    ["Build, test and ship in a minute", "How Kiln is helping potters", "Pottery for developers", "Video: a new oven"],
)
def test_a_headline_that_names_no_tool_is_filed_whole_and_not_looked_up(title):
    decision = adoption.adopt(make_story(title, make_candidate(title, url="https://a.example/1")), "ann")
    assert (Tool.objects.get().name, lookup.waiting().count()) == (title, 0)
    assert "Give it its name" in decision.reason


def test_an_article_gives_the_repository_that_has_the_tools_name():
    body = "Built on https://github.com/acme/clay. Get it at https://github.com/acme/kiln-studio."
    candidate = make_candidate("Introducing Kiln Studio", url="https://a.example/1", body=body)
    adoption.adopt(make_story(candidate=candidate), "ann")
    assert targets("github_releases") == ["acme/kiln-studio"]


def test_an_adopted_repository_is_described_by_its_summary():
    home = make_candidate("acme/kiln", url="https://github.com/acme/kiln", kind="repository", summary="Fast builds")
    adoption.adopt(make_story(candidate=home), "ann")
    assert Tool.objects.get().description == "Fast builds"


def test_a_trial_gives_the_package_and_version():
    adoption.adopt(make_story(trial=make_trial(name="kiln", kind="mcp")), "ann")
    assert Tool.objects.values_list("category", "ecosystem", "version").get() == ("mcp_servers", "pypi", "2.0.0")


def test_adoption_is_one_step_and_so_is_its_undoing():
    gap = editing.add_gap("browser automation")
    story = make_story(candidate=make_candidate(url="https://github.com/acme/kiln"), matched_gap=gap)
    rival, bystander = make_story("Rival", matched_gap=gap), make_story("Bystander")

    def everything():
        fields = "adopted_at", "score", "criteria", "is_pick", "equivalent", "stack_note"
        stories = Story.objects.order_by("id").values_list(*fields)
        return exporting.as_yaml(), set(Source.objects.values_list("kind", "target")), list(stories)

    before = everything()
    decision = adoption.adopt(story, "ann", close_gap=True)
    rival.refresh_from_db()
    assert (targets("github_releases"), targets("hn")) == (["acme/kiln"], [])
    assert (rival.equivalent.name, rival.is_pick) == ("kiln", False)
    assert rival.stack_note == "You adopted kiln for “browser automation”."
    assert list(Story.objects.queue()) == [bystander, rival]
    decisions.undo(decision, "ann")
    assert everything() == before


def test_the_gap_stays_open_unless_asked():
    story = make_story(matched_gap=editing.add_gap("OCR"))
    adoption.adopt(story, "ann")
    assert adoption.gap_to_close(story).name == "OCR"
    with pytest.raises(decisions.Conflict, match="already"):
        adoption.adopt(story, "ann")


def test_undoing_keeps_a_tool_that_was_there_before():
    load("tools: [Kiln==1.0]")
    decision = adoption.adopt(make_story(trial=make_trial(name="kiln")), "ann")
    assert pins() == {"Kiln": "2.0.0"}
    decisions.undo(decision, "ann")
    assert pins() == {"Kiln": "1.0"}


def test_undoing_keeps_a_tool_that_a_file_has_listed_since():
    decision = adoption.adopt(make_story(trial=make_trial(name="kiln")), "ann")
    load("kiln==2.1", "requirements.txt")
    decisions.undo(decision, "ann")
    assert pins() == {"kiln": "2.1"}
