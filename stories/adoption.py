"""“Mark adopted” and “I upgraded”: decisions that change the stack. `decisions.undo` takes either back whole."""

import re

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.text import slugify

from radar_site.core.github import repository_of
from radar_site.core.text import one_line
from sandbox.models import SandboxRun
from sources.identity import package_of
from sources.models import Candidate
from stories import decisions
from stories.alerts import banner
from stories.models import Decision, Gap, Rubric, Story, Tool
from stories.stack import editing, effects, headlines, versions
from stories.stack.entries import repository
from stories.triage import rubric

Action = Decision.Action

IS_MCP_SERVER = re.compile(r"(?i)\bmcp[ -]server\b(?! support)|[\w@]-mcp\b|\bmcp-\w|/mcp\b")
GITHUB_LINK = re.compile(r"https://github\.com/[\w.-]+/[\w.-]*\w")


def _package(story: Story) -> tuple[str, str, str]:
    """Its ecosystem, name and version, from the trial if there was one."""
    if story.trial and story.trial.name:
        return story.trial.ecosystem, story.trial.name, story.trial.version
    for listed in story.candidate.facts.get("packages", []):
        if listed.get("ecosystem") in Tool.Ecosystem.values:
            return listed["ecosystem"], listed["name"], listed.get("version") or ""
    return *(package_of(story.url) or ("", "")), ""


def _category(story: Story, ecosystem: str, name: str) -> Tool.Category:
    kinds = (story.candidate.kind, story.trial.kind if story.trial else "")
    if Candidate.Kind.MODEL in kinds or ecosystem == "hf":
        return Tool.Category.MODELS_LOCAL
    if {Candidate.Kind.MCP_SERVER, SandboxRun.Kind.MCP} & {*kinds} or IS_MCP_SERVER.search(f"{name} {story.title}"):
        return Tool.Category.MCP_SERVERS
    return Tool.Category.MODELS_CLOUD if headlines.HOSTED_MODEL.match(name) else Tool.Category.TOOLS


def _linked_repository(candidate: Candidate, name: str) -> str:
    """An article links to many repositories. Only one of the tool's own name is taken for it."""
    linked = map(repository, GITHUB_LINK.findall(f"{candidate.summary}\n{candidate.body}"))
    return next((repo for repo in linked if name and slugify(repo.partition("/")[2]) == slugify(name)), "")


def _description(candidate: Candidate, name: str) -> str:
    """Ranking compares later items with this. A repository's title is only its name."""
    is_home = candidate.kind in (Candidate.Kind.REPOSITORY, Candidate.Kind.PACKAGE, Candidate.Kind.MCP_SERVER)
    text = one_line(candidate.summary if is_home and candidate.summary else candidate.title)
    return text[:300] if name and text != name else ""


def tool_of(story: Story) -> Tool:
    """The unsaved entry that adopting this story would add. Its name is empty if the story gives none."""
    facts, headline = story.candidate.facts, one_line(story.candidate.title)
    ecosystem, package, version = _package(story)
    repo = repository(facts.get("repo") or repository_of(story.url))
    name = package or repo.partition("/")[2] or headlines.name_in(headline)
    released = versions.parse(str(facts.get("version") or ""))
    in_registry = ecosystem in Tool.Ecosystem.values
    return Tool(
        name=name[:300],
        category=_category(story, ecosystem, name),
        description=_description(story.candidate, name),
        repo=repo or _linked_repository(story.candidate, name),
        version=((version if in_registry else "") or (released.text if released else ""))[:100],
        ecosystem=ecosystem if in_registry else "",
    )


def gap_to_close(story: Story) -> Gap | None:
    """The open gap that this story's tool fills, to offer with “Mark adopted”."""
    return story.matched_gap if story.matched_gap and not story.matched_gap.closed_at else None


def _file(new: Tool, done: effects.Effects) -> Tool:
    same = Q(name__iexact=new.name) | Q(package__iexact=new.name)
    if new.repo and not new.ecosystem:
        same |= Q(repo__iexact=new.repo)
    tools = Tool.objects.exclude(category=Tool.Category.ACTIVE_PROJECTS).select_for_update().order_by("id")
    tool = (tools.filter(ecosystem__in=("", new.ecosystem)) if new.ecosystem else tools).filter(same).first()
    if tool is None:
        effects.create(done, new, "name", "version", "imported_version")
        return new
    news: dict[str, object] = {"repo": new.repo} if new.repo and not tool.repo else {}
    if new.version and (not tool.version or versions.is_newer(new.version, tool.version)):
        news |= {"version": new.version, "at_least": False}
    effects.change(done, tool, **news)
    return tool


def _demote_equivalents(story: Story, tool: Tool, done: effects.Effects) -> None:
    """Other waiting answers to the same gap now duplicate something in the stack."""
    if not story.matched_gap_id:
        return
    rules = Rubric.load()
    rivals = Story.objects.undecided().filter(
        matched_gap=story.matched_gap_id, category=Story.Category.LAUNCH, breaking=False, equivalent=None
    )
    for rival in rivals.filter(adopted_at=None).exclude(pk=story.pk).select_for_update().order_by("id"):
        marks = {**rival.criteria, "integration": 1, "novelty": 0}
        effects.change(
            done,
            rival,
            equivalent_id=tool.pk,
            criteria=marks,
            criteria_notes=rival.criteria_notes | dict.fromkeys(("integration", "novelty"), f"You adopted {tool}."),
            stack_note=f"You adopted {tool} for “{story.matched_gap}”.",
            score=rubric.total(marks, rules),
            is_pick=rival.is_promoted or rubric.verdict(marks, rules) == "pick",
        )


def _finish(decision: Decision, done: effects.Effects) -> Decision:
    clearings = editing.settle(rerank=False)  # An undo moments later should find the other stories as this left them.
    decision.effects = done | {"decisions": [cleared.pk for cleared in clearings]}
    decision.save(update_fields=["effects"])
    return decision


@transaction.atomic
def adopt(story: Story, actor: str, *, revision: int | None = None, close_gap: bool = False) -> Decision:
    """The decision's reason says what was filed where. On an alert, adopting the release is upgrading."""
    decisions.claim(story, Action.ADOPT, revision)
    if story.breaking:
        return upgraded(story, actor)
    if story.adopted_at:
        raise decisions.Conflict(f"“{story}” is already marked adopted.")
    done: effects.Effects = {}
    now, new = timezone.now(), tool_of(story)
    is_named = bool(new.name)
    if not is_named:
        # The whole headline matches nothing by mistake, and is not worth a look-up.
        new.name, new.looked_up_at = one_line(story.title)[:300], now
    tool = _file(new, done)
    _demote_equivalents(story, tool, done)
    reason = f"{tool} is in your stack, under {tool.get_category_display()}."
    if not is_named:
        reason = f"The story names no tool, so its headline is in your stack, under {tool.get_category_display()}."
        reason += " Give it its name on the Stack page."
    if close_gap and (gap := gap_to_close(story)):
        effects.change(done, gap, closed_at=now.isoformat())
        gap.refresh_from_db()
        reason += f" The gap “{gap}” is closed."
    return _finish(decisions.record(story, Action.ADOPT, actor, reason, adopted_at=now), done)


@transaction.atomic
def upgraded(story: Story, actor: str, *, revision: int | None = None) -> Decision:
    """Move the pin, and clear this alert and the tool's older ones."""
    decisions.claim(story, Action.UPGRADE, revision)
    tool = Tool.objects.select_for_update().filter(pk=story.matched_tool_id or 0).first()
    if not story.breaking or tool is None:
        raise decisions.Conflict(f"“{story}” is not an alert about a tool in your stack.")
    done: effects.Effects = {}
    if versions.is_newer(story.alert_version, tool.version):
        effects.change(done, tool, version=story.alert_version, at_least=False)
    reason = f"{tool} is pinned at {tool.version}."
    return _finish(decisions.record(story, Action.UPGRADE, actor, reason, **banner.cleared(story)), done)
