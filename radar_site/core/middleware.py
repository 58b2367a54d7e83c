from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from radar_site.core.links import EDITORS_PATHS
from radar_site.core.models import Preferences

Handler = Callable[[HttpRequest], HttpResponse]

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def content_security_policy(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.setdefault("Content-Security-Policy", POLICY)
        return response

    return middleware


def editor_time_zone(get_response: Handler) -> Handler:
    """Show times behind the login in the editor's zone. Public pages show stored dates and skip the query."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if not request.path.startswith(EDITORS_PATHS):
            return get_response(request)
        with timezone.override(Preferences.load().zone):
            return get_response(request)

    return middleware
