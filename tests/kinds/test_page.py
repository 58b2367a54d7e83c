import pytest

from radar_site.core.fetch import Reply
from sources.adding import ensure_source
from sources.kinds import html, page
from sources.models import Source
from tests.kinds.samples import HTML, ago, blog, titles


def links(markup, selector="", headers=HTML):
    reply = Reply("https://kiln.example/blog/", 200, headers, markup if isinstance(markup, bytes) else markup.encode())
    return page.links(html.document(reply), reply.url, selector)


@pytest.fixture
def source(site, db):
    return ensure_source("page", site.serve("/blog", blog("clay", "glaze"), headers=HTML))


def test_the_first_poll_learns_the_page_and_later_links_are_the_items(site, poll, source):
    assert poll(source) == []
    site.serve("/blog", blog("fire", "clay"), headers=HTML)
    [new] = poll(source)
    assert (new.url, new.title, new.summary) == (f"{site.url}/posts/fire", "All about fire", "Why fire matters.")

    site.serve("/blog", blog("glaze"), headers=HTML)
    assert poll(source) == []


def test_a_post_dated_this_week_is_news_even_on_the_first_poll(site, poll, source):
    cards = (f'<li><a href="/{n}">Post of day {n}</a><time datetime="{ago(days=n)}"></time></li>' for n in (1, 90))
    site.serve("/blog", f"<ul>{''.join(cards)}</ul>", headers=HTML)
    assert titles(poll(source)) == ["Post of day 1"]


def test_a_rebuilt_site_or_a_new_selector_does_not_flood_the_queue(site, poll, source):
    poll(source)
    site.serve("/blog", blog(*range(80)), headers=HTML)
    assert poll(source) == []
    Source.objects.update(selector="nav a")
    assert poll(source) == []


@pytest.mark.parametrize(("selector", "words"), [(".gone", "layout may have changed"), ("", "JavaScript")])
def test_a_page_with_nothing_to_pick_is_an_error_and_not_a_quiet_day(site, poll, source, selector, words):
    Source.objects.update(selector=selector)
    site.serve("/blog", '<div id="app"></div>', headers=HTML)
    poll(source)
    assert words in source.last_error


@pytest.mark.parametrize(
    "card",
    [
        '<a href="kiln"><h3>Kiln 2</h3><p>It fires builds.</p></a>',
        '<div><h3>Kiln 2</h3><p>It fires builds.</p><a href="kiln">Read the post →</a></div>',
        '<article><header><h2><a href="kiln">Kiln 2</a></h2></header><p>It fires builds.</p></article>',
        '<div><a href="kiln"><img src="k.png"></a><h3>Kiln 2</h3><p>It fires builds.</p></div>',
    ],
)
def test_usual_layouts_give_the_title_and_the_blurb(card):
    [item] = links(f'<header><a href="/jobs">We are now hiring</a></header><main>{card}</main>')
    assert (item.url, item.title, item.summary) == ("https://kiln.example/blog/kiln", "Kiln 2", "It fires builds.")


def test_a_selector_may_name_links_what_holds_them_or_what_they_hold():
    markup = '<div class="new"><a href="/a"><b>A</b></a></div><a href="/b">B</a><a href="javascript:x()"><b>C</b></a>'
    assert [titles(links(markup, selector)) for selector in (".new a", ".new", "b")] == [["A"]] * 3


def test_places_on_the_page_count_only_when_selected():
    markup = '<h2><a href="#v2">Version 2 is out</a></h2>'
    assert links(markup) == []
    assert [item.url for item in links(markup, "h2")] == ["https://kiln.example/blog/#v2"]


@pytest.mark.parametrize(
    ("head", "headers"), [('<meta charset="shift_jis">', {}), ("", {"Content-Type": "text/html; charset=Shift_JIS"})]
)
def test_a_page_is_read_in_the_encoding_that_it_declares(head, headers):
    markup = f'{head}<a href="/1">新しい道具を公開しました</a>'.encode("shift_jis")
    assert titles(links(markup, headers=headers)) == ["新しい道具を公開しました"]
