import time
from xml.sax.saxutils import escape

import pytest

from radar_site.core.errors import RadarError
from sources import scanning
from sources.adding import ensure_source
from sources.models import Source
from tests.kinds.samples import ago, titles
from tests.loopback import Site

RELEASES = "/repos/acme/kiln/releases"


@pytest.fixture
def token(settings):
    settings.RADAR_GITHUB_TOKEN = "ghp_for_tests"


@pytest.fixture
def kiln(service):
    return ensure_source("github_releases", "Acme/Kiln", origin=Source.Origin.STACK)


def release(tag, **fields):
    url = f"https://github.com/acme/kiln/releases/tag/{tag}"
    return {"tag_name": tag, "name": None, "body": None, "html_url": url, "published_at": ago(hours=1), **fields}


def feed(tag, title, notes):
    return (
        f'<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>tag:github.com,2008:Repository/1/{tag}</id>'
        f'<updated>{ago(hours=1)}</updated><link href="https://github.com/acme/kiln/releases/tag/{tag}"/>'
        f'<title>{title}</title><content type="html">{escape(notes)}</content></entry></feed>'
    )


def repository(name, **fields):
    return {"full_name": name, "html_url": f"https://github.com/{name}", "created_at": ago(days=60), **fields}


def test_with_a_token_releases_come_from_the_api_without_drafts(service, poll, token, kiln):
    notes = "## Breaking\r\n- `fire` is gone"
    service.serve(RELEASES, [release("v3", draft=True), release("v2.0.0", name="Hotter", body=notes), release("v1")])

    new, old = poll(kiln)

    assert (new.kind, new.title, new.body) == ("release", "kiln v2.0.0: Hotter", "## Breaking\n- `fire` is gone")
    assert new.facts == {"repo": "acme/kiln", "version": "v2.0.0", "prerelease": False}
    assert old.title == "kiln v1"
    assert service.requests[0].headers["Authorization"] == "Bearer ghp_for_tests"


def test_without_a_token_the_feed_gives_the_tag_and_the_notes_line_by_line(service, poll, kiln):
    notes = "<h2>Breaking</h2><ul><li>Removed <code>fire_all</code></li><li>Faster</li></ul>"
    service.serve("/acme/kiln/releases.atom", feed("cli/v2.0.0-rc1", "Winter", notes))

    [found] = poll(kiln)

    assert found.facts == {"repo": "acme/kiln", "version": "cli/v2.0.0-rc1", "prerelease": True}
    assert found.body.splitlines() == ["## Breaking", "", "- Removed `fire_all`", "- Faster"]


def test_adding_a_token_does_not_repeat_releases(service, poll, kiln, settings):
    service.serve("/acme/kiln/releases.atom", feed("v2", "v2", "No content."))
    service.serve(RELEASES, [release("v2")])
    assert [found.body for found in poll(kiln)] == [""]
    settings.RADAR_GITHUB_TOKEN = "ghp_for_tests"
    assert poll(kiln) == []
    assert kiln.last_error == ""


def test_after_a_long_sleep_releases_are_read_back_to_the_last_poll(service, poll, token, kiln):
    Source.objects.update(cursor={"read": ago(days=30)})
    pages = {"1": [release("v3")], "2": [release("v2"), release("v1", published_at=ago(days=40))]}

    def answer(asked):
        page = asked.query.get("page", "1")
        return 200, {"Link": f'<{service.url}{RELEASES}?page={int(page) + 1}>; rel="next"'}, pages[page]

    service.route(RELEASES, answer)
    assert titles(poll(kiln)) == ["kiln v3", "kiln v2", "kiln v1"]
    assert kiln.last_error == ""


def test_the_token_never_follows_a_next_link_to_another_host(service, poll, token):
    with Site() as other:
        link = {"Link": f'<{other.url}/page2>; rel="next"'}
        service.serve("/search/repositories", {"items": [repository("acme/kiln")]}, headers=link)
        assert len(poll(ensure_source("github_search", "kiln"))) == 1
        assert other.requests == []


@pytest.mark.parametrize(
    ("status", "body", "words"),
    [
        (401, {"message": "Bad credentials"}, "refused RADAR_GITHUB_TOKEN"),
        (404, {"message": "Not Found"}, "no such repository"),
        (403, {"message": "You have exceeded a secondary rate limit"}, "rate limit"),
        (422, {"errors": [{"message": "No such user"}]}, "No such user"),
        (422, "<html>", "refused the search"),
    ],
)
def test_errors_are_told_in_plain_words(service, poll, token, kiln, status, body, words):
    service.serve(RELEASES, body, status)
    poll(kiln)
    assert words in kiln.last_error


@pytest.mark.parametrize("headers", [{"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": time.time() + 3000}, {}])
def test_once_throttled_no_other_repository_is_asked_for(service, token, kiln, headers):
    ensure_source("github_releases", "acme/loom")
    for name in ("kiln", "loom"):
        service.serve(f"/repos/acme/{name}/releases", {"message": "API rate limit exceeded"}, 403, headers)
    scanning.scan()
    assert len(service.requests) == 1


def test_a_repository_is_news_when_it_first_makes_the_list(service, poll):
    found = [repository("acme/old")]
    service.route("/search/repositories", lambda asked: (200, {}, {"items": found}))
    source = ensure_source("github_search", "topic:mcp stars:>50")
    assert [candidate.state for candidate in poll(source)] == ["archived"]

    licence = {"spdx_id": "MIT"}
    found.append(repository("acme/kiln", description="Fires builds. Fast.", stargazers_count=51, license=licence))
    [risen] = poll(source)

    assert (risen.state, risen.title) == ("new", "acme/kiln: Fires builds")
    assert (risen.facts["stars"], risen.facts["license"]) == (51, "MIT")
    assert service.requests[0].query["q"].count("stars:") == 1


def test_a_search_that_timed_out_is_not_a_quiet_day(service, poll):
    service.serve("/search/repositories", {"items": [], "incomplete_results": True})
    source = ensure_source("github_search", "kiln")
    poll(source)
    assert "ran out of time" in source.last_error


@pytest.mark.parametrize("query", ["", "word " * 60, " OR ".join("abcdefg")])
def test_a_search_that_github_would_refuse_is_refused_at_once(db, query):
    with pytest.raises(RadarError, match="GitHub"):
        ensure_source("github_search", query)
