from typing import Any

from django.contrib import auth
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import AuthenticationForm, UserCreationForm
from django.contrib.auth.views import LoginView
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache

from radar_site.console.accounts import invitation, throttle, unsent
from radar_site.core.models import Preferences


class LoginForm(AuthenticationForm):
    request: HttpRequest

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        username = self.cleaned_data["username"]
        if not throttle.admit(self.request, username):
            raise ValidationError(f"Too many wrong passwords. Try again in {throttle.WINDOW.seconds // 60} minutes.")
        cleaned = super().clean()
        throttle.forgive(self.request, username)
        return cleaned


class Login(LoginView):
    template_name = "accounts/login.html"
    authentication_form = LoginForm

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        carried = {"unsent": unsent.carried_by(self.request), "prefix": unsent.PREFIX}
        return super().get_context_data(no_account=invitation.is_open(), **carried, **kwargs)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        onward = super().form_valid(form)
        if fields := unsent.carried_by(self.request):
            # Signing in changes the token, so the browser can't simply be sent on with them.
            return render(self.request, "accounts/unsent.html", {"address": onward["Location"], "unsent": fields})
        return onward


@login_not_required
@never_cache
def setup(request: HttpRequest, token: str) -> HttpResponse:
    form: UserCreationForm = UserCreationForm(request.POST if request.method == "POST" else None)
    with transaction.atomic():
        # Of two posts at once, the second waits here and then finds the link used.
        Preferences.objects.select_for_update().first()
        if not invitation.accepts(token):
            return render(request, "accounts/link_used.html", status=404)
        if not form.is_valid():
            return render(request, "accounts/setup.html", {"form": form})
        form.instance.is_staff = form.instance.is_superuser = True
        editor = form.save()
    auth.login(request, editor)
    return redirect("/console/")
