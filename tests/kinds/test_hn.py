import pytest

from radar_site.core.errors import RadarError
from sources.adding import ensure_source
from sources.models import Source
from tests.kinds.samples import ago, titles

LATEST = "/api/v1/search_by_date"


def hit(n, title, **fields):
    url = f"https://tool{n}.example/"
    return {"objectID": str(n), "title": title, "url": url, "points": 3, "created_at": ago(hours=n), **fields}


def test_every_page_is_read_and_the_next_poll_starts_near_the_last(service, poll):
    pages = [[hit(1, "An MCP server", num_comments=7)], [hit(2, "MCP clients")]]
    service.route(LATEST, lambda asked: (200, {}, {"hits": pages[int(asked.query["page"])], "nbPages": 2}))
    source = ensure_source("hn", "MCP")

    found = poll(source)
    poll(source)

    assert titles(found) == ["An MCP server", "MCP clients"]
    assert found[0].facts == {"points": 3, "comments": 7}
    first, _, later, _ = (int(asked.query["numericFilters"].partition(">")[2]) for asked in service.requests)
    assert later - first > 6 * 24 * 3600


def test_points_are_filtered_here_so_a_story_arrives_once_it_has_them(service, poll):
    story = hit(1, "Kiln", points=20)
    service.route(LATEST, lambda asked: (200, {}, {"hits": [story], "nbPages": 1}))
    source = ensure_source("hn", "tag:show_hn points:>20")

    assert poll(source) == []
    story["points"] = 21
    assert titles(poll(source)) == ["Kiln"]
    assert service.requests[0].query["tags"] == "show_hn"
    assert "points" not in str(service.requests[0].query)


def test_a_search_is_put_as_the_service_understands_it(service, poll):
    service.serve(LATEST, {"hits": [hit(1, "Kiln glaze", points=20), hit(2, "Kiln glaze, too", points=19)]})
    assert titles(poll(ensure_source("hn", "kiln AND glaze tag:show_hn tag:launch_hn points:20"))) == ["Kiln glaze"]
    query = service.requests[0].query
    assert (query["query"], query["tags"]) == ("kiln glaze", "(show_hn,launch_hn)")
    with pytest.raises(RadarError, match="no OR"):
        ensure_source("hn", "kiln OR loom")


def test_a_typo_match_of_a_short_word_is_left_out(service, poll):
    service.serve(LATEST, {"hits": [hit(1, "Ship your MVP"), hit(2, "Why MCPs fail")]})
    assert titles(poll(ensure_source("hn", "MCP"))) == ["Why MCPs fail"]


def test_a_text_post_links_to_its_discussion(service, poll):
    service.serve(LATEST, {"hits": [hit(5, "Ask HN: Kiln?", url=None, story_text="<p>It&#x27;s new</p>")]})
    [post] = poll(ensure_source("hn", "kiln"))
    assert (post.url, post.summary) == ("https://news.ycombinator.com/item?id=5", "It's new")


def test_a_link_submitted_twice_is_one_candidate(service, poll):
    again = hit(2, "Kiln, again", url="https://tool1.example/?utm_source=hn", points=90)
    service.serve(LATEST, {"hits": [hit(1, "Kiln"), again]})
    assert titles(poll(ensure_source("hn", "kiln"))) == ["Kiln, again"]


@pytest.mark.parametrize("kind", ["hn", "github_search"])
def test_a_gap_first_finds_established_tools_and_then_only_new_ones(service, poll, kind):
    old = ago(days=900)
    repository = {"full_name": "acme/kiln", "html_url": "https://github.com/acme/kiln", "created_at": old}
    service.serve("/api/v1/search", {"hits": [hit(1, "Kiln", created_at=old)], "nbPages": 9})
    service.serve(LATEST, {"hits": []})
    service.serve("/search/repositories", {"items": [repository]})
    source = ensure_source(kind, "kiln", origin=Source.Origin.GAP)

    [found] = poll(source)
    poll(source)

    assert found.state == "new"
    assert ["created" in str(asked.query) for asked in service.requests] == [False, True]
