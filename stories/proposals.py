"""Propose standing searches to add or retire. Proposing makes no request and changes no search."""

from collections.abc import Iterator
from datetime import timedelta

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.utils import timezone

from radar_site.core.models import Step
from radar_site.core.runlog import Result
from sources.models import Candidate, Sighting
from stories.decisions import Conflict
from stories.models import Gap, Proposal, Query, Story, Tool
from stories.stack import watching

ADD, RETIRE = Proposal.Action.ADD, Proposal.Action.RETIRE
Service = Query.Service

TRIAL = timedelta(days=30)  # How long a search has to show its worth.
FIRST_WEEK = timedelta(days=7)
LEAST_LIKED = 2
LEAST_KILLED = 5
MOST_TOOL_SEARCHES = 5
LIKED = (Story.Status.APPROVED, Story.Status.PUBLISHED)


def with_yield(queries: QuerySet[Query]) -> list[Query]:
    """Each gets the counts `found`, `kept`, `liked` and `killed`, over the last 30 days."""
    rows = list(queries.select_related("source", "gap", "tool").order_by("id"))
    story = "candidate__story__"
    counts = (
        Sighting.objects.filter(source__in=[q.source_id for q in rows], seen_at__gte=timezone.now() - TRIAL)
        .values("source")
        .annotate(
            found=Count("id"),
            kept=Count("id", filter=Q(candidate__state=Candidate.State.KEPT)),
            liked=Count("id", filter=Q(**{f"{story}status__in": LIKED}) | Q(**{f"{story}adopted_at__isnull": False})),
            killed=Count("id", filter=Q(**{f"{story}status": Story.Status.KILLED})),
        )
    )
    by_source = {row["source"]: row for row in counts}
    for query in rows:
        if row := by_source.get(query.source_id or 0):
            query.found, query.kept, query.liked, query.killed = row["found"], row["kept"], row["liked"], row["killed"]
    return rows


def _has_run_for(query: Query, span: timedelta) -> bool:
    """A search that is failing or switched off has had no chance."""
    source = query.source
    working = source and source.enabled and source.last_success_at and not source.failures
    return bool(working) and query.created_at <= timezone.now() - span


def _why_retire(query: Query) -> str:
    if query.liked or not _has_run_for(query, TRIAL):
        return ""
    if not query.found:
        return f"It found nothing in {TRIAL.days} days."
    if not query.kept:
        return f"Of the {query.found} it found in {TRIAL.days} days, none was worth a story."
    return f"You killed {query.killed} of its stories and approved none." if query.killed >= LEAST_KILLED else ""


def _from_yield(queries: list[Query]) -> Iterator[Proposal]:
    for query in queries:
        owner = {"gap": query.gap, "tool": query.tool, "service": query.service}
        if reason := _why_retire(query):
            yield Proposal(action=RETIRE, text=query.text, reason=reason, **owner)
        words = query.text.split()
        if query.gap and len(words) > 1 and not query.found and _has_run_for(query, FIRST_WEEK):
            wider = " ".join(words[-2:]) if len(words) > 2 else watching.name_word(query.text)
            yield Proposal(action=ADD, text=wider, reason=f"“{query.text}” finds nothing; this is wider.", **owner)


def _from_stack() -> Iterator[Proposal]:
    """Active projects are never used: their names are the most private part of the stack."""
    uses_mcp = Tool.objects.filter(Q(category=Tool.Category.MCP_SERVERS) | Q(name__iexact="MCP")).exists()
    runs_models = Tool.objects.filter(category=Tool.Category.MODELS_LOCAL).exists()
    for gap in Gap.objects.open().order_by("id"):
        phrase = " ".join(watching.keywords(gap.name))
        words = phrase.lower().split()
        if words and uses_mcp and "mcp" not in words:
            reason = f"You use MCP, and a server could fill “{gap}”."
            yield Proposal(action=ADD, gap=gap, service=Service.GITHUB, text=f"{phrase} mcp", reason=reason)
        if words and runs_models and "local" not in words:
            reason = f"You run models locally, and may want to do “{gap}” there."
            yield Proposal(action=ADD, gap=gap, service=Service.HN, text=f"local {phrase}", reason=reason)
    liked = Count("matches", filter=Q(matches__status__in=LIKED, matches__breaking=False))
    tools = Tool.objects.filter(private=False).exclude(category=Tool.Category.ACTIVE_PROJECTS).annotate(liked=liked)
    for tool in tools.filter(liked__gte=LEAST_LIKED).order_by("-liked", "id")[:MOST_TOOL_SEARCHES]:
        reason = f"You approved {tool.liked} stories about {tool}."
        yield Proposal(action=ADD, tool=tool, service=Service.HN, text=tool.name, reason=reason)


@transaction.atomic
def propose(step: Step) -> Result:
    queries = with_yield(Query.objects.filter(gap__closed_at=None))
    standing = {(query.service, query.text.lower()) for query in queries}
    due = {
        (proposal.action, proposal.service, proposal.text[:300]): proposal
        for proposal in (*_from_yield(queries), *_from_stack())
        if proposal.text and (proposal.action == RETIRE or (proposal.service, proposal.text.lower()) not in standing)
    }
    for earlier in Proposal.objects.all():
        fresh = due.pop((earlier.action, earlier.service, earlier.text), None)
        pending = Proposal.objects.filter(pk=earlier.pk, state=Proposal.State.PENDING)
        if fresh:
            pending.update(reason=fresh.reason)
        else:
            pending.delete()  # Its reason no longer holds.
    for (_, _, text), proposal in due.items():
        proposal.text = text
    Proposal.objects.bulk_create(due.values(), ignore_conflicts=True)
    waiting = Proposal.objects.pending().count()
    return Result(f"Changes to searches that wait for you: {waiting}.", {"proposed": len(due)})


def _answer(proposal: Proposal, state: Proposal.State) -> None:
    if not Proposal.objects.filter(pk=proposal.pk, state=Proposal.State.PENDING).update(state=state):
        raise Conflict("That proposal was already answered or withdrawn.")
    proposal.state = state


@transaction.atomic
def apply(proposal: Proposal) -> None:
    _answer(proposal, Proposal.State.APPLIED)
    search = {"service": proposal.service, "text": proposal.text}
    if proposal.action == ADD:
        Query.objects.create(gap=proposal.gap, tool=proposal.tool, **search)
    else:
        Query.objects.filter(**search).delete()
    watching.sync()


def dismiss(proposal: Proposal) -> None:
    _answer(proposal, Proposal.State.DISMISSED)
