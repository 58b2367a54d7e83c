import pytest
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from radar_site.core import limits
from radar_site.core.errors import RadarError
from sources import opml
from sources.models import Source
from tests.factories import make_source

pytestmark = pytest.mark.django_db

FILE = """<?xml version="1.0" encoding="UTF-8"?>
<opml version="2.0"><head><title>Mine</title></head><body>
<outline text="Tools"><outline text="Build">
  <outline type="rss" text="Café R&amp;D" xmlUrl="https://a.example/feed?a=1&amp;copy=2" htmlUrl="https://a.example/"/>
</outline><outline text="Empty"/></outline>
<!-- <outline text="Dropped" xmlUrl="https://dropped.example/"/> -->
<outline title="&lt;The &quot;best&quot; blog&gt;" xmlUrl="https://b.example/rss"></outline>
</body></opml>"""
EXPECTED = [
    ("Café R&D", "https://a.example/feed?a=1&copy=2", "Tools / Build"),
    ('<The "best" blog>', "https://b.example/rss", ""),
]
AS_SAVED = {
    "clean": FILE.encode(),
    "windows": b"\xef\xbb\xbf\r\n" + FILE.replace("\n", "\r\n").encode(),
    "utf-16": FILE.encode("utf-16"),
    "ansi": FILE.encode("cp1252"),
    "unescaped": FILE.replace("&amp;", "&").replace("&quot;", '"').replace("&lt;", "<").replace("&gt;", ">").encode(),
    "html entities": FILE.replace("é", "&eacute;").encode(),
    "escaped twice": FILE.replace("&amp;", "&amp;amp;").encode(),
    "valueless attribute": FILE.replace(" htmlUrl", " starred htmlUrl").encode(),
    "other case": FILE.replace("xmlUrl", "XMLURL").replace("outline", "OUTLINE").encode(),
    "single quotes": FILE.replace('"', "'").encode(),
    "spaces": FILE.replace('Url="', 'Url = " ').replace("/>", " />").encode(),
    "feed scheme": FILE.replace('"https://a', '"feed:https://a').replace('"https://b', '"b').encode(),
}


def rows(*fields):
    return list(Source.objects.order_by("pk").values_list(*fields or ("name", "target", "folder")))


@pytest.mark.parametrize("way", AS_SAVED)
def test_a_file_imports_alike_however_it_was_saved(way):
    assert opml.import_file(AS_SAVED[way]).notes == []
    assert rows() == EXPECTED


def test_importing_again_changes_nothing():
    opml.import_file(FILE.encode())
    Source.objects.update(name="Mine")
    assert str(opml.import_file(FILE.encode())) == "Added 0 sources; 2 already there."
    assert rows("name") == [("Mine",), ("Mine",)]


@pytest.mark.parametrize("address", ["javascript:alert(1)", "file:///feed.xml", ""])
def test_an_outline_that_cannot_be_followed_is_named(address):
    imported = opml.import_file(FILE.replace("https://a.example/feed?a=1&amp;copy=2", address).encode())
    assert imported.added == 1
    assert "Café R&D" in imported.notes[0]


def test_a_file_cut_short_says_so_and_gives_no_half_address():
    imported = opml.import_file(FILE.partition("ample/rss")[0].encode())
    assert rows() == EXPECTED[:1]
    assert "cut short" in imported.notes[-1]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "not an OPML file"),
        (b"<rss><channel/></rss>", "not an OPML file"),
        (b"<opml><body><outline text='A note'/></body></opml>", "lists no feeds"),
        (b'<outline xmlUrl="https://a.example/"/>' * (limits.OPML_FEEDS + 1), "20,001 feeds"),
    ],
    ids=range(4),
)
def test_a_file_that_cannot_be_imported_is_refused_whole(data, words):
    with pytest.raises(RadarError, match=words):
        opml.import_file(data)
    assert rows() == []


def test_an_export_restores_every_kind_of_source():
    make_source(tier="A", folder="A / B", enabled=False)
    make_source(kind="hn", target="MCP servers")
    make_source(kind="page", target="https://a.example/news", selector="main > a[rel='x']")
    make_source(kind="mcp_registry", target="")
    make_source(kind="feed", target="https://github.com/acme/kiln/commits.atom")
    fields = ("name", "kind", "target", "selector", "folder", "tier", "enabled")
    before, exported = rows(*fields), opml.export(Source.objects.all())
    Source.objects.all().delete()
    opml.import_file(exported)
    assert rows(*fields) == before


@given(st.text("aé <>\"'=/&", min_size=1).map(lambda text: " ".join(text.split())).filter(bool))
def test_any_name_survives_an_export(name):
    Source.objects.all().delete()
    make_source(name=name, folder=name)
    exported = opml.export(Source.objects.all())
    Source.objects.all().delete()
    opml.import_file(exported)
    assert rows("name", "folder") == [(name, name)]


def test_an_export_holds_no_secret_and_nothing_of_the_stack():
    opml.import_file(b'<outline text="https://rss.app/feeds/hunter2.xml" xmlUrl="https://rss.app/feeds/hunter2.xml"/>')
    make_source(name="", target="https://me:hunter2@a.example/feed")
    make_source(kind="page", target="https://me:hunter2@a.example/news")
    make_source(name="Gap: hunter2", kind="hn", target="hunter2", origin=Source.Origin.GAP)
    exported = opml.export(Source.objects.all())
    assert len(etree.fromstring(exported).findall(".//outline")) == 3
    assert b"hunter2" not in exported
