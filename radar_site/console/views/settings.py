"""What the editor tunes. A change needs no restart."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from digests import dispatching, notices
from digests.models import Dispatch
from radar_site.console.forms import settings as forms
from radar_site.console.schedule import next_cycle
from radar_site.console.views.acting import action, posted
from radar_site.core.claude import gateway
from stories.triage import learning, reranking, rubric

MOST_DISPATCHES = 12


def _edit(request: HttpRequest, page: str, *kinds: type[forms.SettingsForm], **context: Any) -> HttpResponse:
    shown = [kind(posted(request)) for kind in kinds]
    if all(form.is_valid() for form in shown):
        for form in shown:
            form.store()
        messages.success(request, "Saved.")
        return redirect(request.path)
    return render(request, f"console/settings/{page}.html", {"forms": shown, **context})


def ranking(request: HttpRequest) -> HttpResponse:
    form, preview = forms.RankingForm(posted(request)), None
    previewing = "preview" in request.POST or request.headers.get("HX-Target") == "effect"
    if form.is_valid():
        if not previewing:
            form.store()
            reranking.request_rerank()
            messages.success(request, "Saved. Radar is ranking recent items again.")
            return redirect(request.path)
        preview = rubric.preview(form.instance)
    context = {"forms": [form], "can_preview": True, "preview": preview, "faults": form.errors}
    if request.headers.get("HX-Target") == "effect":
        return render(request, "console/settings/effect.html", context)
    return render(request, "console/settings/ranking.html", context | {"lessons": learning.lessons()})


def schedule(request: HttpRequest) -> HttpResponse:
    return _edit(request, "schedule", forms.ScheduleForm, next_cycle=next_cycle())


def writing(request: HttpRequest) -> HttpResponse:
    return _edit(request, "writing", forms.VoiceForm, forms.ClaudeForm, has_key=gateway.has_key())


def newsletter(request: HttpRequest) -> HttpResponse:
    return _edit(request, "newsletter", forms.NewsletterForm)


def outputs(request: HttpRequest) -> HttpResponse:
    return _edit(
        request, "outputs", forms.OutputsForm, dispatches=Dispatch.objects.defer("text", "data")[:MOST_DISPATCHES]
    )


@action("console:ranking")
def forget(request: HttpRequest) -> str:
    if "undo" in request.POST:
        learning.undo_reset()
        return "Your earlier decisions count again."
    learning.reset()
    return "Your earlier decisions no longer affect the ranking."


@action("console:outputs")
def test_outputs(request: HttpRequest) -> str:
    notices.send_test()
    return "A test message is on its way. Its result is listed on this page."


@action("console:outputs")
def retry_output(request: HttpRequest, pk: int) -> str:
    dispatching.retry(get_object_or_404(Dispatch, pk=pk))
    return "Radar is trying again."
