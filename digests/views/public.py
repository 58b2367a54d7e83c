"""The pages that anyone may read. Each is rendered once per change of the site, and served with a validator."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache, wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils.cache import get_conditional_response
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from digests import composing, feed, pages
from digests.models import Digest, Entry, Publication
from digests.pages import Site
from radar_site.core import links
from radar_site.core.models import Preferences
from radar_site.core.text import one_line

HTML = "text/html; charset=utf-8"
PAGES_KEPT = 64  # Of each kind, in each process.
LONGEST_QUERY = 200


class Withdrawn(Http404):
    pass


def _refusal(error: Http404) -> HttpResponse:
    name, status = ("withdrawn", 410) if isinstance(error, Withdrawn) else ("missing", 404)
    return HttpResponse(pages.message(Site.live(), name), status=status)


def public_page(
    render: Callable[..., str], content_type: str = HTML, also: Callable[[], object] = str
) -> Callable[..., HttpResponseBase]:
    """`also` gives whatever else, besides the publication's stamp and address, the page depends on."""

    @lru_cache(PAGES_KEPT)
    def rendered(version: object, **arguments: Any) -> tuple[bytes, str]:
        body = render(Site.live(), **arguments).encode()
        return body, f'"{hashlib.sha256(body).hexdigest()[:32]}"'

    @login_not_required
    @require_safe
    @wraps(render)
    def view(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        stamp = Publication.objects.values_list("stamp", flat=True).first() or Publication.load().stamp
        try:
            body, etag = rendered((stamp, links.absolute(""), also()), **arguments)
        except Http404 as error:
            return _refusal(error)
        # Caches must ask each time, so that a correction or a withdrawal shows at once.
        response = HttpResponse(body, content_type, headers={"ETag": etag, "Cache-Control": "public, no-cache"})
        return get_conditional_response(request, etag=etag, response=response) or response

    return view


def _published(slug: str) -> Digest:
    if Digest.objects.filter(slug=slug, status=Digest.Status.WITHDRAWN).exists():
        raise Withdrawn
    return get_object_or_404(Digest.objects.public(), slug=slug)


def _digest(site: Site, slug: str) -> str:
    return pages.digest(site, _published(slug))


def _story(site: Site, slug: str, story: str) -> str:
    return pages.story(site, get_object_or_404(Entry.objects.public(), digest=_published(slug), slug=story))


def _shows_run_totals() -> bool:
    return Preferences.objects.filter(public_run_totals=True).exists()


archive = public_page(pages.archive, also=_shows_run_totals)
latest = public_page(pages.latest)
digest = public_page(_digest)
story = public_page(_story)
atom = public_page(feed.render, "application/atom+xml; charset=utf-8")
_results = public_page(pages.search)


@login_not_required
def search(request: HttpRequest) -> HttpResponseBase:
    return _results(request, query=one_line(request.GET.get("q", "")[:LONGEST_QUERY]))


@login_not_required
@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    closed = ("admin/", "console/", "confirm/", "unsubscribe/", "search")
    return HttpResponse("User-agent: *\n" + "".join(f"Disallow: /{path}\n" for path in closed), "text/plain")


@never_cache
@require_safe
def preview(request: HttpRequest) -> HttpResponse:
    """The draft as readers would see it. This one needs the login."""
    draft = composing.current_draft()
    with suppress(composing.AlreadyPublished):
        composing.refresh(draft)
    return HttpResponse(pages.digest(Site.live(), draft))
