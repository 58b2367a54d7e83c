"""PyPI packages, with uv. Only wheels are installed, since unpacking a wheel runs none of its code."""

import re
from email import message_from_bytes
from pathlib import PurePosixPath

from packaging.utils import canonicalize_name

from radar_site.core.registries import Package
from sandbox.attempt import Attempt
from sandbox.box import Box
from sandbox.errors import NotTested
from sandbox.installed import COMMAND_NAME, Adoption, Command, Installed
from sandbox.recipes import downloads, sdist, venv

MOST_BUILDS = 12
IMPORT = "import importlib, os, sys; importlib.import_module(sys.argv[1]); os._exit(0)"
STRAYS = {"test", "tests", "doc", "docs", "example", "examples", "scripts", "benchmarks", "setup", "conftest"}


def _download(attempt: Attempt, box: Box, package: Package, pins: list[str]) -> None:
    python = venv.create(box)
    built: set[str] = set()
    while (job := venv.add(box, [f"{package.name}=={package.version}", *pins])).code != 0:
        if not (wanted := sdist.wanted(job.output, package, built)):
            downloads.require(box, job, package)
        elif len(built) == MOST_BUILDS:
            raise NotTested(f"More than {MOST_BUILDS} of its dependencies would have to be built from source.")
        else:
            filename, wheel = sdist.build(attempt, wanted, python)
            venv.create(box)  # Afresh, in case the failed install left package code in it.
            box.write(f"{venv.WHEELS}/{filename}", wheel)
            built.add(wanted.name)


def modules_among(files: list[PurePosixPath], name: str) -> list[str]:
    """The outermost importable names: public ones first, and of those the most like the package's own name."""
    found = set()
    for file in files:
        if file.suffix in (".py", ".so"):
            parts = (*file.parent.parts, file.name.partition(".")[0])
            found.add(parts[:-1] if parts[-1] == "__init__" else parts)
    importable = {parts for parts in found if parts and all(map(str.isidentifier, parts)) and parts[0] not in STRAYS}
    outermost = [".".join(p) for p in importable if not any(p[:depth] in importable for depth in range(1, len(p)))]

    def unlikeness(module: str) -> tuple[bool, bool, bool, int, str]:
        spelled = canonicalize_name(module)
        return "._" in f".{module}", spelled != name, spelled not in name, module.count("."), module

    return sorted(outermost, key=unlikeness)


def install(attempt: Attempt, box: Box, package: Package, pins: list[str]) -> Installed:
    _download(attempt, box, package, pins)
    everything = venv.contents(box)
    if package.name not in everything:
        raise NotTested("Its wheel has a layout that Radar cannot read.")
    own = everything.pop(package.name)
    dependencies = [(name, one.version) for name, one in everything.items()]
    attempt.vet_dependencies("pypi", dependencies)

    metadata = message_from_bytes(b"".join(box.read(own.metadata_pattern).values()))
    files = own.files
    scripts = [file.name for file in files if file.parts[:4] == ("..", "..", "..", "bin") and len(file.parts) == 5]
    modules = modules_among(files, package.name)
    if not modules and not scripts:  # A package that is only a name for its parts.
        theirs = modules_among([file for one in everything.values() for file in one.files], package.name)
        modules = [module for module in theirs if canonicalize_name(module) == package.name]
    spec, extras = f"{package.name}=={package.version}", [word for pin in pins for word in ("--with", pin)]

    def command(name: str, *args: str) -> Command:
        what = [f"{name}@{package.version}"] if name == package.name else ["--from", spec, name]
        return Command(name, [f"{venv.FOLDER}/bin/{name}", *args], ["uvx", *extras, *what, *args])

    runnable = [module for module in modules if PurePosixPath(*module.split("."), "__main__.py") in files]
    needed = [str(line) for line in metadata.get_all("Requires-Dist", []) if "extra" not in str(line).partition(";")[2]]
    return Installed(
        package,
        venv.FOLDER,
        venv.ACTIVE,
        as_tool=Adoption(["uv", "tool", "install", *extras, spec]),
        as_library=Adoption(["uv", "add", spec, *pins], "pyproject.toml"),
        importer=[venv.PYTHON, "-uc", IMPORT],
        commands=[command(name) for name in scripts if COMMAND_NAME.fullmatch(name)],
        modules=modules,
        as_module=command("python", "-m", runnable[0]) if runnable else None,
        dependencies=dependencies,
        requires=[canonicalize_name(re.split(r"[^\w.-]", line)[0]) for line in needed],
        readme=package.readme,
    )
