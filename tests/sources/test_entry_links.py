import json

import pytest

from tests.sources.feeds import GOOD, LINK, atom, item, read, rss, titles


@pytest.mark.parametrize(
    ("feed", "url"),
    [
        (rss(item("A", "\n https://b.example/p?a=1&b=2&copy=3 ")), "https://b.example/p?a=1&b=2&copy=3"),
        (rss(item("A", "<![CDATA[https://b.example/p?a=1&amp;b=2]]>")), "https://b.example/p?a=1&b=2"),
        (rss(item("A", "../one")), "https://blog.example/one"),
        (rss(item("A", "//b.example/one")), "https://b.example/one"),
        (rss(item("A", "/one"), head="<link>https://home.example/</link>"), "https://home.example/one"),
        (rss(item("A", "", f"<guid>{LINK}</guid>")), LINK),
        (rss(item("A", "", f'<guid isPermaLink="false">{LINK}</guid>')), LINK),
        (rss(item("A", "", f'<guid>7</guid><enclosure url="{LINK}.mp3"/>')), f"{LINK}.mp3"),
        (rss(item("A", "javascript:alert(1)", f"<guid>{LINK}</guid>")), LINK),
        (atom('<link xml:base="b/" href="c"/>', attributes='xml:base="/a/"'), "https://blog.example/a/b/c"),
        (atom(f'<link type="application/pdf" href="/1.pdf"/><link type="text/html" href="{LINK}"/>'), LINK),
        (atom(f'<link rel="http://www.iana.org/assignments/relation/alternate" href="{LINK}"/>'), LINK),
        (atom(f'<link rel="self" href="/1.atom"/><link rel="related" href="{LINK}"/>'), LINK),
        (atom(f'<title>A</title><content src="{LINK}"/>'), LINK),
        (atom('<link rel="self" href="s"/><link xml:base="/" href="1"/>'), LINK),
        (rss(f'<item><link xmlns="http://www.w3.org/2005/Atom" href="/amp"/><link>{LINK}</link></item>'), LINK),
        (rss(item("A", f'<a href="{LINK}">Read</a>')), LINK),
        (rss(item("A", "blog.example/1")), LINK),
        (rss(item("A", "?p=1")), "https://blog.example/?p=1"),
        (rss(item("A", "<![CDATA[/?a&#38;b&amp;amp;c]]>")), "https://blog.example/?a&b&c"),
        (rss(item("A", "1", "<br>")).replace(b"<channel", b'<channel xml:base="/"'), LINK),
        (rss(f"<item><guid>{LINK}?a&amp;b</guid><br></item>"), f"{LINK}?a&b"),
        (json.dumps({"title": "", "items": [{"attachments": [{"url": LINK}]}]}).encode(), LINK),
    ],
)
def test_an_entry_gets_its_own_absolute_link(feed, url):
    assert [entry.url for entry in read(feed)] == [url]


@pytest.mark.parametrize(
    "link", ["javascript:alert(1)", " JaVa\tScript:x", "data:text/html,x", "http://[", "http://a:b"]
)
def test_an_entry_whose_link_is_not_for_the_web_is_left_out(link):
    assert titles(rss(item("Bad", link), GOOD)) == ["Good"]


def test_entries_without_links_stay_apart_and_keep_a_private_feed_private():
    one, two = read(rss(item("One", ""), item("Two", "")), url="https://me:pw@blog.example/t0ken/feed?key=k")
    assert one.url != two.url
    assert one.url.startswith("https://blog.example/#")
