"""Whatever is done to a good input, each reader gives something fit to store, or refuses in plain words."""

import json
from contextlib import suppress
from datetime import UTC

import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core.errors import RadarError
from radar_site.core.fetch import Reply
from radar_site.core.fetch.target import parse
from sources import opml
from sources.feeds.dates import read_date
from sources.identity import candidate_key, thing_at, web_link, without_tracking
from sources.kinds import KINDS
from sources.kinds.imap import addresses, newsletter
from sources.models import Source
from sources.store import cite, store
from tests.kinds.samples import blog, letter, sitemap, story
from tests.sources.feeds import GOOD, LINK, URL, WHEN, atom, item, rss

pytestmark = pytest.mark.django_db

SYNTAX = (
    r"""< > </ /> & &# &#0; &#xD800; &#1114112; &amp; &nbsp; " ' = <![CDATA[ ]]> <!-- --> <? <!DOCTYPE <br> <item> """
    r"""</item> <entry> </title> <link/> xmlns="" xml:base="//[" a:b [ ] { } , : \ \u0000 \ud800 null 1e999 """
    r"""% %00 %ff // @ # ? . .. xn-- :99999 http://[ ℀ ％ ² ١ ß =?x? 0 99 9999999999 + - GMT Z T"""
)
JUNK = st.binary(max_size=4) | st.sampled_from([*SYNTAX.split(), " ", "\n", "\n\n", "\0", "\ufeff"]).map(str.encode)


@st.composite
def damaged(draw, *samples):
    data, chance = draw(st.sampled_from(samples)), draw(st.randoms(use_true_random=True))
    data = data.encode() if isinstance(data, str) else data
    for junk in draw(st.lists(JUNK, min_size=1, max_size=5)):
        at = chance.randint(0, len(data))
        data = data[:at] + junk + data[at + chance.choice([0, 0, 1, 5, 30]) :]
    return data


def as_text(data):
    return data.decode(errors="ignore")


def check_kind(kind, body):
    with suppress(RadarError):
        citations = cite(None, KINDS[kind].read(Source(target=URL), Reply(URL, body=body)).items)
        for one in citations:
            assert one.item.url.lower().startswith(("http://", "https://"))
            assert "\n" not in one.item.title
        assert len(store(citations).keys) == len(citations)


FEEDS = (
    rss(item("R&amp;D", "/1?a=b#c", f"<guid>1</guid><pubDate>{WHEN}</pubDate>"), GOOD, head=f"<link>{URL}</link>"),
    b'<?xml version="1.0" encoding="utf-8"?><!DOCTYPE rss [<!ENTITY a "b">]>' + rss(item("<![CDATA[&a;]]>", LINK)),
    atom('<link href="1"/><content type="xhtml"><p>A <b>B</b></p></content>', attributes=f'xml:base="{URL}"'),
    json.dumps({"title": "A", "home_page_url": URL, "items": [{"id": 1, "url": "/1", "content_html": "<p>A</p>"}]}),
)


@given(damaged(*FEEDS))
def test_feeds(body):
    check_kind("feed", body)


@given(
    damaged(sitemap(f"{LINK}/a-post", "/b.html"), f"<sitemapindex><sitemap><loc>{URL}</loc></sitemap></sitemapindex>")
)
def test_sitemaps(body):
    check_kind("sitemap", body)


@given(damaged(blog("kiln", "loom", head=f'<meta charset="utf-8"><base href="{URL}">')))
def test_pages(body):
    check_kind("page", body)


@given(damaged(letter(story(f"{LINK}?to=https%3A//b.example/a")), letter(f"Kiln fires builds\n{LINK}", "plain")))
def test_newsletters(message):
    for link in newsletter.split(message).links:
        assert link.url.startswith(("http://", "https://"))
        with suppress(ValueError):  # `tracking` passes over a link that is no address.
            assert "?" not in (addresses.public_form(addresses.unwrapped(link.url), knows_reader=True) or "")


@given(
    damaged(
        f'<opml><body><outline text="A"><outline text="B" xmlUrl="{URL}"/></outline></body></opml>',
        '<outline radarKind="page" radarTarget="https://a.example/" radarSelector="h2 a"/>',
        "<outline xmlUrl='https://www.youtube.com/feeds/videos.xml?channel_id=UC0123456789012345678901'/>",
    )
)
def test_opml_files(data):
    Source.objects.all().delete()
    with suppress(RadarError):
        opml.import_file(data)
        assert opml.import_file(data).added == 0
        assert opml.export(Source.objects.all()).startswith(b"<?xml")


@given(damaged("Wed, 02 Sep 2026 10:00:00 +0200", "2026-09-02T10:00:00.5-07:00", "1788343200", "Sep 2, 2026 10 AM EST"))
def test_dates(data):
    date = read_date(as_text(data))
    assert date is None or date.tzinfo == UTC


@given(
    damaged(
        "https://me:pw@www.a.example:8080/a/../b%2Fc?utm_id=1&d=e#f",
        "https://github.com/acme/kiln/releases/tag/v1",
        "https://www.google.com/url?q=https%3A%2F%2Fyoutu.be%2Fa",
        "http://[::1]/xn--bcher-kva",
    )
)
def test_links(data):
    if url := web_link(as_text(data), URL):
        assert web_link(url) == url
        assert candidate_key(thing_at(without_tracking(url))) == candidate_key(thing_at(url))
        with suppress(RadarError):
            assert parse(url).path.isascii()
