"""New and updated servers in the official MCP registry."""

import re
from datetime import timedelta
from typing import Any
from urllib.parse import SplitResult, parse_qsl, quote, urlencode, urlsplit

from django.conf import settings

from radar_site.core.errors import RadarError
from radar_site.core.fetch import FetchError, Reply
from radar_site.core.github import repository_of
from sources.kinds import paging
from sources.kinds.replies import each, entries, headline, known, moment, required, text
from sources.models import Candidate, Source
from sources.values import Item, Kind, Page, Request, Unreadable

SERVICE = "The MCP registry"
HOST = "registry.modelcontextprotocol.io"
PATIENCE = 3  # After this many failed polls, the place to resume from is taken to have expired.
OFFICIAL = "io.modelcontextprotocol.registry/official"


def clean(target: str) -> str:
    word = target.strip().lower()
    if word and not re.fullmatch(r"\S{3,}", word):
        raise RadarError("The MCP registry searches names only. Give one word of three letters or more, or nothing.")
    return word


def recognise(url: SplitResult) -> str | None:
    if url.hostname != HOST:
        return None
    return paging.parameter(url.geturl(), "q") or paging.parameter(url.geturl(), "search")


def _request(query: dict[str, str]) -> Request:
    return Request(f"{settings.RADAR_MCP_REGISTRY_URL}/v0.1/servers?{urlencode(query)}")


def _query(source: Source) -> dict[str, str]:
    # The list is in order of name, so a busy week is read over several polls, each going on where the last stopped.
    if "resume" in source.cursor and source.failures < PATIENCE:
        return dict(source.cursor["resume"])
    query = known(limit="100", version="latest", search=source.target)
    if not (source.target and paging.hunts_gap(source)):
        query["updated_since"] = f"{paging.since(source, timedelta(hours=1)):%Y-%m-%dT%H:%M:%SZ}"
    return query


def _package(package: dict) -> dict[str, Any]:
    # A missing isSecret doesn't prove that a variable is not a key, so every one without a default is named.
    variables = [variable for variable in package.get("environmentVariables") or [] if "default" not in variable]
    return {
        "ecosystem": text(package.get("registryType")),
        "name": text(package.get("identifier")),
        "version": text(package.get("version")),
        "env": [name for variable in variables if (name := text(variable.get("name")))],
    }


def _link(server: dict) -> str:
    repository = server.get("repository") or {}
    url = text(repository.get("url")).removesuffix("/").removesuffix(".git")
    if repository_of(url) and (folder := text(repository.get("subfolder")).strip("/")):
        return f"{url}/tree/HEAD/{quote(folder)}"
    entry = f"https://{HOST}/v0.1/servers/{quote(server['name'], safe='')}/versions/latest"
    return next(link for link in (url, text(server.get("websiteUrl")), entry) if link.startswith(("https:", "http:")))


def _official(entry: dict) -> dict:
    return (entry.get("_meta") or {}).get(OFFICIAL) or {}


def _item(entry: dict) -> Item | None:
    server, official = entry["server"], _official(entry)
    # `updated_since` always lists deleted servers too.
    if official.get("status", "active") != "active":
        return None
    name, description = text(server.get("title")) or required(server["name"]), text(server.get("description"))
    url = _link(server)
    return Item(
        url=url,
        title=f"{name}: {headline(description)}" if description else name,
        summary=description,
        published=moment(official.get("publishedAt")),
        facts=known(
            kind=Candidate.Kind.MCP_SERVER.value,
            repo=repository_of(url),
            version=text(server.get("version")),
            packages=[package for package in map(_package, server.get("packages") or []) if package["name"]],
        ),
    )


def read_entry(reply: Reply) -> Item:
    """The reply about one version of one server."""
    try:
        items = each([reply.json()], SERVICE, _item)
    except FetchError:
        raise Unreadable(f"{SERVICE} sent something other than a server's entry.") from None
    if not items:
        raise Unreadable(f"{SERVICE} has withdrawn this server.")
    return items[0]


def _latest(entry: dict) -> Item | None:
    return None if _official(entry).get("isLatest") is False else _item(entry)


def read(source: Source, reply: Reply) -> Page:
    servers, document = entries(reply, SERVICE, "servers")
    items, query = each(servers, SERVICE, _latest), dict(parse_qsl(urlsplit(reply.url).query))
    metadata = document.get("metadata")
    following = text(metadata.get("nextCursor")) if isinstance(metadata, dict) else ""
    # What changes while the list is being read may sort before the page in hand, so the next pass starts from here.
    started = source.cursor.get("started") or paging.caught_up()
    if not servers or following in ("", query.get("cursor")):
        return Page(items, cursor=started)
    query["cursor"] = following
    return Page(items, next=_request(query), cursor={**source.cursor, "started": started, "resume": query})


KIND = Kind(
    "MCP registry",
    lambda source: _request(_query(source)),
    read,
    every=3600,
    hint="One word to look for in servers' names, or nothing for every new server.",
    clean=clean,
    recognise=recognise,
    address=lambda target: f"https://{HOST}/" + (f"?{urlencode({'q': target})}" if target else ""),
)
