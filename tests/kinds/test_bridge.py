import logging

import pytest
from django.core import serializers

from radar_site.core.errors import RadarError
from sources import opml, scanning
from sources.adding import add_url, ensure_source, public_address
from sources.models import Candidate, Sighting, Source
from tests.kinds.samples import rss, titles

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
