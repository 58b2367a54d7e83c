"""Wheels for packages that are published as source only.

A build runs the package's code, and what it needs at run time is known only afterwards. So each build gets a sandbox
of its own, and only the finished wheel passes to the one that goes on downloading.
"""

import re
import tomllib
from collections.abc import Iterable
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
ASK_SCRIPT, ANSWER = "/tmp/ask_build_requirements.py", "/tmp/build_requirements.txt"
LONGEST_ANSWER = 10_000
# PEP 517's question to a build back end, which uv leaves out when it is not the one to install the answer.
ASK = """
import os, pathlib, pkgutil, shutil, sys, tomllib
archive, answer = sys.argv[1:]
shutil.unpack_archive(archive, "source")
os.chdir(next(pathlib.Path("source").glob("*/")))
project = pathlib.Path("pyproject.toml")
system = tomllib.loads(project.read_text() if project.exists() else "").get("build-system", {})
sys.path[:0] = map(os.path.abspath, system.get("backend-path", []))
backend = pkgutil.resolve_name(system.get("build-backend", "setuptools.build_meta:__legacy__"))
pathlib.Path(answer).write_text("\\n".join(getattr(backend, "get_requires_for_build_wheel", list)()))
"""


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


def _from_registry(lines: Iterable[str]) -> set[str]:
    requirements = [Requirement(line) for line in lines]
    if any(requirement.url for requirement in requirements):
        raise NotTested("Its build needs a download from outside the registry.")
    return set(map(str, requirements))


def _declared_tools(box: Box, archive: str) -> set[str]:
    # Printed and not unpacked, so that the archive puts no file in place while downloads are still possible.
    job = box.download(["tar", "-xOf", archive, "--wildcards", "--no-wildcards-match-slash", "*/pyproject.toml"], {})
    try:
        declared = tomllib.loads(job.stdout.decode()).get("build-system", {}).get("requires", ["setuptools"])
        return _from_registry([*declared, "wheel"])  # Older versions of setuptools would ask for wheel later.
    except (ValueError, TypeError, AttributeError) as error:
        raise Broken("The build settings in its pyproject.toml are not valid.") from error


def _further_tools(box: Box, archive: str) -> set[str]:
    """What a build asks for only once it runs, as with `setup_requires`. If asking fails, the build will say why."""
    box.write(ASK_SCRIPT, ASK.encode())
    box.run([venv.PYTHON, "-I", ASK_SCRIPT, archive, ANSWER], venv.ACTIVE)
    try:
        return _from_registry(b"".join(box.read(ANSWER, LONGEST_ANSWER).values()).decode().splitlines())
    except ValueError as error:
        raise Broken("Its build asks for a requirement that is not valid.") from error


def _install_tools(attempt: Attempt, box: Box, package: Package, tools: set[str]) -> None:
    job = venv.add(box, sorted(tools))
    if NO_WHEEL.search(job.output):
        raise NotTested(f"The tools that build {package.name} would have to be built from source too.")
    downloads.require(box, job, package)
    attempt.vet_dependencies("pypi", [(name, one.version) for name, one in venv.contents(box).items()])


def _wheel(box: Box, package: Package, archive: str) -> tuple[str, bytes]:
    argv = ["uv", "build", "--wheel", "--offline", "--no-build-isolation", f"--out-dir={venv.WHEELS}", archive]
    diagnosis.require(box.run(argv, {**venv.UV, **venv.ACTIVE}), f"{package.name} does not build")
    for path, wheel in box.read(f"{venv.WHEELS}/*.whl", LARGEST_WHEEL).items():
        filename = PurePosixPath(path).name
        if WHEEL_NAME.fullmatch(filename) and canonicalize_name(filename.partition("-")[0]) == package.name:
            return filename, wheel
    raise NotTested(f"The build of {package.name} left no wheel that Radar can use.")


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
    further: set[str] = set()
    while True:
        with attempt.box(package) as box:
            box.write(archive, reply.body)
            venv.create(box)
            tools = _declared_tools(box, archive) | further
            _install_tools(attempt, box, package, tools)
            # Asking runs its code and shuts the registry, so what it asks for goes into a second sandbox.
            if further or not (further := _further_tools(box, archive) - tools):
                return _wheel(box, package, archive)
