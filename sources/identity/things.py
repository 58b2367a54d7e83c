"""What a link points at: a repository, a release, a package, a paper, a video, or just a page."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from radar_site.core import github
from sources.identity.links import Link, segments_of, spelling, split, untracked
from sources.models import Candidate

Kind = Candidate.Kind

NAME = re.compile(r"[\w.-]+", re.ASCII)
ARXIV_ID = re.compile(r"(\d{4}\.\d{4,5}|[a-z-]+(?:\.[A-Z]{2})?/\d{7})(?:v\d+)?(?:\.pdf)?")
# First path segments that are the site's own pages, not accounts.
HUGGING_FACE_PAGES = re.compile(
    "api|blog|buckets|changelog|chat|collections|course|datasets|docs|join|learn|models|organizations|papers|posts"
    "|pricing|settings|spaces|tasks"
)
# What may follow owner/name in a link to the whole of a repository or a model.
FRONT_PAGE = re.compile(r"(?:tree/[^/]+|blob/[^/]+/readme(?:\.\w+)?)?", re.IGNORECASE)


class Thing(NamedTuple):
    name: str  # The same for every link to it.
    kind: str = Kind.ARTICLE.value
    repo: str = ""
    version: str = ""
    package: tuple[str, str] | None = None
    arxiv_id: str = ""
    anchor: str = ""  # Which part of a page, where the page may hold several things.


def _github(path: list[str], link: Link) -> Thing | None:
    if len(path) < 2 or github.OWN_PAGES.fullmatch(path[0]) or not all(map(NAME.fullmatch, path[:2])):
        return None
    repo, rest = f"{path[0]}/{path[1].removesuffix('.git')}", path[2:]
    if FRONT_PAGE.fullmatch("/".join(rest)):
        return Thing(f"github:{repo.lower()}", Kind.REPOSITORY, repo)
    if rest[:2] == ["releases", "tag"] and (tag := unquote("/".join(rest[2:]))):
        return Thing(f"github:{repo.lower()}@{tag}", Kind.RELEASE, repo, tag)
    # A folder of a repository is often a tool of its own.
    kind = Kind.REPOSITORY if rest[0] == "tree" else Kind.ARTICLE
    return Thing(spelling(link, [repo.lower(), *rest]), kind, repo, anchor=unquote(link.fragment))


def _package(ecosystem: str, name: str, version: str) -> Thing:
    return Thing(f"{ecosystem}:{name}@{version}", Kind.PACKAGE, version=version, package=(ecosystem, name))


def _pypi(path: list[str], link: Link) -> Thing | None:
    if len(path) not in (2, 3) or path[0] not in ("project", "p", "pypi") or not NAME.fullmatch(path[1]):
        return None
    return _package("pypi", re.sub(r"[-_.]+", "-", path[1]).lower(), "".join(path[2:]))


def _npm(path: list[str], link: Link) -> Thing | None:
    match = re.fullmatch(r"package/((?:@[\w.-]+/)?[\w.-]+)(?:/v/([^/]+))?", unquote("/".join(path)), re.ASCII)
    return _package("npm", match[1], match[2] or "") if match else None


def _paper(text: str) -> Thing | None:
    match = ARXIV_ID.fullmatch(text)
    return Thing(f"arxiv:{match[1]}", Kind.PAPER, arxiv_id=match[1]) if match else None


def _arxiv(path: list[str], link: Link) -> Thing | None:
    return _paper("/".join(path[1:]))


def _doi(path: list[str], link: Link) -> Thing | None:
    doi = unquote("/".join(path)).lower()
    if not doi.startswith("10."):
        return None
    return _paper(doi.removeprefix("10.48550/arxiv.")) or Thing(f"doi:{doi}", Kind.PAPER)


def _hugging_face(path: list[str], link: Link) -> Thing | None:
    if path[:1] == ["papers"]:
        return _arxiv(path, link)
    if len(path) < 2 or HUGGING_FACE_PAGES.fullmatch(path[0]) or not all(map(NAME.fullmatch, path[:2])):
        return None
    if not FRONT_PAGE.fullmatch("/".join(path[2:])):
        return None
    name = "/".join(path[:2])
    return Thing(f"hf:{name.lower()}", Kind.MODEL, package=("hf", name))


def _youtube(path: list[str], link: Link) -> Thing | None:
    match path:
        case ["watch"]:
            video = parse_qs(link.query).get("v", [""])[0]
        case ["shorts" | "embed" | "live" | "v", video]:
            pass
        case [video] if link.site == "youtu.be":
            pass
        case _:
            return None
    return Thing(f"youtube:{video}", Kind.VIDEO) if video else None


def _tweet(path: list[str], link: Link) -> Thing | None:
    return Thing(f"x:{path[2]}") if len(path) > 2 and path[1] == "status" else None


def _reddit(path: list[str], link: Link) -> Thing | None:
    # A sixth segment names one comment.
    return Thing(f"reddit:{path[3]}") if len(path) in (4, 5) and path[2] == "comments" else None


Reader = Callable[[list[str], Link], Thing | None]
SITES: dict[str, Reader] = {
    "github.com": _github,
    "huggingface.co": _hugging_face,
    "hf.co": _hugging_face,
    "arxiv.org": _arxiv,
    "export.arxiv.org": _arxiv,
    "alphaxiv.org": _arxiv,
    "doi.org": _doi,
    "dx.doi.org": _doi,
    "youtube.com": _youtube,
    "youtu.be": _youtube,
    "x.com": _tweet,
    "twitter.com": _tweet,
    "reddit.com": _reddit,
    "old.reddit.com": _reddit,
}


def _registry(site: str) -> Reader | None:
    if site.startswith("pypi."):
        from pypi_simple import PYPI_SIMPLE_ENDPOINT

        return _pypi if site == urlsplit(PYPI_SIMPLE_ENDPOINT).hostname else None
    return _npm if site.rpartition(".")[0] == "npmjs" else None


def thing_at(url: str) -> Thing:
    if not (given := split(url.strip())):
        return Thing(url)
    link = untracked(given)
    path, reader = segments_of(link), SITES.get(link.site) or _registry(link.site)
    known = reader(path, link) if reader else None
    return known or Thing(spelling(link, path), anchor=link.fragment and unquote(link.fragment))


def package_of(url: str) -> tuple[str, str] | None:
    return thing_at(url).package


def arxiv_id_of(url: str) -> str | None:
    return thing_at(url).arxiv_id or None
