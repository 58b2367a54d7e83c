"""The public pages as text. The web server and the static export both get them here, and no request plays a part."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlsplit

from django.core.paginator import Paginator
from django.http import Http404
from django.template.loader import render_to_string
from django.urls import reverse

from digests import editions, mail
from digests.models import Digest, Entry, Publication
from digests.values import Edition, Item
from radar_site.core import links
from radar_site.core.middleware import POLICY
from radar_site.core.models import Preferences

DIGESTS_A_PAGE = 20
MOST_RESULTS = 50


@dataclass(frozen=True)
class Site:
    publication: Publication
    url: str
    subscribe_url: str  # Empty while no confirmation could be mailed.
    policy: str = ""  # A static host sends no header of ours, so an export carries its policy in each page.

    @classmethod
    def live(cls) -> "Site":
        publication = Publication.load()
        return cls(publication, links.absolute(""), "" if mail.obstacle(publication) else reverse("digests:subscribe"))

    @classmethod
    def exported(cls, url: str) -> "Site":
        live = cls.live()
        policy = POLICY.replace("; frame-ancestors 'none'", "")
        if live.subscribe_url:
            policy = policy.replace("form-action 'self'", f"form-action {live.url}")
        return cls(live.publication, url.rstrip("/"), live.subscribe_url and live.url + live.subscribe_url, policy)

    @property
    def is_export(self) -> bool:
        return bool(self.policy)

    @property
    def root(self) -> str:
        """What precedes every path: a static host may serve the site from a folder."""
        return urlsplit(self.url).path if self.is_export else ""


def _render(site: Site, template: str, **context: Any) -> str:
    return render_to_string(f"digests/{template}.html", {"site": site, "root": site.root, **context})


def message(site: Site, name: str, **context: Any) -> str:
    return _render(site, f"messages/{name}", **context)


def _archive() -> Paginator:
    return Paginator(Digest.objects.public().prefetch_related("entries"), DIGESTS_A_PAGE)


def archive_numbers() -> range:
    return _archive().page_range


def archive_path(number: int) -> str:
    return reverse("digests:archive", args=[number]) if number > 1 else reverse("digests:home")


def archive(site: Site, number: int = 1) -> str:
    paginator = _archive()
    if number not in paginator.page_range:
        raise Http404
    page = paginator.page(number)
    return _render(
        site,
        "archive",
        path=archive_path(number),
        editions=[editions.public(digest) for digest in page],
        newer=page.has_previous() and archive_path(number - 1),
        older=page.has_next() and archive_path(number + 1),
        has_run_totals=not site.is_export and Preferences.load().public_run_totals,
    )


def _digest_page(site: Site, digest: Digest, edition: Edition) -> str:
    neighbours = {}
    if digest.published_at:
        others = Digest.objects.public().only("slug", "date")
        neighbours["older"] = others.filter(published_at__lt=digest.published_at).first()
        neighbours["newer"] = others.filter(published_at__gt=digest.published_at).last()
    return _render(site, "digest", edition=edition, path=edition.path, is_draft=not digest.slug, **neighbours)


def digest(site: Site, digest: Digest) -> str:
    return _digest_page(site, digest, editions.public(digest))


def latest(site: Site) -> str:
    newest = Digest.objects.public().first()
    return digest(site, newest) if newest else message(site, "nothing_yet")


def story(site: Site, digest: Digest, item: Item) -> str:
    return _render(site, "story", digest=digest, item=item, path=item.path)


def digest_and_stories(site: Site, digest: Digest) -> Iterator[tuple[str, str]]:
    edition = editions.public(digest)
    yield edition.path, _digest_page(site, digest, edition)
    yield from ((item.path, story(site, digest, item)) for item in edition.items)


def search(site: Site, query: str) -> str:
    # There is one draft at a time, so ids follow the digests' order, and the database need not sort every match.
    found = list(Entry.objects.public().search(query).with_digest().order_by("-id")[: MOST_RESULTS + 1])
    shown = sorted(found[:MOST_RESULTS], key=lambda entry: (-entry.digest_id, entry.position))
    results = [(entry.digest.date, editions.public_item(entry, entry.digest)) for entry in shown]
    return _render(site, "search", query=query, results=results, has_more=len(found) > MOST_RESULTS)
