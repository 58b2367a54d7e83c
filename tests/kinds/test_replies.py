"""What holds for every service that answers in JSON."""

import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from radar_site.core.fetch import Reply
from sources.kinds import KINDS
from sources.models import Source
from sources.values import Unreadable

# The key that holds each one's list, and its least entry.
SERVICES = {
    "hn": ("hits", {"objectID": "1", "title": "Kiln"}),
    "github_search": ("items", {"full_name": "acme/kiln", "html_url": "https://github.com/acme/kiln"}),
    "github_releases": (None, {"tag_name": "v1"}),
    "mcp_registry": ("servers", {"server": {"name": "acme/kiln"}}),
    "hf_models": (None, {"id": "acme/kiln"}),
    "hf_papers": (None, {"paper": {"id": "2701.00001", "title": "Kiln"}}),
}
KEYS = st.sampled_from(
    "hits items servers server paper metadata nextCursor nbPages objectID title url points created_at full_name "  # noqa: SIM905
    "html_url license topics tag_name body name packages repository _meta id tags createdAt upvotes githubRepo".split()
)
ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=6),
    max_leaves=8,
)

pytestmark = pytest.mark.parametrize("kind", SERVICES)


@pytest.fixture(autouse=True)
def token(settings):
    settings.RADAR_GITHUB_TOKEN = "ghp_for_tests"


def read(kind, entries=None, body=None):
    key = SERVICES[kind][0]
    body = body or json.dumps({key: entries} if key else entries).encode()
    source = Source(kind=kind, target="acme/kiln" if kind == "github_releases" else "")
    return KINDS[kind].read(source, Reply("https://service.example/", body=body))


def test_an_empty_list_is_a_quiet_day(kind):
    page = read(kind, [])
    assert (page.items, page.next) == ([], None)


def test_a_bad_entry_costs_only_itself(kind):
    assert len(read(kind, [None, {"id": 5}, SERVICES[kind][1], "text"]).items) == 1


@pytest.mark.parametrize("body", [b"<html>Maintenance</html>", b'{"message": "Moved"}', b"null"])
def test_another_document_is_an_error(kind, body):
    with pytest.raises(Unreadable, match="usual list"):
        read(kind, body=body)


def test_a_list_of_nothing_but_bad_entries_is_an_error(kind):
    with pytest.raises(Unreadable, match="doesn't know"):
        read(kind, [{"renamed": 1}])


@given(changes=st.dictionaries(KEYS, ANYTHING, max_size=4), other=ANYTHING)
def test_no_json_gives_anything_but_items_or_a_plain_error(kind, changes, other):
    with suppress(Unreadable):
        for item in read(kind, [{**SERVICES[kind][1], **changes}, other]).items:
            assert {type(item.url), type(item.title), type(item.summary), type(item.body)} == {str}
