"""What PyPI and npm say about a package, at the addresses that the user's own clients are set up for."""

import configparser
import os
import re
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, urljoin, urlsplit

import platformdirs
from django.conf import settings
from packaging.utils import canonicalize_name, canonicalize_version

from radar_site.core import github
from radar_site.core.fetch import FetchError, Reply, fetch
from radar_site.core.text import one_line

if TYPE_CHECKING:
    from pypi_simple import DistributionPackage

LABELS = {"pypi": "PyPI", "npm": "npm"}
# Narrower than the registries allow: a name or version that passes is never an option, a path or shell syntax.
NAMES = {
    "pypi": re.compile(r"[A-Za-z0-9]([A-Za-z0-9._-]{0,198}[A-Za-z0-9])?"),
    "npm": re.compile(r"(@[A-Za-z0-9][A-Za-z0-9._-]{0,63}/)?[A-Za-z0-9][A-Za-z0-9._-]{0,139}"),
}
VERSION = re.compile(r"[A-Za-z0-9][A-Za-z0-9.+!-]{0,99}")
SOURCE_LABEL = re.compile(r"source|repo|code|github", re.IGNORECASE)


class RegistryError(FetchError):
    """The registry gave no usable answer, which says nothing about the package."""


@dataclass(frozen=True)
class Package:
    ecosystem: str
    name: str
    version: str
    repo: str = ""  # "owner/name" on GitHub. This is only the publisher's claim.
    folder: str = ""  # Where in that repository it claims to be.
    description: str = ""
    licence: str = ""
    readme: str = ""
    keywords: tuple[str, ...] = ()
    withdrawn: str = ""  # Why it was yanked or deprecated.

    def __str__(self) -> str:
        return f"{self.ecosystem}:{self.name}@{self.version}"


def is_valid(ecosystem: str, name: str, version: str | None = None) -> bool:
    return bool(ecosystem in NAMES and NAMES[ecosystem].fullmatch(name) and (not version or VERSION.fullmatch(version)))


def canonical(ecosystem: str, name: str) -> str:
    return canonicalize_name(name) if ecosystem == "pypi" else name


def _pip_index() -> str:
    for variable in ("UV_DEFAULT_INDEX", "UV_INDEX_URL", "PIP_INDEX_URL"):
        if address := os.environ.get(variable):
            return address
    config = configparser.RawConfigParser(strict=False)
    folders = [platformdirs.site_config_dir("pip"), "/etc", "~/.pip", platformdirs.user_config_dir("pip")]
    files = [Path(folder, "pip.conf").expanduser() for folder in folders]
    config.read([*files, os.environ.get("PIP_CONFIG_FILE", "")])
    return config.get("global", "index-url", fallback="") or _public_index()


def _public_index() -> str:
    from pypi_simple import PYPI_SIMPLE_ENDPOINT

    return PYPI_SIMPLE_ENDPOINT


@cache
def _npm_registry() -> str:
    try:
        asked = ["npm", "config", "get", "registry"]
        return subprocess.run(asked, cwd="/", capture_output=True, text=True, check=True, timeout=30).stdout.strip()
    except (OSError, subprocess.SubprocessError):
        raise RegistryError("npm is not installed here. Install Node.js, or set RADAR_NPM_URL.") from None


def address(ecosystem: str) -> str:
    """PyPI's simple index or npm's registry, ending in a slash and without any login."""
    if ecosystem == "npm":
        url = settings.RADAR_NPM_URL or _npm_registry()
    elif settings.RADAR_PYPI_URL:
        url = settings.RADAR_PYPI_URL.removesuffix("/simple") + "/simple"
    else:
        url = _pip_index()
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path.rstrip('/')}/"


def _get(ecosystem: str, path: str, accept: str = "application/json") -> Reply | None:
    reply = fetch(urljoin(address(ecosystem), path), headers={"Accept": accept}, configured=True)
    if reply.status == 404:
        return None
    if not reply.ok:
        raise RegistryError(f"{LABELS[ecosystem]} answered with status {reply.status}.")
    return reply


def python_files(name: str) -> list["DistributionPackage"]:
    """Every version's files, from the index that installers read. A mirror's other pages may give other links."""
    from pypi_simple import ACCEPT_JSON_PREFERRED, ProjectPage, UnsupportedRepoVersionError

    if not (reply := _get("pypi", f"{canonicalize_name(name)}/", ACCEPT_JSON_PREFERRED)):
        return []
    try:
        if "json" in reply.headers.get("Content-Type", ""):
            return ProjectPage.from_json_data(reply.json(), reply.url).packages
        return ProjectPage.from_html(name, reply.text, reply.url).packages
    except (ValueError, UnsupportedRepoVersionError):
        raise RegistryError(f"PyPI sent a list of the files of {name} that Radar cannot read.") from None


def is_version(file: "DistributionPackage", version: str) -> bool:
    return canonicalize_version(file.version or "") == canonicalize_version(version)


def _repository(links: list[str]) -> github.Place:
    # npm also takes a bare "owner/name".
    places = (github.place_of(spelling) for link in links for spelling in (link, f"github:{link}"))
    return next((place for place in places if place.repo), github.Place())


def _python_licence(info: dict[str, Any]) -> str:
    """The free-form field often holds a licence's whole text, so it comes last."""
    classes = [line.rpartition(" :: ")[2] for line in info.get("classifiers") or [] if line.startswith("License ::")]
    return str(info.get("license_expression") or ", ".join(classes) or (info.get("license") or "").partition("\n")[0])


def _from_pypi(name: str, version: str | None) -> Package | None:
    project = f"../pypi/{canonicalize_name(name)}"
    exact = _get("pypi", f"{project}/{quote(version)}/json") if version else None
    if not (reply := exact or _get("pypi", f"{project}/json")):
        return None
    info = reply.json()["info"]
    if version and not exact:  # Some mirrors describe only a project's latest version.
        if not (file := next((file for file in python_files(name) if is_version(file, version)), None)):
            return None
        info |= {"version": file.version, "yanked": file.is_yanked, "yanked_reason": file.yanked_reason}
    links = sorted((info.get("project_urls") or {}).items(), key=lambda link: not SOURCE_LABEL.search(link[0]))
    repo, folder = _repository([*(url for _, url in links), info.get("home_page") or ""])
    return Package(
        ecosystem="pypi",
        name=canonicalize_name(info["name"]),
        version=info["version"],
        repo=repo,
        folder=folder,
        description=one_line(info.get("summary") or ""),
        licence=one_line(_python_licence(info)),
        readme=info.get("description") or "",
        keywords=tuple((info.get("keywords") or "").replace(",", " ").split()),
        withdrawn=one_line(info.get("yanked_reason") or "yanked") if info.get("yanked") else "",
    )


def _field(value: Any, key: str) -> str:
    """package.json allows either a string or an object in several places."""
    value = value.get(key) if isinstance(value, dict) else value
    return one_line(value) if isinstance(value, str) else ""


def _from_npm(name: str, version: str | None) -> Package | None:
    if not (reply := _get("npm", f"{quote(name, safe='@')}/{quote(version or 'latest')}")):
        return None
    data = reply.json()
    keywords, source = data.get("keywords"), data.get("repository")
    repo, folder = _repository([_field(data.get(key), "url") for key in ("repository", "homepage", "bugs")])
    return Package(
        ecosystem="npm",
        name=data["name"],
        version=data["version"],
        repo=repo,
        folder=(isinstance(source, dict) and _field(source, "directory")) or folder,
        description=_field(data, "description"),
        licence=_field(data.get("license"), "type"),
        readme=str(data.get("readme") or ""),
        keywords=tuple(map(str, keywords)) if isinstance(keywords, list) else (),
        withdrawn=_field(data, "deprecated"),
    )


def lookup(ecosystem: str, name: str, version: str | None = None) -> Package | None:
    """The given or latest version, or None if there is no such thing. Raises `FetchError` if nobody can say."""
    if not is_valid(ecosystem, name, version):
        return None
    try:
        package = (_from_pypi if ecosystem == "pypi" else _from_npm)(name, version)
        if package and (package.name != canonical(ecosystem, name) or not VERSION.fullmatch(package.version)):
            raise ValueError(package)
    except (ValueError, LookupError, TypeError, AttributeError):
        raise RegistryError(f"{LABELS[ecosystem]} sent an answer about {name} that Radar cannot read.") from None
    return package
