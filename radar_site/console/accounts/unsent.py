"""A form that was sent after the login expired. It travels in the sign-in form, so a stranger can store nothing."""

from collections.abc import Callable

from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import render
from django.utils.http import urlencode


class LoginRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]) -> HttpResponse:  # type: ignore[override]
        fields = [(name, values) for name, values in request.POST.lists() if name != "csrfmiddlewaretoken"]
        has_password = any("password" in name for name, _ in fields)
        # With htmx, the page that holds the text is still on the screen.
        if not fields or has_password or "HX-Request" in request.headers:
            return super().handle_no_permission(request, view_func)
        context = {"form": AuthenticationForm(), "next": request.get_full_path(), "unsent": urlencode(fields, True)}
        return render(request, "accounts/login.html", context, status=403)


def offer(request: HttpRequest, address: str) -> HttpResponse:
    """After signing in: the same form, with the new login's token."""
    fields = QueryDict(request.POST["unsent"]).lists()
    return render(request, "accounts/unsent.html", {"address": address, "fields": list(fields)})
