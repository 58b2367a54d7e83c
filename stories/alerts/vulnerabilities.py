"""Known vulnerabilities in pinned packages. OSV is told each public package's name and version."""

import hashlib

from django.db import transaction
from django.utils import timezone

from radar_site.core import osv, registries
from radar_site.core.fetch import FetchError
from radar_site.core.models import Step
from radar_site.core.osv import Advisory
from radar_site.core.runlog import Result, flag, note
from sources.models import Candidate
from stories.alerts import banner
from stories.models import Tool
from stories.stack import versions

SEVERITIES = ["", "LOW", "MODERATE", "MEDIUM", "HIGH", "CRITICAL"]
FAULTS_IN_A_ROW = 3
MOST_NAMED = 5


def _gravity(advisory: Advisory) -> tuple[bool, int, bool]:
    rank = SEVERITIES.index(advisory.severity) if advisory.severity in SEVERITIES else 0
    return advisory.malicious, rank, bool(advisory.summary)


def _distinct(advisories: list[Advisory]) -> list[Advisory]:
    """The worst first. OSV lists one flaw once for each database that has it."""
    seen: set[str] = set()
    distinct = []
    for advisory in sorted(sorted(advisories, key=lambda each: each.id), key=_gravity, reverse=True):
        names = {advisory.id, *advisory.aliases}
        if not names & seen:
            distinct.append(advisory)
        seen |= names
    return distinct


def _first_fix(advisory: Advisory, pinned: str) -> versions.Version | None:
    later = (versions.parse(fix) for fix in advisory.fixed if versions.is_newer(fix, pinned))
    return min(filter(None, later), default=None)


def _advice(tool: Tool, advisories: list[Advisory]) -> tuple[str, str]:
    """The version that fixes all that can be fixed, and the private note."""
    fixes = [_first_fix(advisory, tool.version) for advisory in advisories]
    fix = max(filter(None, fixes), default=None)
    count = len(advisories)
    ids = ", ".join(advisory.id for advisory in advisories[:MOST_NAMED]) + (" and more" if count > MOST_NAMED else "")
    yours = f"You run {tool} {tool.version}, which"
    if advisories[0].malicious:
        return "", f"{yours} is listed as malware ({ids}). Remove it, and change the keys that it could read."
    found = f"{yours} has {'a known vulnerability' if count == 1 else f'{count} known vulnerabilities'} ({ids})."
    if fix is None:
        return "", f"{found} There is no fixed version yet."
    them = "it" if count == 1 else "them" if all(fixes) else f"{sum(map(bool, fixes))} of them"
    return fix.text, f"{found} Version {fix.text} fixes {them}."


def _candidate(tool: Tool, advisories: list[Advisory]) -> Candidate:
    """The same findings always give the same candidate, so an alert that was killed stays down."""
    ids, worst = sorted(advisory.id for advisory in advisories), advisories[0]
    key = hashlib.sha256(repr(("osv", tool.ecosystem, tool.package_name, tool.version, ids)).encode()).hexdigest()
    title = f"Security advisory for {tool.package_name}"
    fields = {"url": worst.url, "title": title, "summary": worst.summary, "facts": {banner.ADVISORIES: ids}, "score": 1}
    candidate, created = Candidate.objects.get_or_create(
        key=key, defaults={**fields, "state": Candidate.State.KEPT, "published_at": timezone.now()}
    )
    if created:
        candidate.event = candidate.pk
        candidate.save(update_fields=["event"])
        candidate.sightings.create(url=worst.url, title=title)
    return candidate


@transaction.atomic
def _report(tool: Tool, advisories: list[Advisory]) -> bool:
    """Make the tool's one vulnerability alert say this. Gives whether that is news."""
    if not Tool.objects.select_for_update().filter(pk=tool.pk, version=tool.version):
        return False  # It changed while OSV was being asked.
    candidate = _candidate(tool, advisories) if advisories else None
    for alert in banner.standing().filter(matched_tool=tool, candidate__facts__has_key=banner.ADVISORIES):
        if alert.candidate != candidate:
            banner.clear(alert, "OSV's findings for your version have changed.")
    if candidate is None:
        return False
    fix, why = _advice(tool, advisories)
    quote = advisories[0].summary or advisories[0].id
    return banner.put_up(candidate, tool, title=candidate.title, version=fix, quote=quote, why=why)


def check(step: Step) -> Result:
    """A range's lower end is not checked: it is seldom what is installed."""
    answers: dict[tuple[str, str, str], list[Advisory]] = {}
    raised = faults = 0
    pinned = Tool.objects.filter(at_least=False, private=False).exclude(category=Tool.Category.ACTIVE_PROJECTS)
    for tool in pinned.order_by("id"):
        name = registries.canonical(tool.ecosystem, tool.package_name)
        pin = (tool.ecosystem, name, tool.version.removeprefix("v"))
        if not registries.is_valid(*pin) or not versions.parse(tool.version):
            continue
        if pin not in answers:
            try:
                answers[pin], faults = _distinct(osv.vulnerabilities(*pin)), 0
            except FetchError as error:
                flag(step, f"Some pinned versions were not checked for vulnerabilities: {error}")
                if (faults := faults + 1) >= FAULTS_IN_A_ROW:
                    break
                continue
        if _report(tool, answers[pin]):
            raised += 1
            note(step, f"Vulnerable: {tool} {tool.version}.")
    return Result(f"Pinned versions checked: {len(answers)}. New alerts: {raised}.", {"alerts": raised})
