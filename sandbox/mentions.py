"""The packages that a text or a repository names. Only names are taken from a text, never commands."""

import configparser
import json
import re
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from typing import Any

from django.conf import settings

from radar_site.core import registries
from radar_site.core.fetch import fetch
from sandbox.errors import NotTested
from sources.identity import package_of

Name = tuple[str, str]  # An ecosystem, and a name in its canonical form.

LONGEST_TEXT = 200_000
LINK = re.compile(r"https?://[^\s<>()\[\]\"'`]*[^\s<>()\[\]\"'`.,;:!?]")
FOLDER = re.compile(r"(?:[\w@-][\w.@-]*/)*", re.ASCII)
# A launcher's arguments may also be the items of a JSON list, as in an MCP configuration.
INSTALLERS = {
    "pypi": r"pip[3x]? install|pipx run|uvx|uv tool (?:install|run)|(?:uv|poetry|pdm) add",
    "npm": r"npm (?:install|i|add)|npx|bunx|(?:pnpm|yarn|bun) (?:global )?(?:add|dlx|install)",
}
COMMAND = r"""\b(?:{})(?:[ \t]+|",\s*"args":\s*\[\s*)(?P<words>(?:[^\s`#&|;)]+(?:[ \t]+|(?<=,)\s+)?){{1,8}})"""
TAKES_A_VALUE = {"--python", "--with", "-r", "-e", "-i", "--index-url", "--extra-index-url", "--index", "--registry"}
# Projects warn their readers of look-alikes by name.
WARNING = re.compile(
    r"(?im)^.{0,300}?\b(do not|don't|never|unofficial|not (ours|affiliated|official|related|published)|fake|malicious"
    r"|typosquat\w*|impostor|beware)\b.*$"
)


def _name(ecosystem: str, word: object) -> list[Name]:
    if isinstance(word, str) and registries.is_valid(ecosystem, word):
        return [(ecosystem, registries.canonical(ecosystem, word))]
    return []


def _installed_by(ecosystem: str, words: list[str]) -> list[Name]:
    for before, word in zip(["", *words], words, strict=False):
        if not word.startswith("-") and before not in TAKES_A_VALUE:
            return _name(ecosystem, re.split(r"[\[=<>~!]|(?<=.)@", word)[0].rstrip("."))
    return []


def in_text(text: str) -> list[Name]:
    """Named in an install command, or by a link to its registry page."""
    text = WARNING.sub("", text[:LONGEST_TEXT])
    names = []
    for ecosystem, installers in INSTALLERS.items():
        for command in re.finditer(COMMAND.format(installers), text):
            names += _installed_by(ecosystem, [word.strip("\"',]") for word in command["words"].split()])
    for package in filter(None, map(package_of, LINK.findall(text))):
        names += _name(*package)
    return list(dict.fromkeys(names))


def _dig(document: Any, *keys: str) -> Any:
    return reduce(lambda table, key: table.get(key) or {}, keys, document)


def _package_json(text: str) -> list[Name]:
    manifest = json.loads(text)
    # A private manifest's name is not on npm by the project's doing, so whoever has that name there is a stranger.
    return [] if manifest.get("private") else _name("npm", manifest.get("name"))


def _pyproject(text: str) -> list[Name]:
    project = tomllib.loads(text)
    if any(line.startswith("Private ::") for line in _dig(project, "project", "classifiers")):
        return []
    return _name("pypi", _dig(project, "project", "name") or _dig(project, "tool", "poetry", "name"))


def _setup_cfg(text: str) -> list[Name]:
    config = configparser.RawConfigParser(strict=False)
    config.read_string(text)
    return _name("pypi", config.get("metadata", "name", fallback=""))


def _setup_py(text: str) -> list[Name]:
    named = re.search(r"""\bname\s*=\s*["']([\w.-]+)["']""", text.partition("setup(")[2])
    return _name("pypi", named and named[1])


MANIFESTS: dict[str, Callable[[str], list[Name]]] = {
    "pyproject.toml": _pyproject,
    "package.json": _package_json,
    "setup.cfg": _setup_cfg,
    "setup.py": _setup_py,
}
READMES = ("README.md", "readme.md", "README.rst")


class Repository:
    """A GitHub repository's default branch, with each file fetched at most once."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._files: dict[str, str] = {}

    def _file(self, folder: str, filename: str) -> str:
        path = f"{folder.strip('/')}/".lstrip("/")
        # A package chooses the folder, and with ".." it could lead to another repository.
        if not FOLDER.fullmatch(path):
            return ""
        if (path := path + filename) not in self._files:
            reply = fetch(f"{settings.RADAR_GITHUB_RAW_URL}/{self.name}/HEAD/{path}")
            if not reply.ok and reply.status != 404:
                raise NotTested(f"GitHub answered with status {reply.status}.")
            self._files[path] = reply.text if reply.ok else ""
        return self._files[path]

    def builds(self, folder: str) -> Iterator[Name]:
        for filename, read in MANIFESTS.items():
            with suppress(ValueError, TypeError, AttributeError, RecursionError, configparser.Error):
                yield from read(self._file(folder, filename))

    def recommends(self, folder: str) -> list[Name]:
        return in_text(next(filter(None, (self._file(folder, name) for name in READMES)), ""))

    def names(self, name: Name, folders: list[str]) -> bool:
        return any(name in self.builds(folder) or name in self.recommends(folder) for folder in dict.fromkeys(folders))
