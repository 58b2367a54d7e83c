"""Digests that have gone out: their mail and outputs, corrections, and withdrawal."""

from django.contrib import messages
from django.db.models import Count
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from digests import delivery, mail, publishing
from digests.models import Delivery, Digest, Dispatch, Entry
from radar_site.console.forms.digest import CorrectionForm
from radar_site.console.views.acting import action, actor, posted
from radar_site.console.views.paging import page_of
from radar_site.core.errors import RadarError

MOST_UNDELIVERED = 20
OUT = Digest.objects.exclude(status=Digest.Status.DRAFT).defer("brief")


def digests(request: HttpRequest) -> HttpResponse:
    page = page_of(OUT, request)
    sizes = dict(Entry.objects.filter(digest__in=page.rows).order_by().values_list("digest").annotate(Count("pk")))
    rows = [(digest, sizes.get(digest.pk, 0)) for digest in page.rows]
    return render(request, "console/digest/digests.html", {"page": page, "rows": rows})


def digest(request: HttpRequest, pk: int) -> HttpResponse:
    shown = get_object_or_404(OUT, pk=pk)
    dispatches = list(shown.dispatches.defer("text", "data"))
    undelivered = shown.deliveries.filter(status__in=[Delivery.Status.FAILED, Delivery.Status.UNKNOWN])
    busy = (Dispatch.Status.PENDING, Dispatch.Status.SENDING)
    context = {
        "digest": shown,
        "entries": shown.entries.defer("feature"),
        "tally": {str(status): count for status, count in delivery.tally(shown).items() if count},
        "undelivered": undelivered.select_related("subscriber")[:MOST_UNDELIVERED],
        "recipients": mail.recipient_count(),
        "obstacle": mail.obstacle(),
        "dispatches": dispatches,
        "patience": 3 if shown.mail_status == Digest.Mail.SENDING or any(d.status in busy for d in dispatches) else 0,
    }
    return render(request, "console/digest/digest.html", context)


@action("console:digests")
def steer_mail(request: HttpRequest, pk: int) -> str:
    shown = get_object_or_404(OUT, pk=pk)
    match request.POST.get("action"):
        case "pause":
            delivery.pause(shown)
            return "Sending is paused."
        case "send":
            delivery.carry_on(shown)
        case "failed" | "unknown" as status:
            delivery.resend(shown, status=status)
        case _:
            raise RadarError("Choose what to do with the mail.")
    return "Radar is sending it."


@action("console:digests")
def withdraw(request: HttpRequest, pk: int) -> str:
    publishing.withdraw(get_object_or_404(OUT, pk=pk), actor(request))
    return "Withdrawn. It is off your site and out of the feed."


def correct(request: HttpRequest, pk: int) -> HttpResponse:
    entry = get_object_or_404(Entry.objects.public(), pk=pk)
    form = CorrectionForm(posted(request), initial=model_to_dict(entry, CorrectionForm.base_fields))
    if not entry.feature:
        del form.fields["feature"]
    if form.is_valid():
        try:
            publishing.correct(entry, actor(request), **form.cleaned_data)
            messages.success(request, "Corrected. Readers now see your note.")
            return redirect("console:digest", entry.digest_id)
        except RadarError as error:
            form.add_error(None, str(error))
    return render(request, "console/digest/correct.html", {"form": form, "entry": entry})
