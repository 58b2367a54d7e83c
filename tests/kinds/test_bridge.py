import logging

import pytest
from django.core import serializers

from radar_site.core.errors import RadarError
from sources import opml, scanning
from sources.adding import ensure_source
from sources.drafts import public_address, recognise
from sources.models import Candidate, Sighting, Source
from tests.kinds.samples import HTML, add_url, blog, rss, titles

POST = {"title": "Kiln 2 is out", "link": "https://x.com/ada/status/1"}


@pytest.fixture
def shown(caplog, command):
    """All that Radar stores for showing, exports, prints or has logged."""
    caplog.set_level(logging.DEBUG, "radar")

    def everything():
        rows = serializers.serialize("json", [*Candidate.objects.all(), *Sighting.objects.all()])
        sources = Source.objects.values_list("name", "target", "last_error", "cursor")
        printed = [command("sources", "list").output, command("export", "candidates").output]
        return " ".join([rows, str(list(sources)), opml.export(Source.objects.all()).decode(), *printed, caplog.text])

    return everything


def test_with_no_bridge_an_account_is_saved_and_skipped_and_is_not_failing(db):
    source = add_url("https://x.com/Ada")
    report = scanning.scan()
    source.refresh_from_db()
    assert (report.skipped, report.failed, source.failures) == (1, 0, 0)
    assert "RADAR_BRIDGE_URL" in source.last_error


def test_a_route_is_asked_of_the_bridge_with_its_key(site, settings, poll):
    settings.RADAR_BRIDGE_URL = f"{site.url}/hub/?key=sesame"
    site.serve("/hub/twitter/user/ada", rss(POST))
    source = ensure_source("bridge", "twitter/user/ada?limit=5&key=typed-here")
    assert titles(poll(source)) == ["Kiln 2 is out"]
    assert site.requests[0].query == {"limit": "5", "key": "sesame"}
    assert public_address(source) == "bridge:/twitter/user/ada?limit=5"


def test_the_address_is_kept_out_of_items_however_the_bridge_names_itself(site, poll, shown):
    url, host = f"{site.url}/feeds/sesame.xml", site.url.removeprefix("http://")
    posts = [
        {**POST, "link": f"{POST['link']}?utm_source={host}", "description": f"{'Words ' * 400} <img src='{url}'>"},
        {"title": f"See {url}", "link": f"{site.url}/ada/status/2#m", "description": f"Made by {host}"},
        {"title": "A relative link", "link": "sesame/3"},
        {"title": "No link at all"},
    ]
    site.serve("/feeds/sesame.xml", rss(*posts, title=f"Ada at {host}"))

    found = poll(ensure_source("bridge", url))

    assert [post.url for post in found] == ["https://x.com/ada/status/1", "https://x.com/ada/status/2"]
    assert host not in shown()
    assert "sesame" not in shown()


@pytest.mark.parametrize("fault", ["closed", "refused", "loop", 403, 404, 503, 200])
def test_no_failure_gives_the_address_away(site, settings, poll, shown, fault):
    url = f"{site.url}/feeds/sesame.xml"
    if fault == "closed":
        site.__exit__()
    elif fault == "refused":
        settings.RADAR_ALLOWED_NETWORKS = "public"
    else:
        site.serve("/feeds/sesame.xml", f"<html>{url}</html>", 301 if fault == "loop" else fault, {"Location": url})
    source = ensure_source("bridge", url)

    poll(source)

    assert source.failures == 1
    assert "127.0.0.1" not in shown()
    assert "sesame" not in shown()


@pytest.mark.parametrize("kind", ["feed", "page", "bridge"])
@pytest.mark.parametrize(
    "url", ["https://rss.app/feeds/sesame.xml", "https://my.example/?action=display&bridge=X&u=sesame"]
)
def test_a_known_bridge_is_secret_whichever_kind_was_chosen(db, shown, kind, url):
    assert ensure_source(kind, url).secret_url == url
    assert "sesame" not in shown()


def test_a_bridge_on_an_unknown_host_is_known_by_its_signature(site, db):
    url = site.serve("/sesame", rss(POST, head="<generator>RSSHub</generator>"))
    assert add_url(url).secret_url == url


def test_a_failed_attempt_to_add_one_does_not_repeat_its_address(site, settings, db):
    settings.RADAR_BRIDGE_URL = site.url
    with pytest.raises(RadarError, match=r"^The bridge doesn't know this route or feed\.$"):
        add_url(f"{site.url}/sesame")


KEY = "sesame8Kq2Zr7Xw41b"


@pytest.mark.parametrize("query", ["token=sesame", "a=1&API_KEY=sesame", "auth=sesame", f"u={KEY}", KEY])
def test_a_feed_with_a_key_in_its_query_is_private(query):
    url = f"https://paid.example/feed?{query}"
    assert (recognise(url).kind, recognise(url).secret_url) == ("private", url)


@pytest.mark.parametrize("query", ["feed=rss2", "author=ada", "keyword=kiln", f"list_id={KEY}", f"fbclid={KEY}"])
def test_an_ordinary_query_is_not_taken_for_a_key(query):
    assert recognise(f"https://blog.example/feed?{query}").kind == "feed"


@pytest.mark.parametrize(("kind", "address"), [("feed", f"/feed?key={KEY}"), ("private", f"/feed/{KEY}.xml")])
def test_a_private_feeds_key_is_kept_out_of_its_items(site, poll, shown, kind, address):
    url = site.url + address
    posts = [
        {"title": "Kiln 2", "link": f"{site.url}/kiln?p=2&key={KEY}", "description": f"<a href='{url}'>{url}</a>"},
        {"title": "Loom", "link": f"{site.url}/loom?access_token=sesame-of-its-own"},
        {"title": "A download", "link": f"{site.url}/files/{KEY}/3"},
    ]
    site.serve(address.partition("?")[0], rss(*posts, title=f"Kiln for {KEY}"))

    found = poll(ensure_source(kind, url))

    assert [post.url for post in found] == [f"{site.url}/kiln?p=2", f"{site.url}/loom"]
    assert "sesame" not in shown()


def test_a_shared_link_to_a_page_is_not_a_private_feed(site, db):
    site.serve("/", blog("a", "b", "c"), headers=HTML)
    source = add_url(f"{site.url}/?share={KEY}")
    assert (source.kind, source.target) == ("page", f"{site.url}/")


def test_an_exported_bridge_is_skipped_until_its_address_is_pasted_again(site, poll):
    url = site.serve("/sesame", rss(POST))
    ensure_source("bridge", url)
    exported = opml.export(Source.objects.all())
    Source.objects.all().delete()
    opml.import_file(exported)
    source = Source.objects.get()

    assert poll(source) == []
    assert "paste it in again" in source.last_error
    assert ensure_source("bridge", url) == source
    assert len(poll(source)) == 1
