"""Tools that do what one in the stack already does."""

import re

from sources.models import Candidate
from stories.models import Tool
from stories.triage import naming, profile, signs, words
from stories.triage.gists import Gist
from stories.triage.profile import Interest
from stories.triage.relevance import Match

SAME_PURPOSE = 0.55  # How much nearer than usual to what the tool does, by meaning alone.
LEAST_NEARNESS = 0.25  # When the item also uses the very words.
RIVAL = r"(?i)(?:alternative to|replacement for|replaces|clone of)\s+{0}|{0}[\s-]+(?:alternative|replacement|clone)"
# "A dashboard for vector databases" serves such tools and isn't one.
SERVES = re.compile(r"(?i)\s(?:for|with|in|on|to|from|using|that|which|via|into)\s")


def _is_comparable(interest: Interest) -> bool:
    """A new model is news even to someone who has one, and a protocol has no rivals among its own servers."""
    tool = interest.tool
    if tool is None or interest.is_stand_in or tool.category not in (Tool.Category.TOOLS, Tool.Category.MCP_SERVERS):
        return False
    return "model" not in interest.role.lower()


def _calls_itself(gist: Gist, purpose: str) -> bool:
    wanted = words.stems(purpose)
    claims = (SERVES.split(part)[0] for part in re.split(r"[:.]\s|\s[–—-]\s", gist.text)[:3])
    return bool(wanted) and any(wanted <= words.terms(claim) for claim in claims)


def _rivals(interest: Interest, gist: Gist) -> bool:
    if re.search(RIVAL.format(rf"\b{re.escape(interest.short_name)}(?!\w)"), gist.text):
        return True
    is_server = interest.tool is not None and interest.tool.category == Tool.Category.MCP_SERVERS
    return is_server and len(interest.stems) > 1 and signs.is_mcp_server(gist.candidate)


def find(gist: Gist, match: Match) -> Interest | None:
    candidate = gist.candidate
    if candidate.kind in (Candidate.Kind.RELEASE, Candidate.Kind.PAPER, Candidate.Kind.MODEL):
        return None
    if not (signs.is_usable(candidate) or signs.is_launch(candidate)):
        return None
    for named in filter(_is_comparable, match.named):
        if _rivals(named, gist) and not naming.is_from_maker(named, candidate):
            return named
    # Whatever else names the tool builds on it.
    tool = match.nearest_tool
    if tool is None or tool in match.named or not _is_comparable(tool):
        return None
    if tool.role and profile.roles().get(naming.own_name(candidate).lower()) == tool.role:
        return tool
    if tool.role:
        return tool if match.nearness >= LEAST_NEARNESS and _calls_itself(gist, tool.role) else None
    return tool if match.nearness >= SAME_PURPOSE else None
