from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core.errors import RadarError
from sources import pruning
from sources.identity import find_candidate
from sources.models import Candidate, Sighting, Source
from sources.store import add_item, cite, store
from sources.values import Item
from tests.factories import make_source

pytestmark = pytest.mark.django_db

LINK = "https://a.example/news"


@pytest.fixture
def source():
    return make_source()


def give(source, *items):
    stored = store(cite(source, list(items)))
    source.last_success_at = timezone.now()
    return stored


def titles(**where):
    return sorted(Candidate.objects.filter(**where).values_list("title", flat=True))


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def test_one_thing_is_one_candidate_with_every_citation(source):
    give(source, Item(f"{LINK}?utm_source=rss", "Kiln", facts={"points": 1}))
    give(make_source(), Item(f"{LINK}/", "Kiln, seen elsewhere", "Fires builds.", facts={"stars": 2}))
    candidate = Candidate.objects.get()
    assert (candidate.url, candidate.title, candidate.summary) == (LINK, "Kiln", "Fires builds.")
    assert candidate.facts == {"points": 1, "stars": 2}
    assert sorted(one.url for one in candidate.sightings.all()) == [f"{LINK}/", f"{LINK}?utm_source=rss"]


@pytest.mark.parametrize(
    ("polls", "expected"),
    [
        (["A:1", "B:2"], "A"),
        (["A:1 A:2"], "A"),
        (["B A", "C B A"], "A B C"),
        (["A", "B A"], "A B"),
        (["B A", "C"], "A B C"),
        (["B:x A:x", "C:x"], "A B C"),
        (["B:2 A:1", "C:3 Retitled:2 A:1"], "A B C"),
        (["B:1 A:2", "C:1 B:2 A:3"], "A B C"),
        (["B:2 A:1", "b:4 a:3"], "A B"),
    ],
)
def test_posts_on_one_link_stay_apart_and_a_changed_post_stays_one(source, polls, expected):
    for poll in polls:
        give(source, *(Item(LINK, post.partition(":")[0], guid=post.partition(":")[2]) for post in poll.split()))
    assert titles() == expected.split()


def test_two_feeds_of_one_site_agree_on_its_posts(source):
    give(source, Item(LINK, "A"))
    give(make_source(), Item(LINK, "B"), Item(LINK, "A"))
    give(make_source(), Item(LINK, "B"))
    assert {one.title: one.sightings.count() for one in Candidate.objects.all()} == {"A": 2, "B": 2}


def test_a_link_into_a_page_joins_it_only_under_the_same_title(source):
    give(source, Item(f"{LINK}#intro", "A"), Item(f"{LINK}#1-1", "Fixes"), Item(f"{LINK}#1-2", "Fixes"))
    give(make_source(), Item(LINK, "A"))
    assert titles() == ["A", "Fixes", "Fixes"]
    assert find_candidate(LINK).title == "A"
    assert find_candidate(f"{LINK}#1-3") is None


posts = st.tuples(
    st.sampled_from(["", "/", "#a", "#b", "?utm_x=1", "/2"]), st.sampled_from("ABC"), st.sampled_from("123")
)


@given(st.lists(st.tuples(st.booleans(), st.lists(posts, max_size=5)), max_size=4))
def test_a_poll_stored_twice_adds_nothing(polls):
    Candidate.objects.all().delete()
    sources = [make_source(), make_source()]
    for which, entries in polls:
        items = [Item(LINK + end, title, guid=guid) for end, title, guid in entries]
        give(sources[which], *items)
        assert give(sources[which], *items).new == 0


def test_a_link_with_a_new_token_at_every_poll_does_not_grow_for_ever(source):
    for n in range(15):
        give(source, Item(f"{LINK}?utm_id={n}", "A"))
    assert (Candidate.objects.count(), Sighting.objects.count()) == (1, 10)


@pytest.mark.parametrize("link", [LINK + "?t={}", "https://mirror{}.example/news"])
def test_a_post_whose_link_keeps_changing_stays_one(source, link):
    assert [give(source, Item(link.format(n), "A", guid="1")).new for n in range(15)] == [1] + [0] * 14


@pytest.mark.parametrize(
    "poll",
    [
        [(f"{LINK}/2", "A", "1")],
        [(f"{LINK}?p=2", "B", "1")],
        [(f"{LINK}?p=2", "A", "2")],
        [(f"{LINK}?p=2", "A", "1"), (f"{LINK}?p=1", "A", "2")],
    ],
    ids=["another path", "another title", "another GUID", "GUIDs that count from the top"],
)
def test_a_new_post_is_not_taken_for_an_old_one_with_a_new_link(source, poll):
    give(source, Item(f"{LINK}?p=1", "A", guid="1"))
    assert give(source, *(Item(url, title, guid=guid) for url, title, guid in poll)).new == 1


def test_every_spelling_in_one_poll_is_kept(source):
    give(source, *(Item(f"{LINK}?utm_id={n}", "A") for n in range(15)))
    assert (Candidate.objects.count(), Sighting.objects.count()) == (1, 15)


def test_a_wrapped_link_is_the_thing_it_leads_to(source):
    give(source, Item("https://proxy.example/~r/1", "A", original_url=f"{LINK}?utm_source=x"))
    assert find_candidate("https://proxy.example/~r/1") == find_candidate(LINK) == Candidate.objects.get(url=LINK)


def test_a_release_is_not_its_repository_and_keeps_its_notes(source):
    repo = "https://github.com/acme/kiln"
    give(source, Item(repo, "Kiln"), Item(f"{repo}/releases/tag/v2", "Kiln", html="<h2>Breaking</h2><p>All of it</p>"))
    release = Candidate.objects.get(kind=Candidate.Kind.RELEASE)
    assert release.facts == {"repo": "acme/kiln", "version": "v2"}
    assert release.body.split("\n")[-1] == "All of it"
    assert titles(kind=Candidate.Kind.REPOSITORY) == ["Kiln"]


def test_years_of_entries_do_not_flood_the_queue(source):
    dated = [Item(f"{LINK}/d{n}", f"Dated {n}", published=days_ago(n + 0.5)) for n in range(300)]
    undated = [Item(f"{LINK}/u{n}", f"Undated {n}") for n in range(300)]
    stored = give(source, *dated, *undated)
    assert (stored.new, stored.archived) == (600, 600 - 7 - 10)
    assert give(source, *(Item(f"{LINK}/later{n}", "Later") for n in range(20)), *undated).archived == 0


@pytest.mark.parametrize("origin", [Source.Origin.STACK, Source.Origin.GAP])
def test_watched_releases_and_gap_searches_have_no_age_limit(source, origin):
    give(source, Item(LINK, "Archived first", published=days_ago(400)))
    give(
        make_source(origin=origin),
        Item(LINK, "Old", published=days_ago(400)),
        Item(f"{LINK}/2", "Old", published=days_ago(400)),
    )
    assert titles(state=Candidate.State.NEW) == ["Archived first", "Old"]


def test_an_archived_tool_is_news_when_another_source_points_at_it(source):
    give(source, Item(LINK, "Kiln", published=days_ago(400)))
    assert give(source, Item(LINK, "Kiln", published=days_ago(0))).new == 0
    assert give(make_source(), Item(LINK, "Look at this", published=days_ago(0))).new == 1
    assert titles(state=Candidate.State.NEW, reason="", published_at__gt=days_ago(1)) == ["Kiln"]


def test_a_future_date_becomes_now(source):
    give(source, Item(LINK, "A", published=days_ago(-0.5)), Item(f"{LINK}/2", "B", published=days_ago(-9000)))
    assert titles(published_at__range=(days_ago(0.01), timezone.now())) == ["A", "B"]


def test_a_pruned_entry_loses_its_text_and_does_not_return(source):
    def entry():
        return Item(LINK, "Kiln", "Fires builds.", "The whole article.", facts={"points": 1})

    give(source, entry())
    Candidate.objects.update(state=Candidate.State.DROPPED, first_seen_at=days_ago(400))
    assert pruning.prune() == 2
    assert give(source, entry()).new == 0
    assert Candidate.objects.values_list("summary", "body").get() == ("", "")
    assert give(make_source(), entry()).new == 0
    assert titles(state=Candidate.State.DROPPED) == ["Kiln"]


def test_pruning_spares_what_is_recent_or_waiting(source):
    give(source, Item(LINK, "Waiting", body="Text"), Item(f"{LINK}/2", "Recent", body="Text"))
    Candidate.objects.filter(title="Waiting").update(first_seen_at=days_ago(400))
    Candidate.objects.filter(title="Recent").update(state=Candidate.State.DROPPED)
    assert pruning.prune() == 0


def test_text_that_a_database_refuses_costs_nothing(source):
    give(
        source,
        Item(f"{LINK}#%00", "a\0\ud800", "b\0", "c\0", facts={"x": ["d\0"]}, guid="\ud800"),
        Item("no link", "x"),
    )
    assert Candidate.objects.values_list("title", "summary", "body", "facts").get() == ("a", "b", "c", {"x": ["d"]})


def test_each_sighting_is_of_its_own_candidate_in_few_queries(source):
    with CaptureQueriesContext(connection) as queries:
        give(source, *(Item(f"{LINK}/{n}", f"Post {n}") for n in range(600)))
    assert all(url == cited for url, cited in Sighting.objects.values_list("url", "candidate__url"))
    assert len(queries) < 25


def test_candidates_are_found_by_their_words(source):
    give(source, Item(LINK, "Kiln", "Fires builds."), Item(f"{LINK}/2", "Loom"))
    assert [one.title for one in Candidate.objects.search("kiln buil")] == ["Kiln"]


def test_a_pasted_link_is_stored_once_and_without_a_source():
    assert add_item(Item(LINK, "Kiln", published=days_ago(400))) == add_item(Item(LINK, ""))
    assert Sighting.objects.values_list("source", "candidate__state").get() == (None, Candidate.State.NEW)
    with pytest.raises(RadarError, match="not a web address"):
        add_item(Item("javascript:1", "x"))
