"""The next digest: arrange it, see both editions, and publish it."""

from typing import Any

from django.contrib import messages
from django.db.models import prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize

from digests import composing, editions, mail, publishing
from digests.entries import PUBLIC_SECTIONS
from digests.models import Digest, Entry, Publication, Section
from radar_site.console import checkups
from radar_site.console.forms.digest import OpeningForm
from radar_site.console.views.acting import action, actor, number, posted
from radar_site.core.errors import RadarError
from stories.models import Story


def _draft() -> dict[str, Any]:
    draft = composing.current_draft()
    composing.refresh(draft)
    prefetch_related_objects([draft], "entries")
    return {
        "draft": draft,
        "public": editions.public(draft),
        "recipients": mail.recipient_count(),
        "obstacle": mail.obstacle(),
        "publication": Publication.load(),
    }


def _order(draft: Digest) -> list[tuple[str, list[Entry]]]:
    entries = draft.entries.all()
    kept = [(label, [e for e in entries if e.section == key and not e.removed]) for key, label in Section.choices]
    return [(label, group) for label, group in [*kept, ("Left out", [e for e in entries if e.removed])] if group]


def builder(request: HttpRequest) -> HttpResponse:
    form = OpeningForm(posted(request))
    if form.is_valid():
        try:
            publishing.edit_draft(composing.current_draft(), **form.cleaned_data)
            messages.success(request, "Saved.")
            return redirect("console:builder")
        except RadarError as error:
            form.add_error(None, str(error))
    context = _draft()
    draft, public = context["draft"], context["public"]
    # Only words that readers would get: Claude's may name a story that is not approved, and saving would adopt them.
    form.initial = {
        "headline": public.headline if public.has_own_headline else "",
        "opening": public.opening,
        "share_stack_notes": draft.share_stack_notes,
    }
    context |= {
        "form": form,
        "test": checkups.latest(checkups.COPY),
        "editors": editions.editors(draft),
        "order": _order(draft),
        "sections": [(section.value, section.label) for section in PUBLIC_SECTIONS],
        "has_mentions": Story.objects.queue().filter(is_pick=False, breaking=False).exists(),
    }
    return render(request, "console/digest/builder.html", context)


@action("console:builder")
def arrange(request: HttpRequest) -> str:
    move, _, pk = request.POST.get("action", "").partition(":")
    entry = get_object_or_404(Entry, pk=number(pk) or 0)
    match move:
        case "up" | "down":
            publishing.move_entry(entry, -1 if move == "up" else 1)
        case "remove":
            publishing.remove_entry(entry)
            return f"“{entry}” is left out. It stays approved for the next digest."
        case "restore":
            publishing.restore_entry(entry)
        case section:
            publishing.place_entry(entry, section)
    return ""


@action("console:builder")
def approve_mentions(request: HttpRequest) -> str:
    if not (count := publishing.approve_mentions(actor(request))):
        raise RadarError("No more mentions fit this digest. You can still approve one from the queue.")
    return f"Approved {count} mention{pluralize(count)}."


def publish(request: HttpRequest, pk: int) -> HttpResponse:
    digest = get_object_or_404(Digest, pk=pk)
    if digest.status != Digest.Status.DRAFT:
        messages.warning(request, "This digest has already been published.")
        return redirect("console:digest", pk)
    if request.method == "POST":
        try:
            publishing.publish(
                digest, actor(request), seen=request.POST.get("seen", ""), send_mail="mail" in request.POST
            )
        except RadarError as error:
            messages.error(request, str(error))
            return redirect(request.path)
        messages.success(request, "Published.")
        return redirect("console:digest", pk)
    return render(request, "console/digest/publish.html", _draft())
