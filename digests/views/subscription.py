"""Joining and leaving. A GET only shows a button, since mail scanners follow links.

None of these acts on a session, so none needs a CSRF token: the form also sits on cached and exported pages, and
a one-click unsubscription comes from a mail provider.
"""

from collections.abc import Callable
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from digests import mail, pages
from digests.models import Subscriber
from digests.pages import Site
from digests.subscribers import membership, signups
from radar_site.core.errors import RadarError

View = Callable[..., HttpResponse]


def open_to_readers(view: View) -> View:
    return login_not_required(csrf_exempt(never_cache(require_http_methods(["GET", "HEAD", "POST"])(view))))


def _answer(name: str, status: int = 200, **context: Any) -> HttpResponse:
    return HttpResponse(pages.message(Site.live(), name, **context), status=status)


@open_to_readers
def subscribe(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _answer("subscribe")
    if mail.obstacle():
        return _answer("subscribe", 503)
    typed = request.POST.get("email", "")
    try:
        if not request.POST.get("leave_empty"):  # People never see this field; scripts fill it in.
            signups.sign_up(typed)
    except RadarError as error:
        return _answer(
            "subscribe", 429 if isinstance(error, signups.Overloaded) else 400, error=error, typed=typed[:254]
        )
    return _answer("check_mail")


@open_to_readers
def confirm(request: HttpRequest, token: str) -> HttpResponse:
    if not (signup := signups.open_signup(token)):
        reader = membership.by_token(token)
        if reader and reader.pk and reader.status == Subscriber.Status.ACTIVE:
            return _answer("confirmed")
        return _answer("expired", 404)
    if request.method != "POST":
        return _answer("confirm", email=signup.email)
    signups.confirm(signup)
    return _answer("confirmed")


@open_to_readers
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    if not (reader := membership.by_token(token)):
        return _answer("unknown_link", 404, is_test=token == mail.TEST_TOKEN)
    if request.method == "POST":
        membership.unsubscribe(reader)
    elif reader.status == Subscriber.Status.ACTIVE:
        return _answer("unsubscribe")
    return _answer("unsubscribed")
