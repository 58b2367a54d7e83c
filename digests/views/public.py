"""The pages that anyone may read."""

from contextlib import suppress

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views import defaults
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from digests import composing, editions, feed, pages
from digests.models import Digest, Entry
from digests.pages import Site
from digests.views.caching import cached_page
from radar_site.core.links import EDITORS_PATHS
from radar_site.core.text import one_line

LONGEST_QUERY = 200


def _digest(site: Site, slug: str) -> str:
    return pages.digest(site, get_object_or_404(Digest.objects.public(), slug=slug))


def _story(site: Site, slug: str, story: str) -> str:
    entry = get_object_or_404(Entry.objects.public().with_digest(), digest__slug=slug, slug=story)
    return pages.story(site, entry.digest, editions.public_item(entry, entry.digest))


archive = cached_page(pages.archive, kept=100)
latest = cached_page(pages.latest)
digest = cached_page(_digest, kept=1200)  # Three years of them, in about 20 MB.
story = cached_page(_story, kept=2000)
atom = cached_page(feed.render, content_type="application/atom+xml; charset=utf-8")
_results = cached_page(pages.search, kept=100)


@login_not_required
def search(request: HttpRequest) -> HttpResponseBase:
    return _results(request, query=one_line(request.GET.get("q", "")[:LONGEST_QUERY]))


def not_found(request: HttpRequest, exception: Http404) -> HttpResponse:
    """The site's `handler404`."""
    if request.path.startswith(EDITORS_PATHS):
        return defaults.page_not_found(request, exception)
    slug = request.resolver_match and request.resolver_match.kwargs.get("slug")
    if slug and Digest.objects.filter(slug=slug, status=Digest.Status.WITHDRAWN).exists():
        return HttpResponse(pages.message(Site.live(), "withdrawn"), status=410)
    return HttpResponse(pages.message(Site.live(), "missing"), status=404)


@login_not_required
@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    closed = (*EDITORS_PATHS, "/confirm/", "/unsubscribe/", "/search")
    return HttpResponse("User-agent: *\n" + "".join(f"Disallow: {path}\n" for path in closed), "text/plain")


@never_cache
@require_safe
def preview(request: HttpRequest) -> HttpResponse:
    """The draft as readers would see it. This one needs the login."""
    draft = composing.current_draft()
    with suppress(composing.AlreadyPublished):
        composing.refresh(draft)
    return HttpResponse(pages.digest(Site.live(), draft))
