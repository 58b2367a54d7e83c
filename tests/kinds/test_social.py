"""Google News, YouTube, Mastodon, Bluesky and Reddit."""

import pytest

from sources.adding import ensure_source
from tests.kinds.samples import HTML, rss, titles

CHANNEL = "UC" + "a" * 22


def test_google_news_loses_the_publishers_suffix_and_its_repeats(service, poll):
    def article(n, publisher):
        source = f'<source url="https://{n}.example">{publisher}</source>'
        link = f"https://news.google.com/rss/articles/CBM{n}"
        return {"title": f"Kiln - a review - {publisher}", "link": link, "description": "Kiln", "raw": source}

    service.serve("/rss/search", rss(article(1, "Daily"), article(2, "Daily"), article(3, "Weekly")))

    found = poll(ensure_source("google_news", "https://news.google.com/search?q=kiln&ceid=DE:de"))

    assert [(row.title, row.summary, row.facts["publisher"]) for row in found] == [
        ("Kiln - a review", "", "Daily"),
        ("Kiln - a review", "", "Weekly"),
    ]
    assert service.requests[0].query == {"q": "when:7d kiln", "hl": "de", "gl": "DE", "ceid": "DE:de"}


@pytest.mark.parametrize("status", [404, 410, 500])
def test_a_youtube_channel_stays_on_through_errors_and_recovers(service, poll, status):
    service.serve("/feeds/videos.xml", "", status)
    source = ensure_source("youtube", CHANNEL)
    poll(source)
    assert source.enabled
    assert "keeps trying" in source.last_error

    service.serve("/feeds/videos.xml", rss({"title": "Kiln tour", "link": "https://www.youtube.com/watch?v=abc"}))
    assert [video.kind for video in poll(source)] == ["video"]
    assert service.requests[-1].query == {"channel_id": CHANNEL}


def test_a_mastodon_post_is_titled_by_its_words_and_knows_the_repository_that_it_names(service, poll):
    link = '<a href="x"><span class="invisible">https://</span><span>github.com/acme/ki</span><span>ln</span></a>'
    posts = [{"link": "https://toot.example/@ada/1", "description": f"<p>Kiln is out {link}.</p>"}]
    service.serve("/@ada.rss", rss(*posts, {"link": "https://toot.example/@ada/2"}))

    [post] = poll(ensure_source("mastodon", f"{service.url}/@ada"))

    assert post.title.startswith("Kiln is out")
    assert post.facts == {"repo": "acme/kiln"}


def test_a_link_that_bluesky_cut_short_names_no_repository(service, poll):
    post = {"link": "https://bsky.app/profile/ada.example/post/1", "description": "See github.com/acme/kiln-ser..."}
    service.serve("/profile/ada.example/rss", rss(post))
    assert [found.facts for found in poll(ensure_source("bluesky", "@Ada.example"))] == [{}]


def test_a_hidden_bluesky_profile_says_so(service, poll):
    service.serve("/profile/ada.example/rss", "", 403)
    source = ensure_source("bluesky", "ada.example")
    poll(source)
    assert "hidden" in source.last_error


def test_a_reddit_link_post_stands_for_its_link_and_a_text_post_for_itself(service, poll):
    def post(n, link):
        words = f'<div class="md"><p>Words {n}</p></div> submitted by ada <a href="{link}">[link]</a>'
        return {
            "title": f"Post {n}",
            "link": f"https://www.reddit.com/r/tools/comments/{n}/post/",
            "description": words,
        }

    posts = post(1, "https://github.com/acme/kiln"), post(2, "https://i.redd.it/cat.png")
    service.serve("/r/tools/top/.rss", rss(*posts, post(3, "https://github.com/acme/kiln/")))

    found = poll(ensure_source("reddit", "https://old.reddit.com/r/Tools/top/?t=day"))

    assert titles(found) == ["Post 1", "Post 2"]
    assert [(row.url, row.summary) for row in found] == [
        ("https://github.com/acme/kiln", "Words 1"),
        ("https://www.reddit.com/r/tools/comments/2/post/", "Words 2"),
    ]
    assert service.requests[0].query == {"t": "day"}


@pytest.mark.parametrize("status", [200, 403, 404])
def test_reddits_closed_feeds_are_explained(service, poll, status):
    service.serve("/r/tools/.rss", "<html>Log in</html>", status, HTML)
    source = ensure_source("reddit", "tools")
    poll(source)
    assert "closed its feeds" in source.last_error
