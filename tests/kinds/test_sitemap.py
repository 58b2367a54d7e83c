import gzip

import pytest

from radar_site.core import limits
from sources.adding import ensure_source
from sources.models import Source
from tests.kinds.samples import ago, sitemap, titles

OLD, NEW = "https://kiln.example/news/old-post", "https://kiln.example/news/kiln-2-is-out.html"


@pytest.fixture
def source(site, db):
    return ensure_source("sitemap", site.serve("/sitemap.xml", sitemap(OLD)))


def serve_index(site, names, stamp=""):
    entries = "".join(f"<sitemap><loc>{site.url}/{name}</loc><lastmod>{stamp}</lastmod></sitemap>" for name in names)
    site.serve("/sitemap.xml", f"<sitemapindex>{entries}</sitemapindex>", headers={"ETag": '"same"'})


def test_a_fresh_lastmod_is_not_news_and_a_new_address_is(site, poll, source):
    assert poll(source) == []
    site.serve("/sitemap.xml", gzip.compress(sitemap(OLD, NEW).encode()))
    [new] = poll(source)
    assert (new.url, new.title, new.state) == (NEW, "Kiln 2 is out", "new")


def test_a_busy_day_on_a_large_site_is_not_taken_for_a_rebuild(site, poll, source):
    site.serve("/sitemap.xml", sitemap(*(f"{OLD}-{n}" for n in range(100))))
    poll(source)
    site.serve("/sitemap.xml", sitemap(*(f"{OLD}-{n}" for n in range(160))))
    assert len(poll(source)) == 60


def test_a_path_narrows_it(site, poll, source):
    Source.objects.update(selector="/news/")
    poll(source)
    site.serve("/sitemap.xml", sitemap(NEW, "https://kiln.example/jobs/potter?a=1&b=2"))
    assert [new.url for new in poll(source)] == [NEW]


def test_a_news_sitemap_gives_its_own_titles_and_dates(site, poll, source):
    date = f"<n:publication_date>{ago(days=1)}</n:publication_date>"
    news = f'<n:news xmlns:n="n"><n:title>Kiln: v2</n:title>{date}</n:news>'
    site.serve("/sitemap.xml", f"<urlset><url><loc>{NEW}</loc>{news}</url></urlset>")
    assert titles(poll(source)) == ["Kiln: v2"]


def test_an_unchanged_index_does_not_hide_a_changed_sitemap(site, poll, source):
    serve_index(site, ["posts.xml"])
    site.serve("/posts.xml", sitemap(OLD))
    assert poll(source) == []
    site.serve("/posts.xml", sitemap(OLD, NEW))
    assert titles(poll(source)) == ["Kiln 2 is out"]


def test_sitemaps_whose_lastmod_stands_still_are_not_fetched_again_and_a_new_one_is_news(site, poll, source):
    site.serve("/may.xml", sitemap(OLD)), site.serve("/june.xml", sitemap(NEW))
    serve_index(site, ["may.xml"], "2026-05-31")
    poll(source)
    serve_index(site, ["may.xml", "june.xml"], "2026-05-31")
    assert titles(poll(source)) == ["Kiln 2 is out"]
    assert [asked.path for asked in site.requests].count("/may.xml") == 1


def test_a_large_index_with_a_broken_part_is_learned_over_several_polls_without_a_flood(site, poll, source):
    names = [f"{n}.xml" for n in range(15)]
    serve_index(site, ["broken.xml", *names])
    for name in names:
        site.serve(f"/{name}", sitemap(f"{OLD}-{name}"))
    assert [poll(source) for _ in range(4)] == [[]] * 4

    site.serve("/14.xml", sitemap(NEW))
    assert titles(new for _ in range(4) for new in poll(source)) == ["Kiln 2 is out"]


@pytest.mark.parametrize(
    ("body", "words"), [(b"<html>Hello</html>", "not a sitemap"), (gzip.compress(b" " * 5000), "larger than")]
)
def test_what_cannot_be_read_is_said(site, poll, source, monkeypatch, body, words):
    monkeypatch.setattr(limits, "REPLY_BYTES", 1000)
    site.serve("/sitemap.xml", body)
    poll(source)
    assert words in source.last_error
