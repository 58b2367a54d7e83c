"""Read GitHub's addresses, in every form that a browser, git, pip or npm takes."""

import re
from typing import NamedTuple

REPOSITORY = r"[A-Za-z0-9][\w-]{0,38}/(?!\.+(?![\w.-]))[\w.-]{1,100}"
ADDRESS = re.compile(
    r"(?:(?:[a-z+]+://)?(?:[^/@\s?#\\]+@)?(?:(?:www|m)\.)?github\.com(?::\d+/|[:/])|github:)"
    rf"(?P<repo>{REPOSITORY})(?:/tree/[^/?#]+/(?P<folder>[\w./@-]+))?(?:[/#?@\s,].*)?",
    re.ASCII | re.IGNORECASE,
)
# First path segments that are the site's own pages, not accounts.
OWN_PAGES = re.compile(
    "about|advisories|apps|blog|codespaces|collections|contact|copilot|customer-stories|enterprise|events|explore"
    "|features|login|marketplace|mcp|models|newsroom|notifications|orgs|organizations|pricing|readme|resources|search"
    "|security|settings|site|solutions|sponsors|stars|team|topics|trending|user-attachments|users",
    re.IGNORECASE,
)


class Place(NamedTuple):
    repo: str = ""  # "owner/name"
    folder: str = ""


def place_of(address: str) -> Place:
    """Empty unless the address is in a repository."""
    found = ADDRESS.fullmatch(address.strip())
    if not found or OWN_PAGES.fullmatch(found["repo"].partition("/")[0]):
        return Place()
    return Place(found["repo"].removesuffix(".git"), (found["folder"] or "").strip("/"))


def repository_of(address: str) -> str:
    return place_of(address).repo
