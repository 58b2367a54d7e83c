"""A virtual environment in a sandbox."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath

from packaging.utils import canonicalize_name

from radar_site.core import registries
from sandbox import diagnosis
from sandbox.box import PATH, Box, Job
from sandbox.errors import NotTested
from sandbox.recipes import downloads

FOLDER = "/tmp/venv"
WHEELS = "/tmp/wheels"
PYTHON = f"{FOLDER}/bin/python"
ACTIVE = {"PATH": f"{FOLDER}/bin:{PATH}", "VIRTUAL_ENV": FOLDER}
UV = {
    "UV_NO_CONFIG": "1",
    "UV_NO_PROGRESS": "1",
    "UV_NO_WRAP": "1",
    "UV_PYTHON_DOWNLOADS": "never",
    "UV_CONCURRENT_DOWNLOADS": "16",
    "UV_HTTP_RETRIES": "1",
    "SSL_CERT_FILE": downloads.AUTHORITIES,
}


@dataclass(frozen=True)
class Distribution:
    version: str
    record: str
    metadata_pattern: str

    @property
    def files(self) -> list[PurePosixPath]:
        return [PurePosixPath(line.rsplit(",", 2)[0].strip('"')) for line in self.record.splitlines()]


def create(box: Box) -> str:
    """Gives the version of its Python."""
    downloads.lend_authorities(box)
    box.write(f"{WHEELS}/.keep", b"")
    job = box.download(["uv", "venv", "--clear", "--python=python3", FOLDER], UV)
    if job.code != 0 or not (version := re.search(r"\d+\.\d+\.\d+", job.output)):
        raise NotTested(f"The sandbox has no working uv and Python: {diagnosis.cause(job)}")
    return version[0]


def add(box: Box, requirements: list[str]) -> Job:
    """Nothing may be downloaded once this has succeeded: a wheel can hook into every later start of Python."""
    env = {**UV, "VIRTUAL_ENV": FOLDER, "UV_DEFAULT_INDEX": registries.address("pypi"), "UV_FIND_LINKS": WHEELS}
    return box.download(["uv", "pip", "install", "--no-build", "--", *requirements], env)


def contents(box: Box) -> dict[str, Distribution]:
    """Read from the files, since asking uv or pip would start that Python."""
    found = {}
    for path, record in box.read(f"{FOLDER}/lib/*/site-packages/*.dist-info/RECORD").items():
        folder = PurePosixPath(path).parent
        name, _, version = folder.stem.rpartition("-")
        found[str(canonicalize_name(name))] = Distribution(
            version, record.decode(errors="replace"), f"{folder}/METADATA"
        )
    return found
