"""The first five minutes: the stack, the gaps, the clock, and then the first scan."""

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone

from radar_site.console import pipeline, progress
from radar_site.console.forms.stack import ClockForm, GapsForm, PicksForm
from radar_site.console.views import connections
from radar_site.console.views.acting import action, posted
from radar_site.console.views.stack import import_uploads
from radar_site.core.errors import RadarError
from radar_site.core.models import Preferences
from stories.models import Gap, Story, Tool
from stories.stack import importing


def stack(request: HttpRequest) -> HttpResponse:
    form = PicksForm(posted(request))
    if form.is_valid():
        try:
            with transaction.atomic():
                importing.add(form.entries())
                if request.FILES:
                    messages.success(request, str(import_uploads(request)))
            return redirect("console:welcome-gaps")
        except RadarError as error:
            form.add_error(None, str(error))
    have = set(Tool.objects.values_list("name", flat=True))
    return render(request, "console/welcome/stack.html", {"form": form, "have": have, "step": 1})


def gaps(request: HttpRequest) -> HttpResponse:
    form = GapsForm(posted(request))
    if form.is_valid():
        importing.add([], [*form.cleaned_data["picks"], *form.cleaned_data["others"]])
        return redirect("console:welcome-clock")
    have = set(Gap.objects.open().values_list("name", flat=True))
    names = [*form.suggestions, *sorted(have.difference(form.suggestions))]
    return render(request, "console/welcome/gaps.html", {"form": form, "names": names, "have": have, "step": 2})


def _finish() -> None:
    Preferences.objects.filter(onboarded_at=None).update(onboarded_at=timezone.now())


def clock(request: HttpRequest) -> HttpResponse:
    form = ClockForm(posted(request))
    if form.is_valid():
        form.store()
        _finish()
        try:
            pipeline.request_cycle()
        except RadarError as error:
            messages.error(request, str(error))
        return redirect("console:welcome-scan")
    # A server's own zone is often not its editor's.
    form.fields["time_zone"].widget.attrs["data-guess-zone"] = not (form.is_bound or form.instance.onboarded_at)
    return render(request, "console/welcome/clock.html", {"form": form, "step": 3})


def scan(request: HttpRequest) -> HttpResponse:
    context = {"progress": progress.now(), "waiting": Story.objects.queue().count(), "step": 4}
    return render(request, "console/welcome/scan.html", context | connections.standing())


@action("console:queue")
def skip(request: HttpRequest) -> str:
    _finish()
    return ""
