"""The free gate: what no score can make worth the editor's time."""

from collections.abc import Iterable
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from sources.models import Candidate
from stories.stack import versions
from stories.triage import naming
from stories.triage.relevance import Match


def _line(candidate: Candidate) -> tuple[str, str] | None:
    """What a release is a version of."""
    version = versions.parse(str(candidate.facts.get("version", "")))
    if candidate.kind != Candidate.Kind.RELEASE or not candidate.facts.get("repo"):
        return None
    return str(candidate.facts["repo"]).lower(), version.component if version else ""


def _is_prerelease(candidate: Candidate) -> bool:
    version = versions.parse(str(candidate.facts.get("version", "")))
    return bool(candidate.facts.get("prerelease") or (version and version.is_prerelease))


def _order(release: Candidate) -> tuple[object, ...]:
    version = versions.parse(str(release.facts.get("version", "")))
    return version.numbers if version else (), release.published_at, release.pk


def superseded(candidates: Iterable[Candidate]) -> dict[int, Candidate]:
    """For each release that has a later one among these, the latest."""
    releases = [(line, each) for each in candidates if (line := _line(each)) and not _is_prerelease(each)]
    latest = dict(sorted(releases, key=lambda release: _order(release[1])))
    return {release.pk: latest[line] for line, release in releases if latest[line] != release}


def objection(candidate: Candidate, match: Match, successor: Candidate | None) -> str:
    """Why the item stops here, or nothing if it may pass."""
    if candidate.facts.get("archived"):
        return "Its repository is archived."
    if own := next((tool for tool in match.named if naming.is_itself(tool, candidate)), None):
        return f"This is {own.name}, which is already in your stack."
    if candidate.kind != Candidate.Kind.RELEASE:
        return ""
    if _is_prerelease(candidate):
        return "It is a prerelease."
    if successor:
        return f"A later release came with it: {successor.facts.get('version') or successor.title}."
    # A watch starts by bringing in past releases. Only a known version shows that the user lacks them.
    is_pinned = any(
        each.tool and each.tool.version and naming.is_from_repository(each, candidate) for each in match.named
    )
    if not is_pinned and (timezone.now() - candidate.published_at) / timedelta(days=1) > settings.RADAR_MAX_AGE_DAYS:
        return "It was released before Radar began to watch."
    return ""
