"""Write candidates and sightings."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction
from django.utils import timezone

from radar_site.core.errors import RadarError
from radar_site.core.models import Preferences
from radar_site.core.text import printable, shortened
from sources.identity import without_tracking
from sources.kinds.html import as_markdown
from sources.models import Candidate, Sighting
from sources.store.bulk import Row, among, insert
from sources.store.citations import Citation, cite
from sources.store.matching import Ledger
from sources.values import Item

NEW, ARCHIVED = Candidate.State.NEW.value, Candidate.State.ARCHIVED.value
LONGEST_BODY = 100_000
# Shorter content is a teaser. Leaving the body empty has the article fetched if it is shortlisted.
SHORTEST_ARTICLE = 1_500
ARCHIVED_SUMMARY = 300  # Enough to search by.


@dataclass(frozen=True)
class Stored:
    keys: list[str]  # Each citation's candidate.
    new: int = 0
    archived: int = 0  # Of the new.


def _facts(citation: Citation) -> dict[str, Any]:
    thing, facts = citation.thing, dict[str, Any]()
    if thing.repo and thing.kind != Candidate.Kind.ARTICLE:
        facts["repo"] = thing.repo
    if thing.version:
        facts["version"] = thing.version
    return facts | {name: value for name, value in citation.item.facts.items() if name != "kind"}


def _kind(citation: Citation, otherwise: str) -> str:
    told = citation.item.facts.get("kind")
    return told if told and told in Candidate.Kind.values else otherwise


def _body(item: Item, kind: str) -> str:
    # What a feed says of a repository or a paper is not its README or its text.
    body = item.body
    if not body and kind == Candidate.Kind.RELEASE:
        body = as_markdown(item.html[: 4 * LONGEST_BODY])
    elif not body and kind == Candidate.Kind.ARTICLE and len(item.html) >= SHORTEST_ARTICLE:
        article = as_markdown(item.html[: 4 * LONGEST_BODY])
        body = article if len(article) >= SHORTEST_ARTICLE else ""
    return printable(body[:LONGEST_BODY])


def _candidate(key: str, citation: Citation) -> Row:
    item, kind = citation.item, _kind(citation, citation.thing.kind)
    return {
        "key": key,
        "kind": kind,
        "url": without_tracking(item.original_url or item.url).replace(" ", "%20"),
        "title": item.title,
        "summary": shortened(item.summary, ARCHIVED_SUMMARY) if citation.too_old else item.summary,
        "body": "" if citation.too_old else _body(item, kind),
        "facts": _facts(citation),
        "published_at": citation.published,
        "state": ARCHIVED if citation.too_old else NEW,
        "reason": citation.too_old,
    }


def _enrich(candidate: Row, citation: Citation, is_new_sighting: bool) -> Row:
    """What this citation adds to a known candidate, as changed fields."""
    item = citation.item
    changes: Row = {"facts": candidate["facts"] | _facts(citation), "kind": _kind(citation, candidate["kind"])}
    # An old tool is news on the day that someone else points at it. What triage has seen never comes back.
    if is_new_sighting and citation.is_recent and candidate["state"] == ARCHIVED:
        changes |= {"state": NEW, "reason": "", "published_at": citation.published}
    if is_new_sighting and not citation.too_old:
        if candidate["state"] in (NEW, ARCHIVED) or not candidate["summary"]:
            changes["summary"] = max(candidate["summary"], item.summary, key=len)
        changes["body"] = candidate["body"] or _body(item, changes["kind"])
    return {name: value for name, value in changes.items() if candidate[name] != value}


def _sighting(candidate_id: int, citation: Citation) -> Row:
    return {
        "candidate": candidate_id,
        "source": citation.source_id,
        "url": citation.item.url,
        "title": citation.item.title,
        "link_key": citation.link_key,
        "anchor": citation.thing.anchor and printable(citation.thing.anchor),
        "guid_digest": citation.guid_digest,
    }


@transaction.atomic
def store(citations: list[Citation]) -> Stored:
    if not citations:
        return Stored([])
    # Two workers may hold the same link from different sources, so writers take turns on one row.
    Preferences.objects.select_for_update().get_or_create(pk=1)
    ledger = Ledger(citations)
    entered = [(citation, *ledger.enter(citation)) for citation in citations]
    telling = [(citation, key, is_new) for citation, key, is_new in entered if is_new or citation.item.facts]
    known = {row["key"]: row for row in among(Candidate.objects.values(), "key", {key for _, key, _ in telling})}

    created, revived, now = list[Row](), 0, timezone.now()
    for citation, key, is_new in telling:
        if (candidate := known.get(key)) is None:
            created.append(known.setdefault(key, _candidate(key, citation)))
        elif changes := _enrich(candidate, citation, is_new):
            candidate |= changes
            if "id" in candidate:
                revived += "state" in changes
                seen = {"first_seen_at": now} if "state" in changes else {}
                Candidate.objects.filter(pk=candidate["id"]).update(**changes, **seen)
    for candidate, pk in zip(created, insert(Candidate, created), strict=True):
        candidate["id"] = pk
    insert(Sighting, [_sighting(known[key]["id"], citation) for citation, key, is_new in telling if is_new])
    archived = sum(candidate["state"] == ARCHIVED for candidate in created)
    return Stored([key for _, key, _ in entered], len(created) + revived, archived)


def add_item(item: Item) -> Candidate:
    """The candidate for a link that the editor pasted, new or known."""
    if not (citations := cite(None, [item])):
        raise RadarError("That is not a web address. It should start with http:// or https://.")
    return Candidate.objects.get(key=store(citations).keys[0])
