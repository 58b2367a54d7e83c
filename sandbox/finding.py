"""From a link or a name to the package to try.

A package found by a link is accepted only where it and its repository name each other. Anyone can publish a package
that claims a famous repository, and anyone's repository can claim a famous package.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any
from urllib.parse import unquote, urlsplit

from django.conf import settings

from radar_site.core import registries
from radar_site.core.errors import RadarError
from radar_site.core.fetch import fetch
from radar_site.core.registries import Package
from sandbox import mentions, weights
from sandbox.errors import NotTested
from sandbox.mentions import Name, Repository
from sources import articles
from sources.identity import find_candidate, thing_at, web_link
from sources.kinds import mcp_registry
from sources.models import Candidate
from sources.values import Item

TARGET = re.compile(r"(?P<ecosystem>pypi|npm|hf):\s*(?P<name>@?[^@=]+)(?:(?:@|==)(?P<version>.+))?", re.IGNORECASE)
FORMS = "pypi:NAME[@VERSION], npm:NAME[@VERSION], hf:OWNER/NAME or a link"
REGISTRY_ENTRY = re.compile(r"/v[\d.]+/servers/[^/]+/versions/[^/]+")
TREE = re.compile(r"/[^/]+/[^/]+/tree/[^/]+/(.+)")
SAMPLES = re.compile(
    r"(^|/)_*(example|sample|demo|template|test|fixture|e2e|benchmark|doc|playground|vendor|node_module)s?_*(/|$)", re.I
)
MOST_LOOKUPS = 8
NO_PACKAGE = "Radar found no PyPI or npm package for it."


@dataclass(frozen=True)
class Subject:
    ecosystem: str
    name: str
    version: str | None = None
    package: Package | None = None  # If it has been looked up already.
    is_server: bool = False
    variables: tuple[str, ...] = ()  # What the MCP registry says that it reads.


def _outright(ecosystem: str, name: str, version: str | None) -> Subject:
    if ecosystem == "hf" and weights.NAME.fullmatch(name) and not version:
        return Subject(ecosystem, name)
    if not registries.is_valid(ecosystem, name, version):
        raise RadarError(f"That is not a valid name or exact version. Give {FORMS}.")
    version = None if version == "latest" else version
    return Subject(ecosystem, registries.canonical(ecosystem, name), version or None)


def _claimed_folder(package: Package) -> str:
    """The publisher chooses it, and the manifests of a project's samples are full of names that nobody has taken."""
    return "" if SAMPLES.search(package.folder) else package.folder


def _confirmed(names: Iterable[Name], repository: Repository, folder: str) -> list[Package]:
    found = (registries.lookup(*name) for name in list(dict.fromkeys(names))[:MOST_LOOKUPS])
    return [
        package
        for package in found
        if package
        and package.repo.lower() == repository.name.lower()
        and repository.names((package.ecosystem, package.name), [folder, _claimed_folder(package), ""])
    ]


def _letters(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", text.lower())


def _in_repository(repo: str, folder: str, listed: list[Name]) -> Package:
    repository = Repository(repo)
    if found := _confirmed(listed, repository, folder):
        return found[0]
    built, recommended = list(repository.builds(folder)), repository.recommends(folder)
    # A manifest that the README passes over may never have been published, which leaves its name to anyone.
    if found := _confirmed([name for name in built if name in recommended] or built, repository, folder):
        return found[0]
    found = _confirmed([name for name in recommended if name not in built], repository, folder)
    title = _letters((folder or repo).rpartition("/")[2])
    if found := [package for package in found if _letters(package.name.rpartition("/")[2]) == title] or found:
        if len({package.name for package in found}) == 1:
            return found[0]
        raise NotTested(
            f"{repo} has several packages. Name the one to try, as in {found[0].ecosystem}:{found[0].name}."
        )
    if listed or built:
        raise NotTested(f"No package and {repo} name each other, so Radar cannot tell the real one from a look-alike.")
    raise NotTested(NO_PACKAGE)


def _vouched_for(name: Name) -> Package:
    if not (package := registries.lookup(*name)):
        raise NotTested(NO_PACKAGE)
    if not package.repo or not Repository(package.repo).names(name, [_claimed_folder(package), ""]):
        raise NotTested(f"No repository on GitHub vouches for {package.name}, so it may be a look-alike.")
    return package


def _is_in(title: str, name: str) -> bool:
    """Whether "Kiln MCP 2 is out" names kiln-mcp."""
    words = re.findall(r"[a-z0-9]+", name.lower().rpartition("/")[2])
    return bool(words and re.search(rf"(?<![a-z0-9]){'[ ._-]?'.join(words)}(?![a-z0-9])", title.lower()))


def _in_article(item: Item) -> Package:
    """An article links to many tools. Its subject is the one in its headline."""
    text = f"{item.summary}\n{item.body}"[: mentions.LONGEST_TEXT]
    links = {thing.repo: link for link in mentions.LINK.findall(text) if (thing := thing_at(link)).repo}
    repos = [repo for repo in links if _is_in(item.title, repo)]
    names = [name for name in mentions.in_text(text) if _is_in(item.title, name[1])]
    tools = {_letters(name.rpartition("/")[2]) for name in [*repos, *(name for _, name in names)]}
    if len(tools) > 1 or len(set(map(str.lower, repos))) > 1:  # Two owners of one name: one of them is a copy.
        raise NotTested("The article is about several tools, so Radar cannot tell which one to try.")
    if repos:
        return _in_repository(repos[0], _folder(links[repos[0]]), names)
    if names:
        return _vouched_for(names[0])
    raise NotTested(NO_PACKAGE)


def _folder(url: str) -> str:
    return unquote(match[1]).strip("/") if (match := TREE.match(urlsplit(url).path)) else ""


def _at_version(package: Package, tag: str) -> Package:
    """A release is tried at its own version, if the registry has that."""
    number = re.search(r"\d+\.\d[\w.+-]*$", tag)
    if not number or number[0] == package.version:
        return package
    return registries.lookup(package.ecosystem, package.name, number[0]) or package


def _behind(item: Item) -> Subject:
    thing = thing_at(item.url)
    if thing.package and thing.package[0] == "hf":
        return _outright(*thing.package, None)
    entries: dict[Name, dict[str, Any]] = {
        (entry["ecosystem"], registries.canonical(entry["ecosystem"], entry["name"])): entry
        for entry in item.facts.get("packages", ())
        if registries.is_valid(entry["ecosystem"], entry["name"])
    }
    if thing.package:
        package = _vouched_for(thing.package)
    elif repo := (thing.repo if thing.kind != Candidate.Kind.ARTICLE else item.facts.get("repo") or thing.repo):
        package = _in_repository(repo, _folder(item.url) if thing.repo else "", list(entries))
    elif entries:
        package = _vouched_for(next(iter(entries)))
    else:
        package = _in_article(item if item.body else replace(articles.read_url(item.url), summary=item.summary))
    package, entry = _at_version(package, thing.version), entries.get((package.ecosystem, package.name))
    if package.withdrawn and package.ecosystem == "pypi":
        raise NotTested(f"Its publisher has withdrawn {package.name} {package.version}.")
    variables = tuple(entry.get("env", ())) if entry else ()
    return Subject(package.ecosystem, package.name, package.version, package, entry is not None, variables)


def of_candidate(candidate: Candidate) -> Subject:
    """Raises `NotTested` if there is no package to be sure of, and `FetchError` if a service is down."""
    return _behind(Item(candidate.url, candidate.title, candidate.summary, candidate.body, facts=candidate.facts))


def _registry_entry(path: str) -> Item:
    if not (reply := fetch(settings.RADAR_MCP_REGISTRY_URL + path)).ok:
        raise NotTested(f"The MCP registry answered with status {reply.status}.")
    return mcp_registry.read_entry(reply)


def named(text: str) -> Subject:
    """What the user typed. A package that is named outright, or by its registry page, needs no repository."""
    if target := TARGET.fullmatch(text := text.strip()):
        return _outright(target["ecosystem"].lower(), target["name"], target["version"])
    if not (url := web_link(text) or (re.match(r"[\w-]+(\.[\w-]+)+/", text) and web_link(f"https://{text}"))):
        raise RadarError(f"Radar cannot tell what to try. Give {FORMS}.")
    if (thing := thing_at(url)).package:
        return _outright(*thing.package, thing.version)
    if REGISTRY_ENTRY.fullmatch(path := urlsplit(url).path):
        return _behind(_registry_entry(path))
    known = find_candidate(url)
    return _behind(Item(url, known.title, known.summary, known.body, facts=known.facts) if known else Item(url, ""))
