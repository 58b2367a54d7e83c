"""Which candidate a citation is of.

The link decides, whatever the GUID and the title. The exception is a link that one source gives to several posts.
"""

from collections import Counter, defaultdict
from typing import NamedTuple

from sources.identity import candidate_key, digest
from sources.models import Sighting
from sources.store.bulk import among
from sources.store.citations import Citation, title_key

# Some feeds put a new token in their links at every poll.
MOST_SPELLINGS = 10


class Seen(NamedTuple):
    key: str  # The candidate's.
    source_id: int | None
    link_key: str
    anchor: str
    url: str
    title_key: str
    guid_digest: str


class Ledger:
    """The earlier sightings of some links, indexed so that thousands of posts on one link cost no more than others."""

    def __init__(self, link_keys: set[str]) -> None:
        self._by_title: dict[tuple[str, str, str | None], str] = {}
        self._by_link: dict[tuple[str, str], dict[str, Seen]] = defaultdict(dict)
        self._by_url: dict[tuple[int | None, str], dict[str, Seen]] = defaultdict(dict)
        self._by_guid: dict[tuple[int | None, str, str], Seen | None] = {}
        self._spellings = Counter[tuple[int | None, str]]()
        columns = ("candidate__key", "source", "link_key", "anchor", "url", "title", "guid_digest")
        rows = among(Sighting.objects.order_by("pk").values_list(*columns), "link_key", link_keys)
        for key, source_id, link_key, anchor, url, title, guid in rows:
            self._note(Seen(key, source_id, link_key, anchor, url, title_key(title), guid))

    def _note(self, seen: Seen) -> None:
        self._by_title.setdefault((seen.link_key, seen.title_key, seen.anchor), seen.key)
        self._by_title.setdefault((seen.link_key, seen.title_key, None), seen.key)
        self._by_link[seen.link_key, seen.anchor].setdefault(seen.key, seen)
        self._by_url[seen.source_id, seen.url][seen.key] = seen
        if seen.guid_digest:
            guid = (seen.source_id, seen.url, seen.guid_digest)
            self._by_guid[guid] = None if guid in self._by_guid else seen
        self._spellings[seen.source_id, seen.key] += 1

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
        if not (posts := self._by_link[citation.link_key, citation.thing.anchor]):
            return candidate_key(citation.thing)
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
