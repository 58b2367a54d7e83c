"""What the console's buttons share: do one thing, say what came of it, and go back to the page."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.core.files.uploadedfile import UploadedFile
from django.http import Http404, HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.utils.http import url_has_allowed_host_and_scheme

from radar_site.core import limits
from radar_site.core.errors import RadarError

View = Callable[..., HttpResponse]

MOST_NOTES = 3


def actor(request: HttpRequest) -> str:
    return request.user.get_username()


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to."""
    return request.POST if request.method == "POST" else None


def number(text: str | None) -> int | None:
    """A whole number from a query or a hidden field, or None for anything that can't be a row's id."""
    return int(text) if text and text.isascii() and text.isdigit() and len(text) < 16 else None


def contents(upload: UploadedFile, most_bytes: int) -> bytes:
    if (upload.size or 0) > most_bytes:
        raise RadarError(f"{upload.name} is larger than the {most_bytes // limits.MB} MB that Radar reads.")
    return bytes(upload.read())


def warn(request: HttpRequest, notes: list[str], level: int = messages.WARNING) -> None:
    """Show the first few, so that they can't cover the page."""
    for note in notes[:MOST_NOTES]:
        messages.add_message(request, level, note)
    if len(notes) > MOST_NOTES:
        messages.add_message(request, level, f"And {len(notes) - MOST_NOTES} more like these.")


def action(page: str) -> Callable[[Callable[..., str]], View]:
    """Make a view of a function that acts and gives a sentence. It returns to `page`, or to the form's `next`.

    A GET, such as the one that follows signing in again, only returns.
    """

    def decorate(act: Callable[..., str]) -> View:
        @wraps(act)
        def view(request: HttpRequest, **kwargs: Any) -> HttpResponse:
            if request.method == "POST":
                try:
                    if sentence := act(request, **kwargs):
                        messages.success(request, sentence)
                except RadarError as error:
                    messages.error(request, str(error))
                except Http404:
                    messages.error(request, "That is no longer there. This page is now up to date.")
            back = request.POST.get("next", "")
            return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else page)

        return view

    return decorate
