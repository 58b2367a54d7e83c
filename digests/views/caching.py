"""A public page is rendered once for each version of the site, and served with a validator."""

import hashlib
from collections.abc import Callable
from functools import lru_cache, wraps
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.cache import get_conditional_response
from django.views.decorators.http import require_safe

from digests.models import Publication
from digests.pages import Site
from radar_site.core import links
from radar_site.core.models import Preferences

# In SQL, because building this query would take the ORM longer than the rest of the request.
VERSION = (
    f"SELECT (SELECT stamp FROM {Publication._meta.db_table}), "
    f"(SELECT public_run_totals FROM {Preferences._meta.db_table})"
)


def _version() -> object:
    with connection.cursor() as cursor:
        cursor.execute(VERSION)
        stamp, shows_totals = cursor.fetchone()
    return stamp or Publication.load().stamp, shows_totals, links.absolute("")


def cached_page(
    render: Callable[..., str], *, kept: int = 1, content_type: str = "text/html; charset=utf-8"
) -> Callable[..., HttpResponseBase]:
    """A view of `render(site, **arguments)`. Each process holds the `kept` pages that were last asked for."""

    @lru_cache(1)  # A new version frees all the old one's pages.
    def pages_of(version: object) -> Callable[..., tuple[bytes, str]]:
        site = Site.live()

        @lru_cache(kept)
        def page(**arguments: Any) -> tuple[bytes, str]:
            body = render(site, **arguments).encode()
            return body, f'"{hashlib.sha256(body).hexdigest()[:32]}"'

        return page

    @login_not_required
    @require_safe
    @wraps(render)
    def view(request: HttpRequest, **arguments: Any) -> HttpResponseBase:
        body, etag = pages_of(_version())(**arguments)
        # Caches must ask each time, so that a correction or a withdrawal shows at once.
        response = HttpResponse(body, content_type, headers={"ETag": etag, "Cache-Control": "public, no-cache"})
        return get_conditional_response(request, etag=etag, response=response) or response

    return view
