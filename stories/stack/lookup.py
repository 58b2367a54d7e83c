"""Find each tool's repository and package, once. Projects and private tools are never asked about."""

import re
from contextlib import suppress
from urllib.parse import urlencode

from django.conf import settings
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from radar_site.core import registries
from radar_site.core.fetch import FetchError, fetch, github_headers
from radar_site.core.models import Step
from radar_site.core.runlog import Result, flag, note, perform_alone
from stories.models import Tool
from stories.stack import catalogue, watching
from stories.stack.entries import repository

SEARCHES_A_RUN = 9  # GitHub allows ten a minute without a token.
FAULTS_A_SERVICE = 3
# A wrong repository would raise false alerts, so a name must belong to one well-known project.
LEAST_STARS = 500
LEAD = 5

Found = dict[str, str]


def waiting() -> QuerySet[Tool]:
    lacks_package = Q(ecosystem="") & ~Q(version="")
    categories = (Tool.Category.TOOLS, Tool.Category.MCP_SERVERS)
    tools = Tool.objects.filter(category__in=categories, private=False, looked_up_at=None)
    return tools.filter(Q(repo="") | lacks_package).order_by("id")


def _squashed(name: str) -> str:
    return re.sub(r"[\s._-]", "", name.lower())


def _search_github(name: str) -> Found:
    words = " ".join(re.findall(r"[\w.+#-]+", name.lower())[: watching.MOST_WORDS])
    query = urlencode({"q": f"{words} in:name", "sort": "stars", "per_page": 30})
    reply = fetch(f"{settings.RADAR_GITHUB_API_URL}/search/repositories?{query}", headers=github_headers())
    if not reply.ok:
        raise FetchError(f"GitHub answered with status {reply.status}.")
    try:
        rows = [(int(row["stargazers_count"]), repository(row["full_name"])) for row in reply.json()["items"]]
    except (KeyError, TypeError, ValueError, AttributeError):
        raise FetchError("GitHub sent an answer that Radar cannot read.") from None
    namesakes = sorted(row for row in rows if _squashed(row[1].partition("/")[2]) == _squashed(name))
    (rival_stars, _), (stars, repo) = [(0, ""), (0, ""), *namesakes][-2:]
    return {"repo": repo} if stars >= max(LEAST_STARS, LEAD * rival_stars) else {}


def _package_of(tool: Tool) -> Found:
    """A package of the tool's name is the tool only if it names the same repository."""
    faults = []
    for ecosystem in Tool.Ecosystem.values:
        try:
            package = registries.lookup(ecosystem, tool.package_name.lower())
        except FetchError as error:
            faults.append(error)
            continue
        if package and package.repo.lower() == tool.repo.lower():
            return {"ecosystem": ecosystem, "package": "" if package.name == tool.name else package.name}
    if faults:
        raise faults[0]
    return {}


def _service(tool: Tool) -> str:
    """Who is asked about this tool, if anyone."""
    known = catalogue.find(tool.category, tool.name)
    if known and tool.ecosystem in ("", known.ecosystem) and tool.package in ("", known.package):
        return "catalogue" if tool.repo.lower() in ("", known.repo.lower()) else "registries"
    if tool.ecosystem or tool.repo:
        return tool.ecosystem or "registries"
    # A server that runs no public package is known only by a label that the user chose.
    return "github" if tool.category == Tool.Category.TOOLS else ""


def _look_up(tool: Tool, service: str) -> Found:
    if service == "catalogue" and (known := catalogue.find(tool.category, tool.name)):
        return {"repo": known.repo, "ecosystem": known.ecosystem, "package": known.package}
    if service == "github":
        return _search_github(tool.name)
    if service == "registries":
        return _package_of(tool)
    package = registries.lookup(tool.ecosystem, tool.package_name) if service else None
    return {"repo": repository(package.repo), "description": package.description[:300]} if package else {}


def _store(tool: Tool, found: Found) -> None:
    """Fill in blanks, unless the entry was edited in the meantime."""
    news = {name: value for name, value in found.items() if value and not getattr(tool, name)}
    same = {name: getattr(tool, name) for name in ("name", "repo", "ecosystem", "package", "description")}
    unchanged = Tool.objects.filter(pk=tool.pk, looked_up_at=None, **same)
    # A repository found by search may lead on to a package, at the next look.
    done = "repo" not in news or bool(tool.ecosystem or news.get("ecosystem") or not tool.version)
    with transaction.atomic():
        with suppress(IntegrityError), transaction.atomic():  # The stack already has that package.
            if unchanged.update(looked_up_at=timezone.now() if done else None, **news):
                return
        unchanged.update(looked_up_at=timezone.now())


def find_repositories(step: Step) -> Result:
    searches, found = 0, 0
    faults: dict[str, int] = {}
    try:
        for tool in waiting():
            service = _service(tool)
            searches += service == "github"
            if faults.get(service, 0) >= FAULTS_A_SERVICE or (service == "github" and searches > SEARCHES_A_RUN):
                continue
            try:
                facts = _look_up(tool, service)
            except FetchError as error:
                faults[service] = faults.get(service, 0) + 1
                flag(step, f"Some tools could not be looked up, and will be tried again: {error}")
                continue
            _store(tool, facts)
            if facts.get("repo") and not tool.repo:
                found += 1
                note(step, f"Watching {facts['repo']} for releases of {tool}.")
    finally:
        # This also mends what a job that died halfway left undone.
        watching.sync()
    return Result(f"Repositories found: {found}.", {"found": found})


def look_up_now() -> None:
    if waiting().exists():
        perform_alone("lookup", find_repositories)
