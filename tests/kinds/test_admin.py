import re

import pytest
from django.contrib.auth.models import Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from sources.adding import ensure_source
from sources.admin import candidates
from sources.admin.forms import FindForm
from sources.models import Candidate, Sighting, Source
from sources.store import add_item
from sources.values import Item
from tests.atom import atom
from tests.factories import make_candidate, make_source, make_story
from tests.kinds.samples import HTML, blog, rss

SOURCES, CANDIDATES = "/admin/sources/source/", "/admin/sources/candidate/"
FEED = atom(("Kiln <2> is out", "https://kiln.example/2", "Hotter."), title="Kiln news")


def save(client, preview, url=f"{SOURCES}add/", **fields):
    form = preview.context["follow_form"]
    return client.post(url, {**{field.name: field.value() or "" for field in form}, **fields}, follow=True)


def edit(client, source, **fields):
    shown = {"name": source.name, "target": source.target, "selector": source.selector, "tier": "B", "enabled": "on"}
    return client.post(f"{SOURCES}{source.pk}/change/", {**shown, **fields}, follow=True)


def act(client, action, rows, url=SOURCES):
    return client.post(url, {"action": action, "_selected_action": [row.pk for row in rows]}, follow=True)


def listed(client, url, **query):
    return list(client.get(url, query).context["cl"].result_list)


def test_a_home_page_is_previewed_and_only_then_saved_and_polled(admin_client, site, jobs):
    feed = site.serve("/feed", FEED)
    preview = admin_client.post(f"{SOURCES}add/", {"target": site.serve("/", blog(), headers=HTML)})
    assert "Kiln &lt;2&gt; is out" in preview.text
    assert not Source.objects.exists()

    save(admin_client, preview, tier="A")
    jobs.run()

    assert list(Source.objects.values_list("name", "target", "tier")) == [("Kiln news", feed, "A")]
    assert Candidate.objects.count() == 1
    assert "already follow" in admin_client.post(f"{SOURCES}add/", {"target": feed}).text


def test_no_transaction_is_open_while_a_preview_waits_on_the_network(admin_client, site):
    blocks, depths = connection.atomic_blocks, []
    url = site.route("/feed", lambda asked: depths.append(len(blocks)) or (200, {}, FEED))
    admin_client.post(f"{SOURCES}add/", {"target": url})
    assert depths == [len(blocks)]


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ({"target": "some words"}, "not a web address"),
        ({"target": ""}, "not a web address"),
        ({"target": "nonsense", "kind": "github_releases"}, "owner/name"),
        ({"target": "https://kiln.example/", "selector": "a[["}, "not a CSS selector"),
        ({"draft": "old", "tier": "B"}, "expired"),
    ],
)
def test_bad_input_is_explained(admin_client, typed, words):
    assert words in admin_client.post(f"{SOURCES}add/", typed).text
    assert not Source.objects.exists()


def test_a_source_that_is_down_can_be_saved_anyway_when_its_kind_was_chosen(admin_client, site, jobs):
    preview = admin_client.post(f"{SOURCES}add/", {"target": site.serve("/feed", status=503), "kind": "feed"})
    assert "Save anyway" in preview.text
    save(admin_client, preview)
    assert Source.objects.get().kind == "feed"


@pytest.mark.parametrize("typed", ["@kiln", "https://www.youtube.com/@kiln"])
def test_a_youtube_handle_is_looked_up_when_that_kind_was_chosen(typed):
    form = FindForm({"target": typed, "kind": "youtube"})
    assert form.is_valid()
    assert form.cleaned_data["source"].target.endswith("youtube.com/@kiln")


def test_a_home_page_is_searched_for_its_feed_when_that_kind_was_chosen(admin_client, site):
    feed = site.serve("/feed", FEED)
    preview = admin_client.post(f"{SOURCES}add/", {"target": site.serve("/", blog(), headers=HTML), "kind": "feed"})
    assert preview.context["found"].source.target == feed


def test_a_new_selector_is_previewed_on_a_saved_page_before_it_is_kept(admin_client, site, jobs):
    source = ensure_source("page", site.serve("/", blog("clay"), headers=HTML), name="Kiln")
    url = f"{SOURCES}{source.pk}/preview/"
    preview = admin_client.post(url, {"target": source.target, "selector": "nav a"})
    assert "About the whole team" in preview.text
    assert Source.objects.get().selector == ""
    save(admin_client, preview, url)
    assert list(Source.objects.values_list("name", "selector")) == [("Kiln", "nav a")]


def test_no_page_shows_a_bridges_address_even_to_the_one_who_pasted_it(admin_client, site, jobs):
    url = site.serve("/sesame", rss({"title": "Kiln is out", "link": "https://x.com/ada/status/1"}))
    first = admin_client.post(f"{SOURCES}add/", {"target": url, "kind": "bridge"})
    again = admin_client.post(f"{SOURCES}add/", first.context["form"].data)
    pages = [first, again, save(admin_client, again)]
    jobs.run()
    source = Source.objects.get()
    pages += [admin_client.get(f"{SOURCES}{tail}") for tail in (f"{source.pk}/change/", "export/")]
    pages += [edit(admin_client, source, name="Ada"), edit(admin_client, source, target=url, tier="Z")]
    assert Source.objects.get().secret_url == url
    pages.append(edit(admin_client, source, target=f"{url}2"))

    assert "Kiln is out" in again.text
    assert Source.objects.get().secret_url == f"{url}2"
    assert [page.request["PATH_INFO"] for page in pages if "sesame" in page.text] == []
    assert listed(admin_client, SOURCES, q="sesame") == []


def test_a_new_target_starts_afresh_and_a_new_name_does_not(admin_client):
    source, other = make_source(cursor={"seen": "a"}, failures=3, last_error="Gone."), make_source()
    edit(admin_client, source, name="Renamed")
    source.refresh_from_db()
    assert (source.name, source.cursor, source.failures) == ("Renamed", {"seen": "a"}, 3)

    assert "already follows" in edit(admin_client, source, target=other.target).text
    edit(admin_client, source, target="kiln.example/feed")
    source.refresh_from_db()
    assert (source.target, source.cursor, source.failures) == ("https://kiln.example/feed", {}, 0)


def test_what_the_stack_watches_cannot_be_pointed_elsewhere(admin_client):
    source = ensure_source("github_releases", "acme/kiln", origin=Source.Origin.STACK)
    edit(admin_client, source, target="acme/loom", tier="A")
    assert list(Source.objects.values_list("target", "tier")) == [("acme/kiln", "A")]


def test_the_list_shows_health_with_the_failing_first_and_filters_by_it(admin_client):
    sources = {
        "Working": make_source(last_success_at=timezone.now()),
        "Not polled yet": make_source(),
        "Skipped": make_source(last_error="No bridge is set."),
        "Off": make_source(enabled=False),
        "Failing": make_source(failures=2, last_error="It said <no>."),
    }
    assert listed(admin_client, SOURCES)[0] == sources["Failing"]
    assert "It said &lt;no&gt;." in admin_client.get(SOURCES).text
    assert {state: listed(admin_client, SOURCES, health=state) for state in sources} == {
        state: [source] for state, source in sources.items()
    }


def test_yield_counts_each_candidate_once(admin_client):
    source = make_source()
    made = [make_candidate(source=source) for _ in range(4)]
    for candidate, status in zip(made, ["published", "approved", "killed"], strict=False):
        make_story(candidate=candidate, status=status)
    Sighting.objects.create(candidate=made[0], source=source, url="https://kiln.example/?again")

    [row] = listed(admin_client, SOURCES)

    assert (row.yielded.items, row.yielded.stories, row.yielded.approvals) == (4, 3, 2)


@pytest.mark.parametrize("url", [SOURCES, CANDIDATES])
def test_a_list_asks_no_more_of_the_database_as_it_grows(admin_client, url):
    def queries():
        make_story(), make_story()
        with CaptureQueriesContext(connection) as made:
            admin_client.get(url)
        return len(made)

    queries()
    assert queries() == queries()


def test_bulk_actions_and_poll_now(admin_client, site, jobs):
    source, untouched = make_source(target=site.serve("/feed", FEED), failures=9), make_source()
    act(admin_client, "switch_off", [source])
    act(admin_client, "move_to_a", [source])
    assert list(Source.objects.order_by("pk").values_list("enabled", "tier")) == [(False, "A"), (True, "B")]
    act(admin_client, "switch_on", [source])
    act(admin_client, "poll_now", [source])
    edit(admin_client, source, _poll="1")
    assert [args for _, args in jobs] == [(source.pk,)] * 2
    jobs.run()
    assert Candidate.objects.count() == 1

    assert untouched.target not in act(admin_client, "export", [source]).text
    admin_client.post(f"{SOURCES}{source.pk}/delete/", {"post": "yes"})
    assert (Source.objects.get(), Candidate.objects.count()) == (untouched, 1)


def test_opml_goes_out_and_comes_back_and_a_wrong_file_is_explained(admin_client):
    def upload(data):
        return admin_client.post(
            f"{SOURCES}import/", {"file": SimpleUploadedFile("feeds.opml", data)}, follow=True
        ).text

    make_source(name="R&D")
    exported = admin_client.get(f"{SOURCES}export/").content
    Source.objects.all().delete()
    assert "not an OPML file" in upload(b"Shopping list")
    assert "Added 1 source" in upload(exported)
    assert Source.objects.get().name == "R&D"


def test_candidates_are_found_by_words_by_link_and_by_source(admin_client, monkeypatch):
    source = make_source()
    kiln, loom = make_candidate("Kiln fires builds", source), add_item(Item("https://github.com/acme/loom", "Loom"))
    assert listed(admin_client, CANDIDATES, q='"fire') == [kiln]
    assert listed(admin_client, CANDIDATES, q="https://github.com/Acme/Loom/?utm_source=x") == [loom]
    assert listed(admin_client, CANDIDATES, source=source.pk) == [kiln]
    monkeypatch.setattr(candidates, "MOST_LISTED", 2)
    assert "These are the newest" in admin_client.get(CANDIDATES).text


def test_a_candidate_cannot_be_deleted_and_only_an_archived_one_is_sent_to_triage(admin_client):
    old, dropped = make_candidate(state="archived"), make_candidate(state="dropped")
    assert admin_client.post(f"{CANDIDATES}{old.pk}/delete/", {"post": "yes"}).status_code == 403
    act(admin_client, "send_to_triage", [old, dropped], CANDIDATES)
    assert list(Candidate.objects.order_by("pk").values_list("state", flat=True)) == ["new", "dropped"]


def test_feed_text_stays_text_and_no_page_needs_inline_script_or_style(admin_client):
    evil = "<img src=x>"
    source = make_source(name=evil, folder=evil, last_error=evil)
    candidate = make_candidate(evil, source, summary=evil, body=evil, reason=evil, facts={evil: evil})
    tails = ("", "add/", "import/", f"{source.pk}/change/", f"{source.pk}/delete/")
    for url in (*(SOURCES + tail for tail in tails), CANDIDATES, f"{CANDIDATES}{candidate.pk}/change/"):
        page = admin_client.get(url)
        assert page.status_code == 200
        assert not re.search(r"<img src=x|\sstyle=|<style|\son\w+=|<script>", page.text), url


def test_one_who_may_only_view_cannot_add_import_or_preview(client, db):
    viewer = User.objects.create_user("viewer", is_staff=True)
    viewer.user_permissions.add(Permission.objects.get(codename="view_source"))
    client.force_login(viewer)
    source = make_source()
    assert {client.post(SOURCES + tail).status_code for tail in ("add/", "import/", f"{source.pk}/preview/")} == {403}
    assert source.target in client.get(f"{SOURCES}{source.pk}/change/").text
