"""A story's private side: why it matters to this stack."""

from typing import Any

from stories.triage.case import CLOSE, NEAR, SQUARELY, Case
from stories.triage.marking import listed
from stories.triage.profile import Interest

GENERAL = "Of general interest. Describe your stack to have news ranked for it."


def _about_tools(case: Case) -> str:
    named, nearest = case.match.named, case.match.nearest_tool
    if case.equivalent:
        role = f" ({case.equivalent.role})" if case.equivalent.role else ""
        return f"You already have {case.equivalent.name}{role} for this."
    if case.upgraded and case.upgraded.tool:
        pinned = case.upgraded.tool.version
        return f"A new version of {case.upgraded.name}" + (f"; you run {pinned}." if pinned else ", which you use.")
    if case.maker:
        others = [tool for tool in named if not tool.stems <= case.maker.stems]
        also = f" Involves {listed(others)} too." if others else ""
        return f"From the makers of {case.maker.name}, which you use.{also}"
    if named:
        return f"{'Involves' if case.is_news else 'About'} {listed(named)}, which you use."
    if nearest and case.match.nearness >= CLOSE:
        return f"In the same field as {nearest.name}, which you use."
    return ""


def _about_gap(case: Case) -> str:
    if gap := case.need(gap=True, least=SQUARELY):
        return f"{'Could fill' if case.is_news else 'Speaks to'} your gap “{gap.name}”."
    return f"Comes close to your gap “{gap.name}”." if (gap := case.need(gap=True, least=CLOSE)) else ""


def _about_project(case: Case) -> str:
    project = case.need(gap=False, least=NEAR)
    return f"May help with your project “{project.name}”." if project else ""


def _last_resort(case: Case) -> str:
    return f"Loosely related to “{case.loose_tie.name}”." if case.loose_tie else "Nothing ties it to your stack."


def _matched(case: Case) -> Interest | None:
    nearest = case.match.nearest_tool if case.match.nearness >= NEAR else None
    found = case.equivalent, case.upgraded, case.maker, *case.match.named, case.need(gap=False, least=NEAR), nearest
    return next((interest for interest in found if interest and not interest.is_stand_in), None)


def private_fields(case: Case, watched: str) -> dict[str, Any]:
    """The story's note and what it matched. `watched` is the watch list's phrase that it has, if any."""
    watching = f"Mentions “{watched}”, which you watch." if watched else ""
    if case.is_general:
        ties = [watching or GENERAL]
    elif case.equivalent:
        ties = [watching, _about_tools(case)]
    else:
        ties = [_about_gap(case), watching, _about_tools(case), _about_project(case)]
    tool, gap = _matched(case), None if case.equivalent else case.need(gap=True, least=CLOSE)
    return {
        "stack_note": " ".join(filter(None, [*(ties if any(ties) else [_last_resort(case)]), str(case.lean)])),
        "matched_tool": tool and tool.tool,
        "matched_gap": gap and gap.gap,
        "equivalent": case.equivalent and case.equivalent.tool,
    }
