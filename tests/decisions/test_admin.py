import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from stories import decisions
from stories.models import Decision, Gap, Story, Tool
from stories.stack import editing
from tests.factories import make_story
from tests.stack.helpers import targets

ADMIN = "/admin/stories"
NO_DECISIONS = {"decisions-TOTAL_FORMS": 0, "decisions-INITIAL_FORMS": 0}


def act(client, model, action, *rows, **more):
    data = {"action": action, "_selected_action": [row.pk for row in rows], **more}
    return client.post(f"{ADMIN}/{model}/", data, follow=True).text


def add_rows(number):
    tool = Tool.objects.create(name=f"<b>tool {number}")
    story = make_story("<b>Kiln", matched_tool=tool, matched_gap=editing.add_gap(f"<b>gap {number}"))
    return {"story": story, "tool": tool, "gap": story.matched_gap, "decision": decisions.snooze(story, "bob")}


@pytest.mark.parametrize("model", ["story", "tool", "gap", "decision"])
def test_pages_keep_text_as_text_and_lists_take_no_query_for_a_row(admin_client, model):
    counts = []
    for number in range(3):  # The first request also sets the home up.
        row = add_rows(number)[model]
        with CaptureQueriesContext(connection) as queries:
            listing = admin_client.get(f"{ADMIN}/{model}/?q=b").text
        counts.append(len(queries))
    for page in (listing, admin_client.get(f"{ADMIN}/{model}/{row.pk}/change/").text):
        assert "&lt;b&gt;" in page
    assert counts[1] == counts[2]


def test_an_action_decides_what_it_can_and_says_what_it_cannot(admin_client):
    fine, failed, rewritten = make_story(), make_story(verification="failed"), make_story(revision=2)
    page = act(admin_client, "story", "approve", fine, failed, rewritten, **{f"revision-{rewritten.pk}": 1})
    assert list(Story.objects.filter(status="approved")) == [fine]
    assert "give a reason" in page
    assert "changed since you saw it" in page
    act(admin_client, "decision", "undo", Decision.objects.get(actor="admin"))
    assert not Story.objects.filter(status="approved").exists()


def test_the_form_edits_text_but_never_state(admin_client):
    story = make_story()
    form = {"title": "New", "summary": "", "status": "published", "seen_revision": 1, **NO_DECISIONS}
    admin_client.post(f"{ADMIN}/story/{story.pk}/change/", form)
    again = admin_client.post(f"{ADMIN}/story/{story.pk}/change/", {**form, "title": "Stale"})
    assert "changed since you opened it" in again.text
    assert Story.objects.values_list("title", "status", "decisions__action").get() == ("New", "in_review", "edit")
    assert admin_client.get(f"{ADMIN}/story/{story.pk}/delete/").status_code == 403


def test_tools_and_gaps_keep_their_sources_in_step(admin_client):
    tool = {"name": "kiln", "category": "tools", "repo": "https://github.com/acme/kiln"}
    admin_client.post(f"{ADMIN}/tool/add/", tool)
    admin_client.post(f"{ADMIN}/gap/add/", {"name": "OCR", "queries-TOTAL_FORMS": 0, "queries-INITIAL_FORMS": 0})
    assert (targets("github_releases"), targets("hn")) == (["acme/kiln"], ["OCR"])
    assert "already has this entry" in admin_client.post(f"{ADMIN}/tool/add/", {**tool, "name": "KILN"}).text
    act(admin_client, "tool", "delete_selected", Tool.objects.get(), post="yes")
    act(admin_client, "gap", "close", Gap.objects.get())
    assert (targets("github_releases"), targets("hn")) == ([], [])
