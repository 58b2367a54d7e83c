import gzip
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core import limits
from sources.feeds import read_feed
from sources.values import Unreadable
from tests.sources.feeds import GOOD, LINK, URL, WHEN, atom, item, read, rss, titles

FORMATS = {
    "rss": rss(item("Kiln", LINK, "<description>Fires</description><pubDate>Wed, 02 Sep 2026 10:00:00 GMT</pubDate>")),
    "atom": atom(
        f'<title>Kiln</title><link rel="replies" href="/r"/><link href="{LINK}"/><summary>Fires</summary>'
        "<updated>2026-12-01T00:00:00Z</updated><published>2026-09-02T12:00:00+02:00</published>"
        "<source><title>Elsewhere</title></source>"
    ),
    "rdf": (
        '<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/" '
        'xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>News</title></channel>'
        f"{item('Kiln', LINK, '<description>Fires</description><dc:date>2026-09-02T10:00Z</dc:date>')}</rdf:RDF>"
    ).encode(),
    "json": json.dumps(
        {
            "title": "News",
            "items": [
                None,
                {"id": 1, "url": LINK, "title": "Kiln", "content_text": "Fires", "date_published": str(WHEN)},
            ],
        }
    ).encode(),
}
DAMAGE = {
    "none": lambda data: data,
    "byte order mark": lambda data: b"\xef\xbb\xbf" + data,
    "utf-16": lambda data: data.decode().encode("utf-16"),
    "a .gz file": gzip.compress,
    "blank lines": lambda data: b"\n\n" + data + b"\n",
    "control character": lambda data: data.replace(b"Fires", b"Fi\x08res"),
}
XML_DAMAGE = {
    "a server's warning": lambda data: b"<br /><b>Warning</b>: oops\n" + data + b"<script>track()</script>",
    "document type": lambda data: b'<!DOCTYPE rss SYSTEM "http://127.0.0.1:1/rss.dtd">' + data,
    "unclosed tag": lambda data: data.replace(b"Fires", b"Fires<br>"),
    "undeclared prefix": lambda data: data.replace(b"<title>Kiln", b"<x:y>z</x:y><title>Kiln"),
    "capitals": lambda data: data.replace(b"item>", b"Item>").replace(b"channel>", b"Channel>"),
    "no end": lambda data: data.rpartition(b"</")[0],
}


@pytest.mark.parametrize(
    ("format", "damage"),
    [(format, damage) for format in FORMATS for damage in (DAMAGE if format == "json" else DAMAGE | XML_DAMAGE)],
)
def test_every_format_reads_alike_however_it_is_damaged(format, damage):
    page = read_feed((DAMAGE | XML_DAMAGE)[damage](FORMATS[format]), URL)
    assert page.title == "News"
    assert [(one.title, one.url, one.summary, one.published) for one in page.items] == [("Kiln", LINK, "Fires", WHEN)]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("R&D at AT&T", "R&D at AT&T"),
        ("Q&A; and more", "Q&A; and more"),
        ("a < b, and I <3 it", "a < b, and I <3 it"),
        ("Box<T> in Rust", "Box<T> in Rust"),
        ("Vec&lt;T&gt; beats &lt;table&gt;", "Vec<T> beats <table>"),
        ("The &lt;b&gt; and &lt;br&gt; elements", "The <b> and <br> elements"),
        ("&lt;b&gt;&lt;i&gt;Bold&lt;/i&gt;&lt;/b&gt; move", "Bold move"),
        ("One&lt;br&gt;two", "One two"),
        ("&lt;p&gt;One&lt;/p&gt;&lt;p&gt;two&lt;/p&gt;", "One two"),
        ("\ufeffHidden\u200b marks", "Hidden marks"),
        ("A <em>real</em> tag", "A real tag"),
        ("What&amp;#39;s &amp;amp;quot;new&amp;amp;quot;", 'What\'s "new"'),
        ("<![CDATA[Fish &amp; chips &#8212; R&D]]>", "Fish & chips — R&D"),
        ("&lt;![CDATA[Wrapped]]&gt;", "Wrapped"),
        ("Caf&eacute;&nbsp;open&hellip;", "Café open…"),
        ("It&#146;s here&#8;&#0;", "It’s here"),
        ("&#55357;&#56960; Launch", "🚀 Launch"),
        ("?a=1&amp;copy=2", "?a=1&copy=2"),
        ("\n  Two\n\tlines \u202e", "Two lines"),
    ],
)
def test_a_title_reads_as_its_author_meant(written, meant):
    assert titles(rss(item(written, LINK), GOOD)) == [meant, "Good"]


@pytest.mark.parametrize(
    ("title", "meant"),
    [
        ("<title>Use &lt;b&gt;x&lt;/b&gt;</title>", "Use <b>x</b>"),
        ('<title type="html">&lt;code&gt;Vec&amp;lt;T&amp;gt;&lt;/code&gt;</title>', "Vec<T>"),
        ('<title type="xhtml"><div xmlns="http://www.w3.org/1999/xhtml">A <b>B</b></div></title>', "A B"),
    ],
)
def test_an_atom_title_follows_its_type(title, meant):
    assert titles(atom(f'{title}<link href="{LINK}"/>')) == [meant]


@given(st.text("abcé火 &<>\"'=", min_size=1).filter(str.strip))
def test_the_lenient_reader_agrees_with_the_strict_one(title):
    feed = rss(item(escape(title), LINK))
    assert titles(feed) == titles(b"junk" + feed.replace(b"</item>", b"<br></item>")) == [" ".join(title.split())]


@pytest.mark.parametrize(
    ("title", "encoding", "declared", "charset"),
    [
        ("Café – “déjà”", "cp1252", "", None),
        ("Café – “déjà”", "cp1252", "iso-8859-1", None),
        ("Café – “déjà”", "utf-16", "utf-8", "utf-8"),
        ("Café – “déjà”", "utf-8", "iso-8859-1", "iso-8859-1"),
        ("Привет, мир", "cp1251", "windows-1251", None),
        ("新しい道具", "iso-2022-jp", "ISO-2022-JP", None),
        ("Привет, мир", "koi8-r", "", "koi8-r"),
        ("新しい道具", "shift_jis", "Shift_JIS", None),
        ("新工具发布", "gbk", "gb2312", None),
    ],
)
def test_text_survives_its_encoding_and_its_label(title, encoding, declared, charset):
    prolog = f'<?xml version="1.0" encoding="{declared}"?>' if declared else ""
    assert titles((prolog + rss(item(title, LINK)).decode()).encode(encoding), charset=charset) == [title]


def test_one_stray_byte_does_not_garble_the_rest():
    feed = rss(item("Déjà vu", LINK), GOOD).replace(b"Good", b"Good\xe2\x80")
    assert titles(feed, charset="utf-8") == ["Déjà vu", "Good\ufffd"]


@pytest.mark.parametrize(
    "broken",
    [
        "<description><![CDATA[never closed</description>",
        "<!-- never closed",
        "<description><p>a<br></description>",
        '<a b="',
    ],
)
def test_a_broken_entry_costs_its_neighbours_nothing(broken):
    last = item("Last", "https://blog.example/3", "<description><![CDATA[<item> is a tag]]></description>")
    assert titles(rss(GOOD, item("Broken", LINK, broken), last)) == ["Good", "Broken", "Last"]


def test_a_broken_feed_is_split_whatever_its_prefix():
    feed = atom('<link href="/1"/><br>', '<link href="/2"/>').replace(b"xmlns", b"xmlns:a")
    assert len(read(feed.replace(b"<", b"<a:").replace(b"<a:/", b"</a:"))) == 2


def test_a_long_broken_entry_keeps_what_follows_its_text():
    more = f"<br><description><![CDATA[{'word ' * 30_000}]]></description><pubDate>{WHEN}</pubDate>"
    assert read(rss(item("Long", LINK, more)))[0].published == WHEN


def test_a_feed_cut_short_keeps_its_whole_entries():
    assert titles(rss(GOOD, item("Half", LINK)).partition(b"example/1")[0]) == ["Good"]


def test_entities_expand_one_level_and_open_nothing(tmp_path):
    (secret := tmp_path / "secret").write_text("hunter2")
    laughs = "".join(f'<!ENTITY e{n} "{f"&e{n - 1};" * 10}">' for n in range(1, 10))
    prolog = f'<!DOCTYPE rss [<!ENTITY e0 "Kiln">{laughs}<!ENTITY file SYSTEM "{secret.as_uri()}">]>'
    assert titles(prolog.encode() + rss(item("&e0; &file; &e9;", LINK))) == ["Kiln &file; " + "&e8;" * 10]


def test_a_summary_is_what_a_reader_would_see():
    markup = f"<style>{'a{}' * 3000}</style><p>K<b>iln</b> &amp; co.</p><p>Next<script>x()</script></p>"
    [entry] = read(rss(item("", LINK, f"<description>{escape(markup)}</description>")))
    assert (entry.title, entry.summary) == ("Kiln & co. Next", "Kiln & co.\nNext")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"<!doctype html><html><body><rss></rss></body></html>", "a web page"),
        (b"<error>Try later</error>", "something else"),
        (b"\0\0\0\0\x80video\x81", "something else"),
        (b"/etc/hostname", "something else"),
        (b'{"message": "Not found"}', "not a JSON Feed"),
        (b'{"items": [', "broken JSON"),
        (b'<rss version="2.0"><channel><title>Ne', "cut short"),
    ],
)
def test_what_is_not_a_feed_is_not_a_quiet_day(data, words):
    with pytest.raises(Unreadable, match=words):
        read(data)


def test_an_item_inside_an_entry_is_not_another_entry():
    assert titles(rss(item("Outer", LINK, f"<description>{GOOD}</description>"))) == ["Outer"]


def test_a_feed_made_of_mistakes_is_refused(monkeypatch):
    monkeypatch.setattr("sources.feeds.xml.MOST_MENDS", 100)
    with pytest.raises(Unreadable, match="too many mistakes"):
        read(rss(item("&" * 101, LINK)))


def test_a_feed_that_takes_too_long_is_given_up(monkeypatch):
    monkeypatch.setattr("sources.feeds.raw.MOST_SECONDS", -1)
    with pytest.raises(Unreadable, match="too tangled"):
        read(rss(GOOD))


def test_an_empty_feed_is_a_feed():
    assert read(rss()) == read(atom()) == read(b'{"title": "News", "items": null}') == []


@pytest.mark.parametrize("entry", [GOOD, item("<b>", LINK)], ids=["well-formed", "broken"])
def test_too_many_entries_are_refused(entry):
    with pytest.raises(Unreadable, match="5,001 entries"):
        read(rss(entry * (limits.FEED_ENTRIES + 1)))
