"""The people who get the digest by mail."""

from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render

from digests import mail
from digests.models import Subscriber
from digests.subscribers import exporting, importing, membership
from radar_site.console.views.acting import action, contents, number, warn
from radar_site.console.views.paging import page_of
from radar_site.core import limits
from radar_site.core.errors import RadarError
from radar_site.core.text import one_line


def subscribers(request: HttpRequest) -> HttpResponse:
    words = one_line(request.GET.get("q", ""))
    rows = Subscriber.objects.listed()
    context = {
        "page": page_of(rows.filter(email__icontains=words) if words else rows, request),
        "words": words,
        "recipients": mail.recipient_count(),
        "obstacle": mail.obstacle(),
    }
    return render(request, "console/digest/subscribers.html", context)


@action("console:subscribers")
def import_file(request: HttpRequest) -> str:
    if not (uploads := request.FILES.getlist("file")):
        raise RadarError("Choose a file first.")
    summary = importing.import_csv(contents(uploads[0], limits.SUBSCRIBER_FILE_BYTES))
    warn(request, summary.problems)
    return str(summary)


def export(request: HttpRequest) -> StreamingHttpResponse:
    return exporting.download()


@action("console:subscribers")
def unsubscribe(request: HttpRequest) -> str:
    subscriber = get_object_or_404(Subscriber.objects.listed(), pk=number(request.POST.get("subscriber")))
    membership.unsubscribe(subscriber)
    return f"{subscriber} will get no more mail."


@action("console:subscribers")
def erase(request: HttpRequest) -> str:
    if not membership.erase(address := request.POST.get("address", "").strip()):
        raise RadarError(f"Radar holds nothing on {one_line(address)}.")
    return "That address has been erased."
