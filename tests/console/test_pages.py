import re

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import resolve, reverse

from radar_site.console import urls
from stories.models import Decision
from tests.console import world
from tests.factories import make_story


def queries(editor, url):
    editor.open(url)  # The first visit may create a table's one row.
    with CaptureQueriesContext(connection) as made:
        editor.open(url)
    return len(made)


def test_every_page_opens_in_an_empty_home(editor):
    for url in (world.pages() | world.admin_lists()).values():
        assert editor.open(url).text("h1"), url


def test_no_page_makes_more_queries_as_rows_grow(editor, settings):
    settings.RADAR_DAILY_BUDGET_USD *= 10  # A weekend's cap would be spent, which the overview looks into.
    world.fill()
    pages = world.pages() | world.pages_of_rows() | world.admin_lists()
    before = {name: queries(editor, url) for name, url in pages.items()}
    for _ in range(4):
        world.fill()
    pages |= world.pages_of_rows()
    assert {name: queries(editor, url) for name, url in pages.items()} == before


def test_a_decision_makes_no_more_queries_as_rows_grow(editor):
    def approving():
        world.fill()
        editor.open(f"/console/?story={make_story(score=1).pk}")
        make_story(score=0)
        with CaptureQueriesContext(connection) as made:
            editor.press("Approve", within="#pane")
        return len(made)

    assert approving() == approving() == approving()


def test_feed_text_stays_text_and_no_page_needs_inline_code(editor):
    world.fill()
    for url in (world.pages() | world.pages_of_rows()).values():
        page = editor.open(url).page
        assert not page.css("img[src=x], [style], style, script:not([src]), [onclick]"), url


def test_a_link_that_is_not_a_web_address_is_never_clickable(editor):
    story = make_story(url="javascript:alert(1)")
    story.claims.create(text="A claim.", quote="A quote.", url="javascript:alert(1)")
    assert "javascript:" not in editor.open("/console/").html


def addresses(pk):
    for pattern in urls.urlpatterns:
        if pattern.name not in ("login", "logout", "setup", "totals"):
            yield "/console/" + re.sub("<.*?>", str(pk), str(pattern.pattern))


def test_every_page_is_among_those_that_are_checked_and_timed(editor):
    world.fill()
    listed = {resolve(url.partition("?")[0]).url_name for url in (world.pages() | world.pages_of_rows()).values()}
    replies = {resolve(url).url_name: editor.client.get(url) for url in addresses(1)}
    assert {
        name for name, reply in replies.items() if reply.status_code == 200 and b"<h1" in reply.getvalue()
    } <= listed


def test_every_address_needs_a_login(client, db):
    for url in addresses(1):
        for reply in (client.get(url), client.post(url)):
            assert reply.url.startswith(reverse("console:login")), url


def test_a_get_never_acts(editor, jobs):
    story = make_story()
    for url in addresses(story.pk):
        assert editor.client.get(url, {"action": "kill", "chosen": f"{story.pk}:1"}).status_code in (200, 302, 404)
    assert not jobs
    assert not Decision.objects.exists()


@pytest.mark.parametrize("junk", ["", "-1", "²", "9" * 30, "9" * 15, "a\x00b", "%", "http://["])
def test_junk_in_a_query_or_form_is_never_a_server_error(editor, junk):
    story = make_story()
    names = "story page view only q in url kind seen chosen action decision other report revision subscriber next name"
    data = dict.fromkeys([*names.split(), "phrase", "address", "title", "edit", "part", "text"], junk)
    for url in addresses(story.pk):
        assert editor.client.get(url, data).status_code < 500, url
        assert editor.client.post(url, data).status_code < 500, url


def test_a_form_cannot_send_the_editor_to_another_site(editor):
    for elsewhere in ("https://evil.example/", "//evil.example/", "/\\evil.example"):
        assert editor.client.post(reverse("console:go"), {"next": elsewhere}).url == reverse("console:overview")


def test_the_admin_has_the_consoles_navigation(editor):
    editor.open(reverse("admin:sources_source_changelist"))
    assert editor.texts(".sections [aria-current]") == ["Sources"]


def test_the_demo_says_so_on_every_page(editor, settings):
    settings.RADAR_DEMO = True
    for url in (*world.pages().values(), "/admin/"):
        assert "nothing here is real" in editor.open(url).text(".standing")
