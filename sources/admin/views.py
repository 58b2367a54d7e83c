"""The sources admin's own pages. They stand apart from Django's forms, which hold a transaction while they run."""

import secrets
from typing import Any

from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from radar_site.core import limits
from radar_site.core.errors import RadarError
from radar_site.core.jobs import enqueue
from sources import adding, discovery, drafts, opml, scanning
from sources.admin.forms import FindForm, FollowForm, OpmlForm
from sources.identity import web_link
from sources.kinds import KINDS
from sources.models import Source

DRAFT_FIELDS = ("kind", "target", "secret_url", "selector")
DRAFTS_KEPT = 5
ITEMS_SHOWN = 10


def _page(request: HttpRequest, template: str, title: str, **context: Any) -> HttpResponse:
    context = {**admin.site.each_context(request), "opts": Source._meta, "title": title, **context}
    return render(request, f"admin/sources/source/{template}.html", context)


def _keep(request: HttpRequest, source: Source) -> str:
    """A draft waits in the session and not in the page, because it may hold a secret address."""
    token, kept = secrets.token_hex(8), list(request.session.get("source_drafts", {}).items())
    draft = {field: getattr(source, field) for field in DRAFT_FIELDS}
    request.session["source_drafts"] = dict([*kept, (token, draft)][-DRAFTS_KEPT:])
    return token


def _with_secret(request: HttpRequest, source: Source, edited: Source | None) -> Source:
    """A secret address comes back from the form as its label."""
    known = [*request.session.get("source_drafts", {}).values(), *([vars(edited)] if edited else [])]
    same = (draft["secret_url"] for draft in known if draft["target"] == source.target)
    source.secret_url = source.secret_url or next(filter(None, same), "")
    return source


def _preview(request: HttpRequest, form: FindForm, edited: Source | None) -> dict[str, Any]:
    source = _with_secret(request, form.cleaned_data["source"], edited)
    chosen = form.cleaned_data["kind"]
    try:
        # A saved source, or a feed that was said to be private, must not turn into another.
        found = discovery.preview(source) if edited or chosen == "private" else discovery.explore(source)
    except RadarError as error:
        if source.kind == "feed" and chosen != "feed":
            form.add_error("target", str(error))
            return {}
        found = discovery.Found(drafts.named(source, ""), note=str(error))
    # Whether an address is a secret may be known only once it has been fetched.
    if source.secret_url or found.source.secret_url:
        form.show(found.source)
    source = found.source
    initial = {"draft": _keep(request, source), **({} if edited else {"name": source.name})}
    twins = Source.objects.filter(kind=source.kind, target=source.target).exclude(pk=edited.pk if edited else 0)
    return {
        "found": found,
        "items": [(item, web_link(item.original_url or item.url)) for item in found.items[:ITEMS_SHOWN]],
        "kind": KINDS[source.kind],
        "address": drafts.public_address(source),
        "twin": twins.exclude(secret_url="").first() if source.secret_url else twins.first(),
        "follow_form": FollowForm(instance=edited, initial=initial),
    }


def _follow(request: HttpRequest, form: FollowForm, edited: Source | None) -> Source:
    if not (draft := request.session.get("source_drafts", {}).get(form.cleaned_data["draft"])):
        raise RadarError("That preview has expired. Preview the source again.")
    chosen = {field: form.cleaned_data[field] for field in ("tier", "folder")}
    source = drafts.named(Source(**draft, **chosen), form.cleaned_data["name"])
    if edited is None:
        return adding.stored(source)
    adding.retarget(edited, source)
    Source.objects.filter(pk=edited.pk).update(name=source.name, **chosen)
    return edited


def find(request: HttpRequest, edited: Source | None = None) -> HttpResponse:
    """Preview a new source, or a change to a saved one, and then save it."""
    context: dict[str, Any] = {}
    form = FindForm()
    if "draft" in request.POST:
        follow_form = FollowForm(request.POST)
        try:
            if not follow_form.is_valid():
                raise RadarError("A name or a folder can have up to 300 characters. Preview the source again.")
            source = _follow(request, follow_form, edited)
        except RadarError as error:
            messages.error(request, str(error))
        else:
            enqueue(scanning.poll_now, source.pk)
            messages.success(request, f"You follow “{source}”. Radar is polling it now.")
            return redirect("admin:sources_source_changelist")
    elif request.method == "POST":
        form = FindForm({"kind": edited.kind if edited else "", **request.POST.dict()})
        context = _preview(request, form, edited) if form.is_valid() else {}
    title = f"Preview {edited}" if edited else "Add a source"
    return _page(request, "find", title, form=form, kinds=KINDS.values(), edited=edited, **context)


def import_opml(request: HttpRequest) -> HttpResponse:
    if not request.user.has_perm("sources.add_source"):
        raise PermissionDenied
    form = OpmlForm(request.POST, request.FILES) if request.method == "POST" else OpmlForm()
    if form.is_valid():
        try:
            imported = opml.import_file(form.cleaned_data["file"].read(limits.OPML_BYTES + 1))
        except RadarError as error:
            form.add_error("file", str(error))
        else:
            messages.success(request, str(imported))
            for note in imported.notes:
                messages.warning(request, note)
            return redirect("admin:sources_source_changelist")
    return _page(request, "import", "Import OPML", form=form)
