"""A form that was sent after the login expired. It travels in the sign-in form, so a stranger can store nothing."""

from collections.abc import Callable

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers

PREFIX = "unsent:"  # Of its fields in the sign-in form.

Fields = list[tuple[str, list[str]]]


class LoginRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> HttpResponse:  # type: ignore[override]
        fields = [(name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"]
        # A page can't hold a file, and shouldn't hold a password. With htmx, the form is still on the screen.
        can_travel = fields and not request.FILES and not any("password" in name for name, _ in fields)
        if not can_travel or "HX-Request" in request.headers:
            return super().handle_no_permission(request, view_func)
        context = {"form": AuthenticationForm(), "next": request.get_full_path(), "unsent": fields, "prefix": PREFIX}
        response = render(request, "accounts/login.html", context, status=403)
        add_never_cache_headers(response)
        return response


def carried_by(request: HttpRequest) -> Fields:
    return [(name.removeprefix(PREFIX), values) for name, values in request.POST.lists() if name.startswith(PREFIX)]
