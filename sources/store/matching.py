"""Which candidate a citation is of.

The link decides, whatever the GUID and the title. The exceptions are a link that one source gives to several posts,
and a post whose link changes while all else about it stays.
"""

from collections import Counter, defaultdict
from typing import NamedTuple
from urllib.parse import urlsplit

from sources.identity import candidate_key, digest
from sources.models import Sighting
from sources.store.bulk import among
from sources.store.citations import Citation, title_key

# Some feeds put a new token in their links at every poll. Past this many from earlier polls, no more are kept.
MOST_SPELLINGS = 10


class Seen(NamedTuple):
    key: str  # The candidate's.
    source_id: int | None
    link_key: str
    anchor: str
    url: str
    title_key: str
    guid_digest: str


def _post(source_id: int | None, guid_digest: str, title: str, url: str, anchor: str) -> tuple[object, ...]:
    """What stays of a post when its site moves, or puts a timestamp or a signature in its query."""
    return source_id, guid_digest, title_key(title), urlsplit(url).path, anchor


def _relinked(strangers: list[Citation], citations: list[Citation]) -> dict[tuple[object, ...], str]:
    """The candidates' keys of the posts that have these citations' GUIDs, and whose own links have left the feed."""
    if not strangers:
        return {}
    current = {(citation.source_id, citation.link_key) for citation in citations}
    earlier = Sighting.objects.filter(source__in={citation.source_id for citation in strangers}).values_list(
        "candidate__key", "link_key", "source", "guid_digest", "title", "url", "anchor"
    )
    rows = among(earlier, "guid_digest", {citation.guid_digest for citation in strangers})
    return {_post(source, *rest): key for key, link_key, source, *rest in rows if (source, link_key) not in current}


class Ledger:
    """The earlier sightings of some links, indexed so that thousands of posts on one link cost no more than others."""

    def __init__(self, citations: list[Citation]) -> None:
        self._by_title: dict[tuple[str, str, str | None], str] = {}
        self._by_link: dict[tuple[str, str], dict[str, Seen]] = defaultdict(dict)
        self._by_url: dict[tuple[int | None, str], dict[str, Seen]] = defaultdict(dict)
        self._by_guid: dict[tuple[int | None, str, str], Seen | None] = {}
        self._spellings = Counter[tuple[int | None, str]]()
        columns = ("candidate__key", "source", "link_key", "anchor", "url", "title", "guid_digest")
        link_keys = {citation.link_key for citation in citations}
        rows = among(Sighting.objects.order_by("pk").values_list(*columns), "link_key", link_keys)
        for key, source_id, link_key, anchor, url, title, guid in rows:
            self._note(Seen(key, source_id, link_key, anchor, url, title_key(title), guid))
            self._spellings[source_id, key] += 1
        later = (one for one in citations if one.guid_digest and not one.is_first)
        self._relinked = _relinked([one for one in later if not self._posts(one)], citations)

    def _posts(self, citation: Citation) -> dict[str, Seen]:
        return self._by_link[citation.link_key, citation.thing.anchor]

    def _key_of_new_link(self, citation: Citation) -> str:
        item, thing = citation.item, citation.thing
        post = self._relinked and _post(citation.source_id, citation.guid_digest, item.title, item.url, thing.anchor)
        return (post and self._relinked.get(post)) or candidate_key(thing)

    def _note(self, seen: Seen) -> None:
        self._by_title.setdefault((seen.link_key, seen.title_key, seen.anchor), seen.key)
        self._by_title.setdefault((seen.link_key, seen.title_key, None), seen.key)
        self._by_link[seen.link_key, seen.anchor].setdefault(seen.key, seen)
        self._by_url[seen.source_id, seen.url][seen.key] = seen
        if seen.guid_digest:
            guid = (seen.source_id, seen.url, seen.guid_digest)
            self._by_guid[guid] = None if guid in self._by_guid else seen

    def _titled_alike(self, citation: Citation) -> str | None:
        # Under one title, a page and a link into it are one thing. Two parts of a page are not.
        anchors = (citation.thing.anchor, "") if citation.thing.anchor else ("", None)
        keys = (self._by_title.get((citation.link_key, citation.title_key, anchor)) for anchor in anchors)
        return next(filter(None, keys), None)

    def _match(self, citation: Citation) -> str:
        own = self._by_url[citation.source_id, citation.item.url]
        is_shared = len(citation.titles) > 1 or len(own) > 1
        if own and not is_shared:
            return next(iter(own))
        if key := self._titled_alike(citation):
            return key
        if not (posts := self._posts(citation)):
            return self._key_of_new_link(citation)
        first = next(iter(posts.values()))
        if not is_shared:
            return first.key
        retitled = self._by_guid.get((citation.source_id, citation.item.url, citation.guid_digest))
        if retitled and retitled.title_key not in citation.titles:
            return retitled.key
        # One of these posts is taken to be about what another source has cited, unless one bears its very title.
        if not own and len(posts) == 1 and first.title_key not in citation.titles:
            return first.key
        return candidate_key(citation.thing) + digest(citation.title_key)

    def enter(self, citation: Citation) -> tuple[str, bool]:
        """The candidate's key, and whether this is a sighting that has yet to be stored."""
        key, source_id, url = self._match(citation), citation.source_id, citation.item.url
        if key in self._by_url[source_id, url] or self._spellings[source_id, key] >= MOST_SPELLINGS:
            return key, False
        anchor = citation.thing.anchor
        self._note(Seen(key, source_id, citation.link_key, anchor, url, citation.title_key, citation.guid_digest))
        return key, True
