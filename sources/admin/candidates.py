"""Candidates are the record of what was seen, so they can be read and sent to triage but not edited or deleted."""

from typing import Any
from urllib.parse import urlencode

from django.contrib import admin, messages
from django.contrib.admin.views.main import ChangeList
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from django.urls import reverse
from django.utils import timezone
from django.utils.html import format_html, format_html_join
from django.utils.safestring import mark_safe

from radar_site.core.admin_parts import QuickListAdmin, RecordAdmin
from sources import drafts
from sources.identity import find_candidate, web_link
from sources.models import Candidate, Sighting, Source

MOST_LISTED = 1000


class FirstPages(Paginator):
    """Searches once, for the ids of the newest matches. Counting them all takes far longer than showing a page."""

    def __init__(self, candidates: QuerySet[Candidate], *args: Any) -> None:
        super().__init__(list(candidates.values_list("pk", flat=True)[:MOST_LISTED]), *args)

    def page(self, number: int | str) -> Page:
        page = super().page(number)
        page.object_list = Candidate.objects.filter(pk__in=page.object_list).order_by("-pk")
        return page


class SourceFilter(admin.SimpleListFilter):
    """Reached from the list of sources. It offers only the chosen one, as there may be thousands."""

    title = "source"
    parameter_name = "source"

    def lookups(self, request: HttpRequest, model_admin: admin.ModelAdmin) -> list[tuple[str, str]]:
        chosen = self.value() or ""
        sources = Source.objects.filter(pk=chosen).defer("cursor") if chosen.isdecimal() else []
        return [(chosen, source.name or drafts.default_name(source)) for source in sources]

    def queryset(self, request: HttpRequest, queryset: QuerySet) -> QuerySet:
        return queryset.filter(pk__in=Sighting.objects.filter(source=int(self.value() or 0)).values("candidate"))


class CandidateList(ChangeList):
    def get_results(self, request: HttpRequest) -> None:
        super().get_results(request)
        self.is_cut_short = self.result_count >= MOST_LISTED


class CandidateAdmin(RecordAdmin, QuickListAdmin):
    list_display = ("title", "kind", "state", "relevance", "published", "reason")
    list_filter = (SourceFilter, "state", "kind")
    paginator = FirstPages
    search_fields = ("title",)
    search_help_text = "Words from a title or a summary, or a link."
    ordering = ("-pk",)
    sortable_by = ()
    actions = ("send_to_triage",)
    fields = readonly_fields = (
        *("title", "link", "kind", "state", "outcome", "relevance", "published_at", "first_seen_at"),
        *("cited_by", "summary", "details", "body"),
    )

    def has_triage_permission(self, request: HttpRequest) -> bool:
        return admin.ModelAdmin.has_change_permission(self, request)

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return CandidateList

    def get_search_results(self, request: HttpRequest, queryset: Any, search_term: str) -> tuple[QuerySet, bool]:
        if link := web_link(search_term):
            found = find_candidate(link)
            return queryset.filter(pk=found.pk if found else 0), False
        return queryset.search(search_term) if search_term.strip() else queryset, False

    @admin.display(description="Score")
    def relevance(self, candidate: Candidate) -> str | None:
        return None if candidate.score is None else f"{candidate.score:.2f}"

    def published(self, candidate: Candidate) -> str:
        return f"{timezone.localdate(candidate.published_at):%d\xa0%b\xa0%Y}"

    def link(self, candidate: Candidate) -> str:
        return format_html('<a href="{}" rel="noreferrer">{}</a>', web_link(candidate.url), candidate.url)

    @admin.display(description="Reason")
    def outcome(self, candidate: Candidate) -> str:
        why = f"{reverse('console:why')}?{urlencode({'url': candidate.url})}"
        return format_html('{} <a href="{}">What became of it</a>', candidate.reason, why)

    def cited_by(self, candidate: Candidate) -> str:
        sightings = candidate.sightings.select_related("source").defer("source__cursor").order_by("pk")
        rows = ((sighting.source or "Pasted, or a deleted source", sighting.title) for sighting in sightings)
        return format_html_join(mark_safe("<br>"), "{}: {}", rows)

    def details(self, candidate: Candidate) -> str:
        return format_html_join(mark_safe("<br>"), "{}: {}", candidate.facts.items())

    @admin.action(description="Triage those that were too old", permissions=["triage"])
    def send_to_triage(self, request: HttpRequest, candidates: QuerySet[Candidate]) -> None:
        # "Select all" names only what is listed, but hands over every match.
        listed = list(candidates.values_list("pk", flat=True)[:MOST_LISTED])
        archived = candidates.filter(state=Candidate.State.ARCHIVED, pk__in=listed)
        sent = archived.update(state=Candidate.State.NEW, reason="", first_seen_at=timezone.now())
        messages.success(request, f"{sent:,} will be judged at the next triage.")
