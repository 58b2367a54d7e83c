"""The tools that the editor has, and the gaps that they want filled."""

from django.contrib import messages
from django.db.models import F, Q
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from radar_site.console.forms.stack import ToolForm
from radar_site.console.views.acting import action, contents, posted, warn
from radar_site.console.views.paging import page_of
from radar_site.core import limits
from radar_site.core.errors import RadarError
from radar_site.core.text import one_line
from stories import proposals
from stories.models import Gap, Proposal, Query, Tool
from stories.stack import editing, exporting, importing

MOST_PROPOSALS = 20


def tools(request: HttpRequest) -> HttpResponse:
    words = one_line(request.GET.get("q", ""))
    rows = Tool.objects.filter(name__icontains=words).order_by("category", Lower("name"))
    return render(request, "console/stack/tools.html", {"page": page_of(rows, request), "words": words})


def tool(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    form = ToolForm(posted(request), instance=get_object_or_404(Tool, pk=pk) if pk else None)
    if form.is_valid():
        try:
            messages.success(request, f"Saved “{editing.save_tool(form.instance)}”.")
            return redirect("console:stack")
        except RadarError as error:
            form.add_error(None, str(error))
    return render(request, "console/stack/tool.html", {"form": form, "pk": pk})


@action("console:stack")
def remove_tool(request: HttpRequest, pk: int) -> str:
    editing.remove_tool(removed := get_object_or_404(Tool, pk=pk))
    return f"Removed “{removed}” from your stack."


def import_uploads(request: HttpRequest) -> importing.Summary:
    uploads = request.FILES.getlist("files")
    summary = importing.import_files((each.name or "", contents(each, limits.STACK_FILE_BYTES)) for each in uploads)
    warn(request, summary.notes)
    return summary


@action("console:stack")
def import_files(request: HttpRequest) -> str:
    if not request.FILES:
        raise RadarError("Choose a file first.")
    return str(import_uploads(request))


def export(request: HttpRequest) -> HttpResponse:
    headers = {"Content-Disposition": 'attachment; filename="stack.yaml"'}
    return HttpResponse(exporting.as_yaml(), "application/yaml; charset=utf-8", headers=headers)


def gaps(request: HttpRequest) -> HttpResponse:
    error = ""
    if request.method == "POST":
        try:
            messages.success(request, f"Radar will look for “{editing.add_gap(request.POST.get('name', ''))}”.")
            return redirect("console:gaps")
        except RadarError as refusal:
            error = str(refusal)
    page = page_of(Gap.objects.order_by(F("closed_at").desc(nulls_first=True), "-id"), request)
    searches = proposals.with_yield(Query.objects.filter(Q(gap__in=page.rows) | Q(gap=None)))
    context = {
        "page": page,
        "gaps": [(gap, [search for search in searches if search.gap_id == gap.pk]) for gap in page.rows],
        "tool_searches": [search for search in searches if search.gap_id is None],
        "proposals": Proposal.objects.pending()[:MOST_PROPOSALS],
        "error": error,
    }
    return render(request, "console/stack/gaps.html", context)


@action("console:gaps")
def change_gap(request: HttpRequest, pk: int) -> str:
    gap = get_object_or_404(Gap, pk=pk)
    match request.POST.get("action"):
        case "close":
            editing.close_gap(gap)
            return f"Radar has stopped looking for “{gap}”."
        case "remove":
            editing.remove_gap(gap)
            return f"Removed “{gap}”."
    return f"Radar will look for “{editing.add_gap(gap.name)}” again."


@action("console:gaps")
def answer_proposal(request: HttpRequest, pk: int) -> str:
    proposal = get_object_or_404(Proposal, pk=pk)
    if "apply" in request.POST:
        proposals.apply(proposal)
        return f"Done: {proposal}."
    proposals.dismiss(proposal)
    return "Dismissed. Radar won’t suggest it again."
