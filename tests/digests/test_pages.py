import re
from xml.etree import ElementTree

import pytest
from django.apps import apps

from digests import pages, publishing
from radar_site.core import killswitch
from tests.digests.samples import approved, configure, draft, publish, readers
from tests.factories import make_trial

EVERYWHERE = ["/", "/latest", "/feed.xml", "/search?q=fires"]


def test_nothing_is_public_before_publishing(client, admin_client):
    approved("Kiln")
    draft()
    for path in EVERYWHERE:
        reply = client.get(path)
        assert (reply.status_code, "Kiln" in reply.text) == (200, False)
    assert client.get("/preview/").status_code == 302
    assert "Kiln" in admin_client.get("/preview/").text


def test_a_digest_is_on_every_page_even_with_the_kill_switch_on(client):
    for path in EVERYWHERE:
        client.get(path)
    digest = publish("Kiln")
    killswitch.stop()
    for path in [*EVERYWHERE, digest.get_absolute_url(), digest.entries.get().get_absolute_url()]:
        reply = client.get(path)
        assert "Kiln" in reply.text
        assert "Content-Security-Policy" in reply.headers
        assert not reply.cookies


def test_a_storys_page_has_dated_evidence_a_link_preview_and_its_feature(client, settings, time_machine):
    time_machine.move_to("2027-01-02 09:00 +0000")
    settings.RADAR_PUBLIC_URL = "https://news.example"
    publish("Kiln", trial=make_trial(name="kiln", tools=["a", "b"]), feature="## In depth")
    page = client.get("/digests/2027-01-02/kiln/").text
    for expected in (
        "Tested 2 Jan 2027:</time> kiln 2.0.0 installed and ran in 2 s, and offers 2 tools.",
        "<code>uv tool install kiln==2.0.0</code>",
        '<meta property="og:url" content="https://news.example/digests/2027-01-02/kiln/">',
        '<meta property="og:description" content="Kiln fires builds.">',
        "<h2>In depth</h2>",
    ):
        assert expected in page


def test_no_install_command_is_shown_for_malware(client):
    publish("Kiln", trial=make_trial(name="kiln", verdict="blocked", reason="It depends on soot, which is malicious."))
    page = client.get("/latest").text
    assert ("kiln 2.0.0 was blocked. It depends on soot" in page, "uv tool install" in page) == (True, False)


def test_readers_get_the_caveats_of_a_tool_that_worked(client):
    publish("Kiln", trial=make_trial(reason="Its publisher has deprecated it."))
    assert "ran in 2 s. Its publisher has deprecated it." in client.get("/latest").text


@pytest.mark.parametrize("path", EVERYWHERE)
def test_a_page_is_not_sent_again_until_it_changes(client, path):
    publish("Kiln")
    known = {"If-None-Match": client.get(path)["ETag"]}
    assert client.get(path, headers=known).status_code == 304
    configure(name="The Kiln Post")
    assert "The Kiln Post" in client.get(path, headers=known).text


@pytest.mark.parametrize("path", EVERYWHERE)
def test_a_page_that_was_rendered_before_costs_one_query(client, django_assert_num_queries, path):
    publish("Kiln")
    client.get(path)
    with django_assert_num_queries(1):
        client.get(path)


def test_a_correction_shows_at_once_with_its_note(client):
    entry = publish("Kiln").entries.get()
    paths = ["/latest", "/feed.xml", entry.get_absolute_url()]
    for path in paths:
        client.get(path)
    publishing.correct(entry, "ada", note="It cools, not fires.", title="Kiln", summary="Kiln cools builds.")
    for page in (client.get(path).text for path in paths):
        assert ("It cools, not fires." in page, "Kiln cools" in page, "Kiln fires" in page) == (True, True, False)
    assert "Kiln" in client.get("/search?q=cools").text


def test_a_feature_can_be_corrected_and_is_otherwise_kept(client):
    entry = publish("Kiln", feature="It fires.").entries.get()
    for change, shown in [({}, "It fires."), ({"feature": "It cools."}, "It cools.")]:
        publishing.correct(entry, "ada", note="Wrong.", title="Kiln", summary="", **change)
        assert shown in client.get(entry.get_absolute_url()).text


def test_a_withdrawn_digest_is_gone_from_everywhere(client):
    publish("Loom")
    digest = publish("Kiln")
    own = [digest.get_absolute_url(), digest.entries.get().get_absolute_url()]
    for path in EVERYWHERE + own:
        client.get(path)
    publishing.withdraw(digest, "ada")
    assert [client.get(path).status_code for path in own] == [410, 410]
    for page in (client.get(path).text for path in EVERYWHERE):
        assert ("Loom" in page, f"{digest.slug}/" in page) == (True, False)


def test_an_unknown_address_gets_the_publications_own_page(client):
    configure(name="The Kiln Post")
    for path in ("/nothing", "/digests/none/", "/digests/none/story/"):
        reply = client.get(path)
        assert (reply.status_code, "The Kiln Post" in reply.text) == (404, True)


def test_a_search_gives_the_newest_first(client, monkeypatch):
    monkeypatch.setattr(pages, "MOST_RESULTS", 3)
    publish("Kiln A")
    publish("Kiln B")
    publish("Kiln C", "Kiln D")
    assert re.findall("Kiln ([A-D])<", client.get("/search?q=kiln").text) == ["C", "D", "B"]


def test_the_archive_is_paged(client, monkeypatch):
    monkeypatch.setattr(pages, "DIGESTS_A_PAGE", 1)
    publish("Older")
    publish("Newest")
    assert 'href="/page/2/"' in client.get("/").text
    assert "Newest" not in client.get("/page/2/").text
    assert [client.get(path).status_code for path in ("/page/3/", "/page/0/", "/digests/none/")] == [404] * 3


@pytest.mark.parametrize("query", ["", '"', "a OR", "%00", "*" * 5000, "<script>"])
def test_any_search_gets_a_page(client, query):
    reply = client.get(f"/search?q={query}")
    assert (reply.status_code, "<script>" in reply.text) == (200, False)


def test_the_feed_is_well_formed_whatever_a_title_holds(client):
    publish("R&D ]]> \x0b\uffff")
    assert ElementTree.fromstring(client.get("/feed.xml").content).findtext("{*}entry/{*}title").startswith("R&D ]]>")


@pytest.mark.parametrize("model", ["digest", "subscriber", "delivery", "dispatch", "publication"])
def test_the_admin_lists_searches_and_shows_each_model(admin_client, smtp, tmp_path, model):
    configure(markdown_folder=str(tmp_path))
    readers(1)
    publish("Kiln")
    row = apps.get_model("digests", model).objects.first()
    for path in ("", "?q=kiln", f"{row.pk}/change/"):
        assert admin_client.get(f"/admin/digests/{model}/{path}").status_code == 200
