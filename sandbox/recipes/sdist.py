"""Wheels for packages that are published as source only.

A build runs the package's code, and what it needs at run time is known only afterwards. So each build gets a sandbox
of its own, and only the finished wheel passes to the one that goes on downloading.
"""

import re
import tomllib
from contextlib import suppress
from pathlib import PurePosixPath

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from radar_site.core import limits, registries
from radar_site.core.fetch import fetch
from radar_site.core.registries import Package
from sandbox import diagnosis
from sandbox.attempt import Attempt
from sandbox.box import Box
from sandbox.errors import Broken, NotTested
from sandbox.recipes import downloads, venv

LARGEST_WHEEL = 90 * limits.MB
NO_WHEEL = re.compile(r"Wheels are required for `([\w.-]+)`")
WHEEL_NAME = re.compile(r"\w[\w.+!-]*\.whl")


def _version_asked_for(name: str, complaint: str) -> str | None:
    """The newest that satisfies the dependency which uv quotes. None stands for the latest."""
    bounds = r"(?:[<>=!~]=?[\w.!+*]*[\w*],?)+"
    if not (asked := re.search(rf"depends? on {re.escape(name)}(?:{{[^}}]*}})?({bounds})", complaint)):
        return None
    versions = (file.version for file in registries.python_files(name) if file.version and not file.is_yanked)
    with suppress(InvalidSpecifier, InvalidVersion):
        return max(SpecifierSet(asked[1]).filter(versions), key=Version, default=None)
    return None


def wanted(complaint: str, package: Package, built: set[str]) -> Package | None:
    """The next package to build, if uv gave up for want of a wheel."""
    names = [canonicalize_name(name) for name in NO_WHEEL.findall(complaint)]
    # uv also names what is built already, when that wheel's own dependencies have none.
    if name := next((name for name in names if name not in built), None):
        return package if name == package.name else registries.lookup("pypi", name, _version_asked_for(name, complaint))
    if names:
        raise NotTested(f"It needs a version of {names[0]} that Radar could not build from source.")
    return None


def _build_requirements(box: Box, archive: str) -> list[str]:
    # Printed and not unpacked, so that the archive puts no file in place while downloads are still possible.
    job = box.download(["tar", "-xOf", archive, "--wildcards", "--no-wildcards-match-slash", "*/pyproject.toml"], {})
    try:
        declared = tomllib.loads(job.stdout.decode()).get("build-system", {}).get("requires", ["setuptools"])
        requirements = [Requirement(line) for line in declared]
    except (ValueError, TypeError, AttributeError) as error:
        raise Broken("The build settings in its pyproject.toml are not valid.") from error
    if any(requirement.url for requirement in requirements):
        raise NotTested("Its build needs a download from outside the registry.")
    return [*map(str, requirements), "wheel"]  # Older versions of setuptools ask for wheel only once they run.


def build(attempt: Attempt, package: Package, python: str) -> tuple[str, bytes]:
    """The wheel's file name and content."""
    sources = (file for file in registries.python_files(package.name) if file.filename.endswith((".tar.gz", ".zip")))
    if not (source := next((file for file in sources if registries.is_version(file, package.version)), None)):
        raise NotTested(f"{package.name} has no build for the sandbox's system and version of Python.")
    with suppress(InvalidSpecifier):
        if python not in SpecifierSet(source.requires_python or ""):
            raise NotTested(f"{package.name} needs Python {source.requires_python}, and the sandbox has {python}.")
    attempt.vet("pypi", package.name, package.version)
    if not (reply := fetch(source.url, configured=True)).ok:
        raise NotTested(f"PyPI answered with status {reply.status}.")
    suffix = ".zip" if source.filename.endswith(".zip") else ".tar.gz"
    archive = f"/tmp/{package.name.replace('-', '_')}-{package.version}{suffix}"
    with attempt.box(package) as box:
        box.write(archive, reply.body)
        venv.create(box)
        job = venv.add(box, _build_requirements(box, archive))
        if NO_WHEEL.search(job.output):
            raise NotTested(f"The tools that build {package.name} would have to be built from source too.")
        downloads.require(box, job, package)
        attempt.vet_dependencies("pypi", [(name, one.version) for name, one in venv.contents(box).items()])
        argv = ["uv", "build", "--wheel", "--offline", "--no-build-isolation", f"--out-dir={venv.WHEELS}", archive]
        diagnosis.require(box.run(argv, {**venv.UV, **venv.ACTIVE}), f"{package.name} does not build")
        for path, wheel in box.read(f"{venv.WHEELS}/*.whl", LARGEST_WHEEL).items():
            filename = PurePosixPath(path).name
            if WHEEL_NAME.fullmatch(filename) and canonicalize_name(filename.partition("-")[0]) == package.name:
                return filename, wheel
    raise NotTested(f"The build of {package.name} left no wheel that Radar can use.")
