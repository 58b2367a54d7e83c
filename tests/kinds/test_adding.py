from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core import killswitch
from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from sources import opml
from sources.adding import ensure_source
from sources.discovery import discover
from sources.drafts import draft, public_address, recognise
from sources.kinds import KINDS, youtube
from sources.models import Candidate, Source
from tests.atom import atom
from tests.kinds.samples import HTML, add_url, blog, rss, sitemap, titles

CHANNEL = "UC" + "a" * 22
FEED = atom(("Kiln 2 is out", "https://kiln.example/2", "Hotter."), title="Kiln news")
ADDRESSES = {
    "kiln.example/feed.xml": ("feed", "https://kiln.example/feed.xml"),
    " <feed://kiln.example/rss> ": ("feed", "http://kiln.example/rss"),
    "github.com/Acme/Kiln.git": ("github_releases", "acme/kiln"),
    "https://github.com/acme/kiln/releases.atom": ("github_releases", "acme/kiln"),
    "https://github.com/acme/kiln.xml": ("github_releases", "acme/kiln.xml"),
    "https://github.com/acme/kiln/commits/main.atom": ("feed", "https://github.com/acme/kiln/commits/main.atom"),
    "https://github.com/blog.atom": ("feed", "https://github.com/blog.atom"),
    "https://github.com/topics/mcp-server": ("github_search", "topic:mcp-server"),
    "https://github.com/acme": ("github_search", "user:acme"),
    "https://hn.algolia.com/?q=tool+use": ("hn", "tool use"),
    "https://news.ycombinator.com/show": ("hn", "tag:show_hn"),
    "https://registry.modelcontextprotocol.io/": ("mcp_registry", ""),
    "https://huggingface.co/papers": ("hf_papers", ""),
    "https://huggingface.co/acme": ("hf_models", "author:acme"),
    "https://huggingface.co/models?pipeline_tag=robotics&library=gguf": ("hf_models", "task:robotics tag:gguf"),
    "https://huggingface.co/blog/feed.xml": ("feed", "https://huggingface.co/blog/feed.xml"),
    "https://arxiv.org/list/cs.CL/recent": ("arxiv", "cat:cs.CL"),
    "https://export.arxiv.org/rss/cs.CL": ("feed", "https://export.arxiv.org/rss/cs.CL"),
    "https://news.google.com/rss/search?q=kiln&ceid=US:en": ("google_news", "kiln"),
    f"https://m.youtube.com/channel/{CHANNEL}/videos": ("youtube", CHANNEL),
    "https://www.youtube.com/playlist?list=PL0123456789ab": ("youtube", "PL0123456789ab"),
    "@ada@toot.example": ("mastodon", "https://toot.example/@ada"),
    "https://other.example/@ada@toot.example": ("mastodon", "https://toot.example/@ada"),
    "https://medium.com/feed/@ada": ("feed", "https://medium.com/feed/@ada"),
    "https://bsky.app/profile/Ada.example": ("bluesky", "ada.example"),
    "https://www.reddit.com/r/Tools/top/.rss?t=day": ("reddit", "r/tools/top?t=day"),
    "https://kiln.example/sitemap_index.xml": ("sitemap", "https://kiln.example/sitemap_index.xml"),
    "https://twitter.com/Ada": ("bridge", "/twitter/user/ada"),
    "https://knitter.example/rss": ("feed", "https://knitter.example/rss"),
    "private:private-1a2b3c4d": ("private", "private-1a2b3c4d"),
    "acme/kiln": ("github_releases", "acme/kiln"),
    "r/Tools": ("reddit", "r/tools"),
    "@ada.example": ("bluesky", "ada.example"),
    "ada.bsky.social": ("bluesky", "ada.bsky.social"),
    "https://arxiv.org/list/cs/new": ("arxiv", "cat:cs.*"),
    "imap:News/Tools": ("imap", "News/Tools"),
}


@pytest.mark.parametrize(("url", "expected"), ADDRESSES.items())
def test_an_address_is_known_by_its_form_and_so_is_the_one_shown_for_it(url, expected):
    source = recognise(url)
    again = recognise(public_address(source))
    assert (source.kind, source.target) == (again.kind, again.target) == expected


def test_every_kind_survives_an_opml_export(db):
    for kind, target in [*ADDRESSES.values(), ("page", "https://kiln.example/blog"), ("hf_papers", "5")]:
        ensure_source(kind, target)
    before, exported = set(Source.objects.values_list("kind", "target")), opml.export(Source.objects.all())
    Source.objects.all().delete()
    opml.import_file(exported)
    assert set(Source.objects.values_list("kind", "target")) == before
    assert {kind for kind, _ in before} == set(KINDS)


@pytest.mark.parametrize("kind", KINDS)
@given(
    start=st.sampled_from(["", "@", "https://", "bridge:", *ADDRESSES]), rest=st.text('a/?#@:[]% &="(.é\0', max_size=8)
)
def test_whatever_is_typed_gives_a_settled_target_or_a_plain_error(kind, start, rest):
    with suppress(RadarError):
        recognise(start + rest)
    try:
        source = draft(kind, start + rest)
    except RadarError:
        return
    assert draft(source.kind, source.target).target == source.target
    assert "\0" not in source.target + public_address(source)


@pytest.mark.parametrize("kind", ["page", "sitemap"])
def test_a_login_and_a_key_stay_out_of_the_public_address(db, kind):
    source = ensure_source(kind, "https://ada:sesame@kiln.example/@news/list?a=b%20c&token=sesame")
    assert (source.kind, public_address(source)) == (kind, "https://kiln.example/@news/list?a=b%20c")


def test_a_name_is_never_made_from_an_address(site, db):
    source = add_url(site.serve("/sesame", rss({"title": "Kiln", "link": "https://kiln.example/2"}, title="")))
    assert source.name == ""
    assert "sesame" not in str(source)


def test_a_feed_is_named_by_its_title_and_adding_it_twice_keeps_one(site, db):
    moved = site.serve("/old", status=301, headers={"Location": site.serve("/feed", FEED)})
    source = add_url(moved)
    assert (source.kind, source.name, source.target) == ("feed", "Kiln news", f"{site.url}/feed")
    assert add_url(source.target) == source
    assert not Candidate.objects.exists()


@pytest.mark.parametrize(
    ("head", "path"),
    [
        ('<link rel="alternate" type="application/rss+xml" href="/comments/feed"><link rel=alternate '
         'type="Application/Atom+XML" href="../syndicate">', "/syndicate"),
        ('<link rel="alternate" type="application/rss+xml" href="/gone"><a href="/news.rss">RSS</a>', "/news.rss"),
        ("", "/blog/index.xml"),
        ("", "/feed"),
    ],
)  # fmt: skip
def test_a_home_page_leads_to_the_feed_that_it_names_links_to_or_keeps_in_a_usual_place(site, db, head, path):
    site.serve("/comments/feed", FEED)
    feed = site.serve(path, FEED)
    found = discover(site.serve("/blog/", blog("a", "b", "c", head=head), headers=HTML))
    assert (found.source.kind, found.source.target, titles(found.items)) == ("feed", feed, ["Kiln 2 is out"])
    assert not Source.objects.exists()


def test_a_page_that_names_a_services_feed_becomes_that_kind(service):
    service.serve("/feeds/videos.xml", "", 404)
    link = f'<link rel="alternate" type="application/rss+xml" href="https://www.youtube.com/feeds/videos.xml?channel_id={CHANNEL}">'
    found = discover(service.serve("/@kiln", blog(head=link), headers=HTML))
    assert (found.source.kind, found.source.target) == ("youtube", CHANNEL)
    assert "keeps trying" in found.note


def test_a_videos_page_names_its_own_channel_among_others():
    page = f'"channelId":"UC{"b" * 22}","externalChannelId":"{CHANNEL}"'.encode()
    assert youtube.channel_on(Reply("https://www.youtube.com/watch?v=x", body=page)) == CHANNEL
    assert youtube.channel_on(Reply("https://kiln.example/", body=page)) is None
    with pytest.raises(RadarError, match="Copy channel ID"):
        youtube.channel_on(Reply("https://consent.youtube.com/m", body=b"<html>"))


def test_a_site_with_no_feed_or_an_empty_one_is_followed_as_a_page(site, db):
    site.serve("/feed", rss())
    found = discover(site.serve("/", blog("a", "b", "c"), headers=HTML))
    assert (found.source.kind, found.source.name, len(found.items)) == ("page", "Kiln blog", 3)


def test_a_page_drawn_by_script_falls_back_to_the_sitemap_that_robots_txt_names(site, db):
    posts = site.serve("/posts", sitemap("https://kiln.example/kiln-2"))
    index = site.serve("/map", f"<sitemapindex><sitemap><loc>{posts}</loc></sitemap></sitemapindex>")
    site.serve("/robots.txt", f"User-agent: *\r\nSitemap: {index}\r\n")
    found = discover(site.serve("/", '<div id="app"></div>', headers=HTML))
    assert (found.source.kind, found.source.target, titles(found.items)) == ("sitemap", index, ["Kiln 2"])


@pytest.mark.parametrize(
    ("body", "status", "words"),
    [
        ("<html>Hello</html>", 200, "No feed, sitemap"),
        (bytes(range(256)), 200, "No feed, sitemap"),
        ("", 404, "Nothing is at this address"),
        (rss(*[{"title": "x"}] * 5001), 200, "limit is 5,000"),
    ],
    ids=["page", "binary", "missing", "huge"],
)
def test_when_nothing_can_be_followed_the_reason_is_given_and_nothing_is_saved(site, db, body, status, words):
    with pytest.raises(RadarError, match=words):
        add_url(site.serve("/", body, status))
    assert not Source.objects.exists()


def test_a_mistyped_repository_is_not_saved(service):
    with pytest.raises(RadarError, match="no such repository"):
        add_url("https://github.com/acme/klin")


def test_the_kill_switch_stops_discovery(site, db):
    killswitch.stop()
    with pytest.raises(killswitch.Stopped):
        add_url(site.serve("/feed", FEED))
    assert site.requests == []


def test_the_command_follows_a_feed_on_an_allowed_network(site, command):
    assert "Kiln news" in command("sources", "add", site.serve("/feed", FEED)).output
    assert Source.objects.get().kind == "feed"
